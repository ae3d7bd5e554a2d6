//! `INSERT` into a plugin's table, and `COPY` to a plugin's writer. DataFusion plans only their rows.

use std::sync::Arc;

use arrow::datatypes::{FieldRef, Fields};
use datafusion::common::TableReference;
use datafusion::datasource::provider_as_source;
use datafusion::error::Result;
use datafusion::execution::{FunctionRegistry, SessionState};
use datafusion::logical_expr::dml::InsertOp;
use datafusion::logical_expr::{Expr, LogicalPlan, LogicalPlanBuilder, ScalarUDF, Statement as PlanStatement};
use datafusion::sql::parser::{CopyToSource, CopyToStatement, Statement};
use datafusion::sql::sqlparser::ast::{self, Ident, SelectItem, SetExpr};

use super::Scope;
use super::dialect::call_of;
use super::scope::Resolved;
use crate::catalog::Table;
use crate::error::{Error, ErrorKind};
use crate::plugin::{FactoryKind, Properties};
use crate::scan::find_column;
use crate::sql::definitions::{expand, plugin_name};
use crate::sql::functions::{Assign, beyond_double};
use crate::sql::syntax::require_distinct;
use crate::sql::tables::JavaSink;
use crate::write::WriteSpec;

const WRITER_OPTION: &str = "writer_class";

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

fn writer_of(copy: &CopyToStatement) -> crate::Result<Option<Target>> {
    let text = |value: &ast::Value| value.clone().into_string().unwrap_or_else(|| value.to_string());
    let mut properties: Properties = copy.options.iter().map(|(key, value)| (key.clone(), text(value))).collect();
    properties.push(("location".to_owned(), copy.target.clone()));
    let Some(position) = properties.iter().position(|(key, _)| key.eq_ignore_ascii_case(WRITER_OPTION)) else {
        return Ok(None);
    };
    require_distinct(&properties)?;
    let (_, address) = properties.remove(position);
    if copy.stored_as.is_some() || !copy.partitioned_by.is_empty() {
        return Err(Error::invalid("a plugin's writer takes no STORED AS and no PARTITIONED BY; leave them out"));
    }
    let Some((plugin, factory)) = address.split_once(':') else {
        let what = if address.contains('.') { "a Java class, which cannot name a writer" } else { "not a writer" };
        let example = if address.to_lowercase().contains("jdbc") { "jdbc:writer" } else { "java-writer:local-file" };
        return Err(Error::invalid(format!(
            "{WRITER_OPTION} {address:?} is {what}; write '<plugin>:<factory>', such as '{example}'"
        )));
    };
    Ok(Some(Target::Writer { plugin: plugin.to_owned(), factory: factory.to_owned(), properties }))
}

async fn take_insert(
    statement: &mut ast::Statement,
    scope: &Scope,
    state: &mut SessionState,
) -> Result<Option<Target>> {
    let ast::Statement::Insert(insert) = statement else { return Ok(None) };
    let ast::TableObject::TableName(name) = &insert.table else { return Ok(None) };
    let name = Scope::resolve_object(state, name)?;
    let Some(Resolved::Table(table)) = scope.resolve(&name, 0).await? else { return Ok(None) };
    let mut query = plain_source(insert)?;
    let mut columns = Vec::new();
    for column in listed_columns(&insert.columns, table.schema().fields())? {
        let assign = Arc::new(ScalarUDF::from(Assign::new(Arc::clone(&column), &scope.sunda().config().time_zone)));
        state.register_udf(Arc::clone(&assign))?;
        columns.push((column, assign));
    }
    assign_literals(&mut query.body, &columns)?;
    *statement = ast::Statement::Query(query);
    Ok(Some(Target::Table { name: name.into(), table, columns }))
}

fn plain_source(insert: &mut ast::Insert) -> crate::Result<Box<ast::Query>> {
    let has_more = [
        insert.overwrite || insert.replace_into || insert.ignore,
        insert.or.is_some() || insert.on.is_some() || insert.priority.is_some(),
        insert.returning.is_some() || insert.output.is_some(),
        insert.partitioned.is_some() || !insert.after_columns.is_empty(),
        insert.settings.is_some() || insert.format_clause.is_some(),
        insert.table_alias.is_some() || insert.insert_alias.is_some(),
    ];
    let message =
        "a plugin's table takes only INSERT INTO table [(columns)] with VALUES or a query; leave the rest out";
    insert
        .source
        .take()
        .filter(|_| !has_more.contains(&true))
        .ok_or_else(|| Error::new(ErrorKind::Unsupported, message))
}

/// All of the table's when the statement lists none.
fn listed_columns(listed: &[ast::ObjectName], all: &Fields) -> crate::Result<Vec<FieldRef>> {
    let mut columns: Vec<FieldRef> = if listed.is_empty() { all.to_vec() } else { Vec::new() };
    for name in listed {
        let name = match &name.0[..] {
            [ast::ObjectNamePart::Identifier(name)] => name.value.clone(),
            _ => name.to_string(),
        };
        let column = &all[find_column(all, &name)?];
        if columns.contains(column) {
            return Err(Error::invalid(format!("column {name:?} is listed twice; keep one")));
        }
        columns.push(Arc::clone(column));
    }
    columns.iter().try_for_each(|column| crate::exchange::require_supported(column)).map(|()| columns)
}

/// Converts each literal alone, before DataFusion would bring a column's rows to one type, or a long number to a DOUBLE.
fn assign_literals(rows: &mut SetExpr, columns: &[(FieldRef, Arc<ScalarUDF>)]) -> crate::Result<()> {
    let assigned = |value: &ast::Expr, (column, assign): &(FieldRef, Arc<ScalarUDF>)| {
        let text = value.to_string();
        let keeps_digits = !column.data_type().is_floating() && beyond_double(&text).is_some();
        call_of(
            assign.name(),
            if keeps_digits { ast::Expr::value(ast::Value::SingleQuotedString(text)) } else { value.clone() },
        )
    };
    match rows {
        SetExpr::Values(values) => {
            for row in &mut values.rows {
                require_count(row.len(), columns.len())?;
                if row.iter().any(
                    |value| matches!(value, ast::Expr::Identifier(word) if word.value.eq_ignore_ascii_case("DEFAULT")),
                ) {
                    return Err(Error::invalid("DEFAULT is not supported in VALUES; leave its column out of the list"));
                }
                row.iter_mut().zip(columns).for_each(|(value, column)| *value = assigned(value, column));
            }
        }
        SetExpr::Select(select) => {
            let before_wildcards =
                select.projection.iter_mut().zip(columns).take_while(|(item, _)| {
                    matches!(item, SelectItem::UnnamedExpr(_) | SelectItem::ExprWithAlias { .. })
                });
            for (item, column) in before_wildcards {
                match item {
                    // Two equal literals also need different names.
                    SelectItem::UnnamedExpr(expr) if is_literal(expr) => {
                        let alias = Ident::with_quote('"', column.1.name());
                        *item = SelectItem::ExprWithAlias { expr: assigned(expr, column), alias };
                    }
                    SelectItem::ExprWithAlias { expr, .. } if is_literal(expr) => *expr = assigned(expr, column),
                    _ => {}
                }
            }
        }
        SetExpr::Query(query) => assign_literals(&mut query.body, columns)?,
        SetExpr::SetOperation { op: ast::SetOperator::Union, left, right, set_quantifier }
            if !set_quantifier.to_string().contains("NAME") =>
        {
            assign_literals(left, columns).and_then(|()| assign_literals(right, columns))?;
        }
        _ => {}
    }
    Ok(())
}

fn is_literal(expr: &ast::Expr) -> bool {
    match expr {
        ast::Expr::UnaryOp { expr, .. } => is_literal(expr),
        other => matches!(other, ast::Expr::Value(_)),
    }
}

fn require_count(values: usize, columns: usize) -> crate::Result<()> {
    if values == columns {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "INSERT has {values} values for {columns} columns; give one for each, or list the columns"
    )))
}
