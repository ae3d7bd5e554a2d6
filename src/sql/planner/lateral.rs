//! `LATERAL VIEW`, which DataFusion parses and then refuses. Each becomes a marked join that this planner takes over.

use std::sync::Arc;

use arrow::datatypes::DataType;
use datafusion::common::{Column, NullHandling, TableReference, UnnestOptions};
use datafusion::datasource::provider_as_source;
use datafusion::error::Result;
use datafusion::functions_nested::expr_fn::{map_keys, map_values};
use datafusion::logical_expr::planner::{PlannedRelation, RelationPlanner, RelationPlannerContext, RelationPlanning};
use datafusion::logical_expr::{Expr, ExprSchemable, LogicalPlan, LogicalPlanBuilder};
use datafusion::sql::sqlparser::ast::{self, Ident, Join, JoinConstraint, JoinOperator, TableFactor, TableWithJoins};

use crate::error::Error;
use crate::exchange::sql_name;
use crate::sql::blocking;
use crate::sql::functions::{CallSite, Expander, LateralTable};

const MARK: &str = "lateral view ";

/// One view, without its arguments, which stay in the statement.
#[derive(Debug)]
pub(super) struct View {
    /// `None` for `explode`.
    pub(super) site: Option<Arc<CallSite>>,
    pub(super) outer: bool,
    pub(super) alias: Ident,
    pub(super) columns: Vec<Ident>,
}

#[derive(Debug, Default)]
pub(super) struct LateralViews(Vec<View>);

fn cross_join(relation: TableFactor) -> Join {
    Join { relation, global: false, join_operator: JoinOperator::CrossJoin(JoinConstraint::None) }
}

fn as_factor(table: TableWithJoins) -> TableFactor {
    if table.joins.is_empty() {
        table.relation
    } else {
        TableFactor::NestedJoin { table_with_joins: Box::new(table), alias: None }
    }
}

impl LateralViews {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Makes a `FROM` list the input of a view.
    pub(super) fn wrap(&mut self, from: &mut Vec<TableWithJoins>, view: View, arguments: Vec<ast::Expr>) -> Result<()> {
        let mut items = from.drain(..).map(as_factor);
        let first = items.next().ok_or_else(|| Error::invalid("LATERAL VIEW needs a FROM; write FROM (SELECT 1) t"))?;
        let input = as_factor(TableWithJoins { relation: first, joins: items.map(cross_join).collect() });
        let mark = ast::Expr::Identifier(Ident::new(format!("{MARK}{}", self.0.len())));
        let call = TableFactor::TableFunction { expr: ast::Expr::Tuple([vec![mark], arguments].concat()), alias: None };
        from.push(TableWithJoins {
            relation: as_factor(TableWithJoins { relation: input, joins: vec![cross_join(call)] }),
            joins: Vec::new(),
        });
        self.0.push(view);
        Ok(())
    }

    fn unwrap<'a>(&self, relation: &'a TableFactor) -> Option<(&'a TableFactor, &View, &'a [ast::Expr])> {
        let TableFactor::NestedJoin { table_with_joins, .. } = relation else { return None };
        let TableFactor::TableFunction { expr: ast::Expr::Tuple(parts), .. } =
            &table_with_joins.joins.first()?.relation
        else {
            return None;
        };
        let (ast::Expr::Identifier(mark), arguments) = parts.split_first()? else { return None };
        Some((
            &table_with_joins.relation,
            self.0.get(mark.value.strip_prefix(MARK)?.parse::<usize>().ok()?)?,
            arguments,
        ))
    }
}

impl RelationPlanner for LateralViews {
    fn plan_relation(
        &self,
        relation: TableFactor,
        context: &mut dyn RelationPlannerContext,
    ) -> Result<RelationPlanning> {
        let Some((input, view, arguments)) = self.unwrap(&relation) else {
            return Ok(RelationPlanning::Original(Box::new(relation)));
        };
        let input = context.plan(input.clone())?;
        let arguments =
            arguments.iter().map(|it| context.sql_to_expr(it.clone(), input.schema())).collect::<Result<Vec<_>>>()?;
        let types = arguments.iter().map(|it| it.get_type(input.schema())).collect::<Result<Vec<_>>>()?;
        let kept = input.schema().columns();
        let (expanded, own_names) = match &view.site {
            Some(site) => {
                let expander = Expander::new(Arc::clone(site), &types, view.columns.len() == 1, view.outer)?;
                let columns = blocking(|| expander.columns())?;
                let names = columns.iter().map(|field| field.name().clone()).collect();
                let table = LateralTable::new(side_by_side(input, arguments)?.build()?, kept.len(), expander, &columns);
                (
                    LogicalPlanBuilder::scan(
                        TableReference::bare(site.name.as_str()),
                        provider_as_source(Arc::new(table)),
                        None,
                    )?,
                    names,
                )
            }
            None => explode(input, arguments, &types, view.outer)?,
        };
        let given: Vec<String> = view.columns.iter().map(|name| context.normalize_ident(name.clone())).collect();
        if !given.is_empty() && given.len() != own_names.len() {
            let (count, alias) = (own_names.len(), &view.alias);
            return Err(
                Error::invalid(format!("LATERAL VIEW {alias} has {count} columns, but names {}", given.len())).into()
            );
        }
        let alias = TableReference::bare(context.normalize_ident(view.alias.clone()));
        let own = if given.is_empty() { own_names } else { given }
            .into_iter()
            .map(|name| Column::new(Some(alias.clone()), name));
        let columns = expanded.schema().columns().into_iter().zip(kept.into_iter().chain(own));
        let named = columns.map(|(column, name)| Expr::Column(column).alias_qualified(name.relation, name.name));
        Ok(RelationPlanning::Planned(Box::new(PlannedRelation::new(expanded.project(named)?.build()?, None))))
    }
}

/// The input's columns and then the values, under unique names without qualifiers.
fn side_by_side(input: LogicalPlan, values: Vec<Expr>) -> Result<LogicalPlanBuilder> {
    let all = input.schema().columns().into_iter().map(Expr::Column).chain(values).enumerate();
    LogicalPlanBuilder::from(input).project(all.map(|(position, value)| value.alias(format!("input {position}"))))
}

/// An array's elements, or a map's keys and values, without Java.
fn explode(
    input: LogicalPlan,
    mut arguments: Vec<Expr>,
    types: &[DataType],
    outer: bool,
) -> Result<(LogicalPlanBuilder, Vec<String>)> {
    let (lists, names) = match (types, arguments.pop()) {
        ([DataType::Map(..)], Some(map)) => (vec![map_keys(map.clone()), map_values(map)], vec!["key", "value"]),
        ([DataType::List(_) | DataType::LargeList(_) | DataType::FixedSizeList(..)], Some(list)) => {
            (vec![list], vec!["col"])
        }
        _ => {
            let given = types.iter().map(sql_name).collect::<Vec<_>>().join(", ");
            return Err(Error::invalid(format!("explode takes one ARRAY or MAP, but got ({given})")).into());
        }
    };
    let kept = input.schema().fields().len();
    let with_lists = side_by_side(input, lists)?;
    let unnested = with_lists.schema().columns().split_off(kept);
    let nulls = if outer { NullHandling::PreserveAndExpandEmpty } else { NullHandling::Drop };
    let plan = with_lists.unnest_columns_with_options(unnested, UnnestOptions::new().with_null_handling(nulls))?;
    Ok((plan, names.into_iter().map(str::to_owned).collect()))
}
