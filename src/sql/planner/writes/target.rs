//! The table or writer that takes a statement's rows.

use std::sync::Arc;

use arrow::datatypes::FieldRef;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::common::{ResolvedTableReference, TableReference};
use datafusion::error::Result;
use datafusion::execution::SessionState;
use datafusion::logical_expr::{Expr, LogicalPlan, LogicalPlanBuilder, ScalarUDF};

use crate::catalog::{Table, WriteMode};
use crate::error::{Error, ErrorKind};
use crate::plugin::{FactoryKind, Properties};
use crate::sql::definitions::{expand, plugin_name};
use crate::sql::exact::analyzed;
use crate::sql::planner::Scope;
use crate::sql::syntax::NO_WRITES;
use crate::sql::tables::{Destination, JavaSink, PluginTable, spelling_of};
use crate::write::WriteSpec;

/// Where a statement's rows go.
pub(in crate::sql::planner) enum Target {
    Table { name: TableReference, table: Box<Table>, columns: Vec<(FieldRef, Arc<ScalarUDF>)>, mode: WriteMode },
    NewTable(ResolvedTableReference),
    Writer { plugin: String, factory: String, properties: Properties },
}

impl Target {
    /// Gives the plan that writes these rows.
    pub(in crate::sql::planner) async fn write(
        self,
        rows: LogicalPlan,
        scope: &Scope,
        state: &SessionState,
    ) -> Result<LogicalPlan> {
        let sunda = scope.sunda().clone();
        let mut reads_target = false;
        let (name, rows, spec) = match self {
            Self::Table { name, table, columns, mode } => {
                reads_target = reads(&rows, &table)?;
                let given = rows.schema().columns();
                require_count(given.len(), columns.len())?;
                let assigned = given.into_iter().zip(&columns);
                let assigned = assigned
                    .map(|(value, (column, assign))| assign.call(vec![Expr::Column(value)]).alias(column.name()));
                let rows = LogicalPlanBuilder::from(rows).project(assigned)?.build()?;
                let names: Vec<String> = columns.iter().map(|(column, _)| column.name().clone()).collect();
                let spec = sunda.spawn(move || table.plan_write(&names, &mode)).await;
                (name, rows, spec.map_err(|error| with_hives_remedy(error, scope))?)
            }
            Self::NewTable(name) => {
                let rows = analyzed(&rows, state)?;
                let (entry, columns) = (scope.definitions().catalog(&name.catalog)?, rows.schema().fields().clone());
                let place = name.clone();
                let plan = move || {
                    let catalog = entry.open(&sunda)?;
                    let schema = spelling_of(&place.schema, catalog.schemas()?, "schema", &place.catalog)?;
                    catalog.plan_create(&schema, &place.table, &columns)
                };
                (name.into(), rows, scope.sunda().spawn(plan).await.map_err(|error| with_hives_remedy(error, scope))?)
            }
            Self::Writer { plugin, factory, properties } => {
                // The writer is told the columns' types, which for a union are settled only by analysis.
                let rows = analyzed(&rows, state)?;
                let (name, columns) =
                    (TableReference::bare(format!("{plugin}:{factory}")), rows.schema().fields().clone());
                let plan = move || {
                    let factory =
                        sunda.context.registry.factory(&plugin_name(&sunda, &plugin), &factory, FactoryKind::Writer)?;
                    WriteSpec::new(&sunda.context, factory, expand(&properties)?, &columns)
                };
                (name, rows, scope.sunda().spawn(plan).await?)
            }
        };
        let sink = JavaSink::new(spec, Arc::clone(rows.schema().inner())).reading_target(reads_target);
        sink.fed_by(rows, name)
    }
}

fn reads(rows: &LogicalPlan, table: &Table) -> Result<bool> {
    let search = rows.apply_with_subqueries(|node| {
        let LogicalPlan::TableScan(scan) = node else { return Ok(TreeNodeRecursion::Continue) };
        let is_found = PluginTable::of(scan).is_some_and(|read| read.table().is_same_pin(table));
        Ok(if is_found { TreeNodeRecursion::Stop } else { TreeNodeRecursion::Continue })
    });
    Ok(search? == TreeNodeRecursion::Stop)
}

/// A script in HiveQL expects to write its tables, and needs to hear what it can do instead.
pub(super) fn with_hives_remedy(error: Error, scope: &Scope) -> Error {
    if !scope.language().is_hive() || error.kind() != ErrorKind::Unsupported {
        return error;
    }
    let message = format!("{}; {NO_WRITES}", error.message());
    error.reworded(message)
}

pub(super) fn require_count(values: usize, columns: usize) -> crate::Result<()> {
    if values == columns {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "INSERT has {values} values for {columns} columns; give one for each, or list the columns"
    )))
}
