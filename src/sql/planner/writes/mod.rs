//! `INSERT` into a plugin's table, and `COPY` to a plugin's writer. DataFusion plans only their rows.

mod copy;
mod insert;

use std::sync::Arc;

use arrow::datatypes::FieldRef;
use datafusion::common::TableReference;
use datafusion::datasource::provider_as_source;
use datafusion::error::Result;
use datafusion::execution::SessionState;
use datafusion::logical_expr::dml::InsertOp;
use datafusion::logical_expr::{Expr, LogicalPlan, LogicalPlanBuilder, ScalarUDF, Statement as PlanStatement};
use datafusion::sql::parser::{CopyToSource, Statement};
use datafusion::sql::sqlparser::ast;

use super::Scope;
use crate::catalog::Table;
use crate::error::{Error, ErrorKind};
use crate::plugin::{FactoryKind, Properties};
use crate::sql::definitions::{expand, plugin_name};
use crate::sql::tables::JavaSink;
use crate::write::WriteSpec;
use copy::writer_of;
use insert::{require_count, take_insert};

/// Where a statement's rows go.
pub(super) enum Target {
    Table { name: TableReference, table: Table, columns: Vec<(FieldRef, Arc<ScalarUDF>)> },
    Writer { plugin: String, factory: String, properties: Properties },
}

impl Target {
    /// Leaves only the query in a statement that writes through a plugin.
    pub(super) async fn take(
        statement: &mut Statement,
        scope: &Scope,
        state: &mut SessionState,
    ) -> Result<Option<Self>> {
        match statement {
            Statement::Explain(explain) => Box::pin(Self::take(&mut explain.statement, scope, state)).await,
            Statement::CopyTo(copy) => {
                let Some(target) = writer_of(copy)? else { return Ok(None) };
                *statement = match &copy.source {
                    CopyToSource::Query(query) => Statement::Statement(Box::new(ast::Statement::Query(query.clone()))),
                    CopyToSource::Relation(name) => scope.parse(&format!("SELECT * FROM {name}"))?,
                };
                Ok(Some(target))
            }
            Statement::Statement(statement) => match statement.as_mut() {
                ast::Statement::Prepare { statement, .. } => take_insert(statement, scope, state).await,
                statement => take_insert(statement, scope, state).await,
            },
            _ => Ok(None),
        }
    }

    /// The plan that writes these rows.
    pub(super) async fn write(self, rows: LogicalPlan, scope: &Scope) -> Result<LogicalPlan> {
        let sunda = scope.sunda().clone();
        let (name, rows, spec) = match self {
            Self::Table { name, table, columns } => {
                let given = rows.schema().columns();
                require_count(given.len(), columns.len())?;
                let assigned = given.into_iter().zip(&columns);
                let assigned = assigned
                    .map(|(value, (column, assign))| assign.call(vec![Expr::Column(value)]).alias(column.name()));
                let rows = LogicalPlanBuilder::from(rows).project(assigned)?.build()?;
                let names: Vec<String> = columns.iter().map(|(column, _)| column.name().clone()).collect();
                (name, rows, sunda.spawn(move || table.plan_write(&names)).await?)
            }
            Self::Writer { plugin, factory, properties } => {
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
        let sink = provider_as_source(Arc::new(JavaSink::new(spec, Arc::clone(rows.schema().inner()))));
        LogicalPlanBuilder::insert_into(rows, name, sink, InsertOp::Append)?.build()
    }
}

/// The query of a plan, inside `EXPLAIN` or `PREPARE` if it has those.
pub(super) fn query_in(plan: &mut LogicalPlan) -> &mut LogicalPlan {
    match plan {
        LogicalPlan::Explain(explain) => query_in(Arc::make_mut(&mut explain.plan)),
        LogicalPlan::Analyze(analyze) => query_in(Arc::make_mut(&mut analyze.input)),
        LogicalPlan::Statement(PlanStatement::Prepare(prepare)) => Arc::make_mut(&mut prepare.input),
        query => query,
    }
}

/// DataFusion would say that such a table does not exist or, with `IF EXISTS`, that it had dropped it.
pub(super) fn refuse_other_changes(
    statement: &ast::Statement,
    is_plugins: impl Fn(&ast::ObjectName) -> Result<bool>,
) -> Result<()> {
    let names = match statement {
        ast::Statement::CreateTable(create) => std::slice::from_ref(&create.name),
        ast::Statement::Drop { object_type: ast::ObjectType::Table | ast::ObjectType::View, names, .. } => names,
        _ => &[],
    };
    for name in names {
        if is_plugins(name)? {
            let message =
                format!("{name} is in a plugin's catalog; create and drop its tables with the source's own tools");
            return Err(Error::new(ErrorKind::Unsupported, message).into());
        }
    }
    Ok(())
}
