//! The target of one statement that writes.

use std::fmt::Debug;
use std::sync::Arc;

use arrow::datatypes::SchemaRef;
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::TableReference;
use datafusion::datasource::{TableType, provider_as_source};
use datafusion::error::Result;
use datafusion::logical_expr::dml::InsertOp;
use datafusion::logical_expr::{Expr, LogicalPlan, LogicalPlanBuilder};
use datafusion::physical_plan::ExecutionPlan;

use crate::error::Error;
use crate::sql::async_methods;

/// A place that takes all of a statement's rows.
pub(crate) trait Destination: Debug + Send + Sync + Sized + 'static {
    fn plan_write(&self, rows: Arc<dyn ExecutionPlan>, state: &dyn Session) -> Result<Arc<dyn ExecutionPlan>>;

    /// Gives the plan that writes `rows` here, and shows this place by that name.
    fn fed_by(self, rows: LogicalPlan, name: impl Into<TableReference>) -> Result<LogicalPlan> {
        let table = WriteOnly { destination: self, schema: Arc::clone(rows.schema().inner()) };
        LogicalPlanBuilder::insert_into(rows, name, provider_as_source(Arc::new(table)), InsertOp::Append)?.build()
    }
}

#[derive(Debug)]
struct WriteOnly<D> {
    destination: D,
    schema: SchemaRef,
}

impl<D: Destination> TableProvider for WriteOnly<D> {
    fn schema(&self) -> SchemaRef {
        Arc::clone(&self.schema)
    }

    fn table_type(&self) -> TableType {
        TableType::Temporary
    }

    async_methods!(
        async fn scan(
            &self,
            _: &dyn Session,
            _: Option<&Vec<usize>>,
            _: &[Expr],
            _: Option<usize>,
        ) -> Result<Arc<dyn ExecutionPlan>> {
            Err(Error::internal("the target of a write was planned as a scan").into())
        }

        async fn insert_into(
            &self,
            state: &dyn Session,
            rows: Arc<dyn ExecutionPlan>,
            _: InsertOp,
        ) -> Result<Arc<dyn ExecutionPlan>> {
            self.destination.plan_write(rows, state)
        }
    );
}
