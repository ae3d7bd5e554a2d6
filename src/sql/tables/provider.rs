//! A plugin's table as a DataFusion one, which hands it columns, filters and limits.

use std::sync::Arc;

use arrow::datatypes::{Field, Schema, SchemaRef};
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::DFSchema;
use datafusion::datasource::{DefaultTableSource, TableType};
use datafusion::error::Result;
use datafusion::logical_expr::dml::InsertOp;
use datafusion::logical_expr::expr_rewriter::unnormalize_cols;
use datafusion::logical_expr::utils::conjunction;
use datafusion::logical_expr::{Expr, TableProviderFilterPushDown, TableScan};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::filter::FilterExecBuilder;

use super::{Destination, JavaScanExec, JavaSink, ScanMemo, SplitQueue, filters};
use crate::catalog::{Filter, FilterSupport, ScanRequest, Table, WriteMode};
use crate::error::{Error, ErrorKind};
use crate::sql::async_methods;
use crate::sql::optimizer::with_normal_floats;

#[derive(Debug)]
pub(crate) struct PluginTable {
    table: Table,
    /// The table's columns, under the names that the statement uses.
    schema: SchemaRef,
    memo: Option<Arc<ScanMemo>>,
}

impl PluginTable {
    pub(crate) fn new(table: Table) -> Self {
        Self { schema: table.schema(), table, memo: None }
    }

    pub(crate) fn in_statement(table: Table, names: &[String], memo: Option<Arc<ScanMemo>>) -> Self {
        let columns = table.schema();
        let fields = columns.fields().iter().zip(names).map(|(field, name)| field.as_ref().clone().with_name(name));
        Self { schema: Arc::new(Schema::new(fields.collect::<Vec<Field>>())), table, memo }
    }

    /// Gives the table of a scan, if it is a plugin's.
    pub(crate) fn of(scan: &TableScan) -> Option<&Self> {
        scan.source.downcast_ref::<DefaultTableSource>()?.table_provider.downcast_ref()
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    /// Gives another table that has the same columns, under the same names.
    pub(crate) fn with_rows_of(&self, table: Table) -> Self {
        Self { table, schema: self.schema(), memo: None }
    }

    pub(crate) fn to_filter(&self, expr: &Expr) -> Option<Filter> {
        let columns = self.table.schema();
        filters::to_filter(expr, &|name| Some(columns.field(self.schema.index_of(name).ok()?).name().clone()))
    }

    async fn plan(&self, columns: &[usize], filters: &[Filter], limit: Option<usize>) -> Result<Arc<SplitQueue>> {
        let schema = self.table.schema();
        let request = ScanRequest::default().columns(columns.iter().map(|column| schema.field(*column).name()));
        let request = filters.iter().cloned().fold(request, ScanRequest::filter);
        let request = limit.into_iter().fold(request, |request, limit| request.limit(limit as u64));
        let queue = SplitQueue::new(self.table.clone(), request);
        let planning = Arc::clone(&queue);
        self.table.context().pool.run(move || planning.plan().map(drop)).await?;
        Ok(queue)
    }
}

impl TableProvider for PluginTable {
    fn schema(&self) -> SchemaRef {
        Arc::clone(&self.schema)
    }

    fn table_type(&self) -> TableType {
        TableType::Base
    }

    /// This cannot ask the plugin, since it must not block. So `scan` itself applies what the plugin leaves.
    fn supports_filters_pushdown(&self, filters: &[&Expr]) -> Result<Vec<TableProviderFilterPushDown>> {
        let support = |expr: &&Expr| match self.to_filter(expr) {
            Some(_) => TableProviderFilterPushDown::Exact,
            None => TableProviderFilterPushDown::Unsupported,
        };
        Ok(filters.iter().map(support).collect())
    }

    async_methods!(
        async fn scan(
            &self,
            state: &dyn Session,
            projection: Option<&Vec<usize>>,
            conditions: &[Expr],
            limit: Option<usize>,
        ) -> Result<Arc<dyn ExecutionPlan>> {
            let wanted = projection.cloned().unwrap_or_else(|| (0..self.schema.fields().len()).collect());
            let (mut offered, mut filters, mut residual) = (Vec::new(), Vec::new(), Vec::new());
            for condition in unnormalize_cols(conditions.iter().cloned()) {
                match self.to_filter(&condition) {
                    Some(filter) => {
                        offered.push(condition);
                        filters.push(filter);
                    }
                    None => residual.push(condition),
                }
            }
            let limit = limit.filter(|_| residual.is_empty());
            let mut columns = wanted.clone();
            // A filter that the plugin leaves to us may need more columns, and those need a new plan.
            let (queue, predicate) = loop {
                let queue = self.plan(&columns, &filters, limit).await?;
                let plan = queue.plan()?;
                let inexact =
                    offered.iter().zip(plan.filter_support()).filter(|(_, mark)| **mark != FilterSupport::Exact);
                let predicate = conjunction(inexact.map(|(condition, _)| condition).chain(&residual).cloned());
                let needed =
                    predicate.iter().flat_map(Expr::column_refs).map(|column| self.schema.index_of(&column.name));
                let mut missing = needed.collect::<Result<Vec<_>, _>>()?;
                missing.retain(|column| !columns.contains(column));
                if missing.is_empty() {
                    break (queue, predicate);
                }
                missing.sort_unstable();
                columns.extend(missing);
            };
            if let Some(memo) = &self.memo {
                memo.share(&queue).await?;
            }
            let schema = Arc::new(self.schema.project(&columns)?);
            let scan =
                Arc::new(JavaScanExec::new(queue, Arc::clone(&schema), state.config().target_partitions()).await?);
            let Some(predicate) = predicate else { return Ok(scan) };
            // The optimiser has left a scan's own filters bare, for the plugin's sake.
            let schema = DFSchema::try_from(schema)?;
            let predicate = state.create_physical_expr(with_normal_floats(predicate, &schema)?.data, &schema)?;
            Ok(Arc::new(
                FilterExecBuilder::new(predicate, scan).apply_projection(Some((0..wanted.len()).collect()))?.build()?,
            ))
        }

        /// For an engine with its own SQL. A session plans its inserts itself.
        async fn insert_into(
            &self,
            state: &dyn Session,
            input: Arc<dyn ExecutionPlan>,
            operation: InsertOp,
        ) -> Result<Arc<dyn ExecutionPlan>> {
            let table = self.table.clone();
            let mode = match operation {
                InsertOp::Append => WriteMode::Append,
                InsertOp::Overwrite => WriteMode::Overwrite,
                InsertOp::Replace => {
                    let message = format!("{operation} is not supported for a plugin's table; use INSERT INTO");
                    return Err(Error::new(ErrorKind::Unsupported, message).into());
                }
            };
            let plan = move || {
                table.plan_write(&table.schema().fields().iter().map(|it| it.name()).collect::<Vec<_>>(), &mode)
            };
            let spec = self.table.context().pool.run(plan).await?;
            JavaSink::new(spec, self.schema()).plan_write(input, state)
        }
    );
}
