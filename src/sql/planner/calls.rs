//! Points a statement's calls of Java functions at adapters that are made for that statement.

use std::ops::ControlFlow;
use std::sync::Arc;

use arrow::array::{ArrayRef, Int32Array, RecordBatch, RecordBatchOptions};
use arrow::datatypes::Schema;
use datafusion::common::DFSchema;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::{FunctionRegistry, SessionState};
use datafusion::logical_expr::simplify::SimplifyContext;
use datafusion::optimizer::simplify_expressions::ExprSimplifier;
use datafusion::sql::parser::Statement;
use datafusion::sql::sqlparser::ast::{
    self, Expr, ExprWithAlias, FunctionArg, FunctionArgExpr, FunctionArguments, Ident, ObjectName, VisitorMut,
};

use super::Scope;
use super::dialect::{flow, visit};
use super::lateral::{LateralViews, View};
use crate::error::{Error, ErrorKind};
use crate::function::FunctionKind;
use crate::sql::blocking;
use crate::sql::definitions::FunctionEntry;
use crate::sql::functions::{CallSite, JavaAggregate, JavaScalar, beyond_double};
use crate::sql::syntax::{FunctionName, NO_COLUMNS, Place};

/// Reaches a built-in whose name a user's function has taken.
const BUILT_IN_DATABASE: &str = "builtin";
const TABLE_CALL: &str = "table call ";

pub(super) fn rewrite_calls(statement: &mut Statement, scope: &Scope, state: &mut SessionState) -> Result<()> {
    let mut rewriter =
        CallRewriter { scope, state, sites: Vec::new(), table_calls: Vec::new(), views: LateralViews::default() };
    visit(statement, &mut rewriter)?;
    if let Some(stray) = rewriter.table_calls.iter().flatten().next() {
        let name = &stray.0.name;
        return Err(Error::invalid(format!(
            "{name} is a table function; write FROM t LATERAL VIEW {name}(...) v AS c"
        ))
        .into());
    }
    if rewriter.views.is_empty() { Ok(()) } else { rewriter.state.register_relation_planner(Arc::new(rewriter.views)) }
}

struct CallRewriter<'a> {
    scope: &'a Scope,
    state: &'a mut SessionState,
    /// Calls that are written alike share an adapter, so that `GROUP BY f(x)` matches the `f(x)` that is selected.
    sites: Vec<(Arc<CallSite>, Role, String)>,
    /// Each call of a table function, and whether by its `_outer` twin, until its `LATERAL VIEW` takes it.
    table_calls: Vec<Option<(Arc<CallSite>, bool)>>,
    views: LateralViews,
}

/// A name's signatures, their kind, and whether the name is a table function's `_outer` twin.
type Found = (Vec<Arc<FunctionEntry>>, FunctionKind, bool);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Scalar,
    Aggregate,
    Window,
}

impl VisitorMut for CallRewriter<'_> {
    type Break = Box<DataFusionError>;

    fn post_visit_expr(&mut self, expr: &mut Expr) -> ControlFlow<Self::Break> {
        flow(if let Expr::Function(call) = expr { self.rewrite(call) } else { Ok(()) })
    }

    fn post_visit_select(&mut self, select: &mut ast::Select) -> ControlFlow<Self::Break> {
        flow(
            std::mem::take(&mut select.lateral_views)
                .into_iter()
                .try_for_each(|view| self.rewrite_view(view, &mut select.from)),
        )
    }
}

impl CallRewriter<'_> {
    fn rewrite(&mut self, call: &mut ast::Function) -> Result<()> {
        let parts: Vec<String> =
            call.name.0.iter().filter_map(|part| part.as_ident()).map(|it| it.value.to_lowercase()).collect();
        let name = match &parts[..] {
            [name] => FunctionName { place: None, name: name.clone() },
            [database, name] => FunctionName { place: Some(Place::Database(database.clone())), name: name.clone() },
            _ => return Ok(()),
        };
        let Some((candidates, kind, outer)) = self.find(&name)? else {
            if parts.len() == 2 && parts[0] == BUILT_IN_DATABASE {
                call.name.0.remove(0);
            }
            return Ok(());
        };
        require_served_clauses(call, kind)?;
        let constants = self.constants(&call.args, &name.name)?;
        let site = Arc::new(CallSite::new(parts.join("."), candidates, constants, self.scope.sunda().clone()));
        let key = match kind {
            FunctionKind::Scalar => self.register(site, Role::Scalar)?,
            FunctionKind::Aggregate => {
                self.register(site, if call.over.is_some() { Role::Window } else { Role::Aggregate })?
            }
            FunctionKind::Table => {
                self.table_calls.push(Some((site, outer)));
                format!("{TABLE_CALL}{}", self.table_calls.len() - 1)
            }
        };
        call.name = ObjectName::from(vec![Ident::with_quote('"', key)]);
        Ok(())
    }

    fn find(&self, name: &FunctionName) -> Result<Option<Found>> {
        let twin = name.name.strip_suffix("_outer").map(|base| FunctionName { name: base.to_owned(), ..name.clone() });
        let own = self.scope.functions(name).map(|found| (found, false));
        let Some((candidates, outer)) = own.or_else(|| Some((self.scope.functions(&twin?)?, true))) else {
            return Ok(None);
        };
        let kind =
            candidates[0].known_kind().map_or_else(|| blocking(|| candidates[0].kind(self.scope.sunda())), Ok)?;
        Ok((!outer || kind == FunctionKind::Table).then_some((candidates, kind, outer)))
    }

    /// Gives the name that plans know the site by. That is never a built-in's, since the optimiser knows some by name.
    fn register(&mut self, site: Arc<CallSite>, role: Role) -> Result<String> {
        if let Some((.., key)) = self.sites.iter().find(|other| other.0.is_like(&site) && other.1 == role) {
            return Ok(key.clone());
        }
        let namesakes = self.sites.iter().filter(|other| other.0.name == site.name).count();
        let is_free = namesakes == 0 && !self.scope.is_built_in(&site.name);
        let key = if is_free { site.name.clone() } else { format!("{}#{}", site.name, namesakes + 1) };
        let aggregate = || JavaAggregate::new(Arc::clone(&site), &key);
        match role {
            Role::Scalar => drop(self.state.register_udf(Arc::new(JavaScalar::new(Arc::clone(&site), &key).into()))?),
            Role::Aggregate => drop(self.state.register_udaf(Arc::new(aggregate().into()))?),
            Role::Window => drop(self.state.register_udwf(Arc::new(aggregate().into()))?),
        }
        self.sites.push((site, role, key.clone()));
        Ok(key)
    }

    fn rewrite_view(&mut self, view: ast::LateralView, from: &mut Vec<ast::TableWithJoins>) -> Result<()> {
        let refusal = |what: &str| {
            Error::invalid(format!("{what} is not a table function; use explode, or CREATE TABLE FUNCTION"))
        };
        let Expr::Function(call) = view.lateral_view else { return Err(refusal("what follows LATERAL VIEW").into()) };
        let name =
            call.name.0.last().and_then(|part| part.as_ident()).map(|it| it.value.to_lowercase()).unwrap_or_default();
        let java = name
            .strip_prefix(TABLE_CALL)
            .and_then(|number| self.table_calls.get_mut(number.parse::<usize>().ok()?)?.take());
        let (site, outer) = match (java, name.as_str()) {
            (Some((site, outer)), _) => (Some(site), outer),
            (None, "explode" | "explode_outer") => (None, name != "explode"),
            _ => return Err(refusal(&name).into()),
        };
        let alias =
            view.lateral_view_name.0.last().and_then(|part| part.as_ident()).cloned().unwrap_or_else(|| "_".into());
        let arguments = positional(&call.args, &name)?.into_iter().cloned().collect();
        let columns = view.lateral_col_alias.into_iter().filter(|column| column.value != NO_COLUMNS).collect();
        self.views.wrap(from, View { site, outer: outer || view.outer, alias, columns }, arguments)
    }

    /// The value of each argument that is the same for every row.
    fn constants(&self, arguments: &FunctionArguments, function: &str) -> Result<Vec<Option<ArrayRef>>> {
        Ok(positional(arguments, function)?.into_iter().map(|expr| self.constant(expr)).collect())
    }

    fn is_rewritten(&self, name: &ObjectName) -> bool {
        let name = name.0.first().and_then(|part| part.as_ident());
        name.is_some_and(|name| self.sites.iter().any(|(.., key)| *key == name.value))
    }

    fn constant(&self, expr: &Expr) -> Option<ArrayRef> {
        let varies = ast::visit_expressions(expr, |inner| match inner {
            Expr::Identifier(_) | Expr::CompoundIdentifier(_) | Expr::Subquery(_) => ControlFlow::Break(()),
            Expr::Function(call) if self.is_rewritten(&call.name) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
        varies.continue_value()?;
        // Doris and Hive type a small literal as INT, where DataFusion makes it BIGINT.
        if let Ok(small) = expr.to_string().parse::<i32>() {
            return Some(Arc::new(Int32Array::from(vec![small])));
        }
        if let Some(exact) = beyond_double(&expr.to_string()) {
            return Some(exact);
        }
        constant_value(self.state, expr)
    }
}

/// `None` for an expression that varies or fails.
pub(super) fn constant_value(state: &SessionState, expr: &Expr) -> Option<ArrayRef> {
    let no_columns = DFSchema::empty();
    let logical =
        state.create_logical_expr_from_sql_expr(ExprWithAlias { expr: expr.clone(), alias: None }, &no_columns);
    // Functions such as `now()` get their value only by simplification.
    let context = SimplifyContext::builder()
        .with_config_options(Arc::clone(state.config_options()))
        .with_query_execution_start_time(state.execution_props().query_execution_start_time);
    let simplifier = ExprSimplifier::new(context.build());
    let coerced = simplifier.coerce(logical.ok().filter(|it| !it.is_volatile())?, &no_columns).ok()?;
    let physical = state.create_physical_expr(simplifier.simplify(coerced).ok()?, &no_columns).ok()?;
    let one_row = RecordBatchOptions::new().with_row_count(Some(1));
    let batch = RecordBatch::try_new_with_options(Arc::new(Schema::empty()), Vec::new(), &one_row).ok()?;
    physical.evaluate(&batch).ok()?.into_array(1).ok()
}

fn positional<'a>(arguments: &'a FunctionArguments, function: &str) -> Result<Vec<&'a Expr>> {
    let FunctionArguments::List(list) = arguments else { return Ok(Vec::new()) };
    let expr = |argument: &'a FunctionArg| match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Ok(expr),
        _ => Err(Error::invalid(format!("function {function} takes its arguments by position, and no *")).into()),
    };
    list.args.iter().map(expr).collect()
}

/// DataFusion would drop these without a word.
fn require_served_clauses(call: &ast::Function, kind: FunctionKind) -> Result<()> {
    let list = if let FunctionArguments::List(list) = &call.args { Some(list) } else { None };
    let is_grouping = kind == FunctionKind::Aggregate && call.over.is_none();
    let clauses = [
        (
            list.is_some_and(|list| !list.clauses.is_empty()) || !call.within_group.is_empty(),
            "ORDER BY or another clause",
        ),
        (call.null_treatment.is_some(), "IGNORE or RESPECT NULLS"),
        (call.over.is_some() && kind != FunctionKind::Aggregate, "OVER"),
        (call.filter.is_some() && !is_grouping, "FILTER"),
        (list.is_some_and(|list| list.duplicate_treatment.is_some()) && !is_grouping, "DISTINCT"),
    ];
    clauses.into_iter().find(|(present, _)| *present).map_or(Ok(()), |(_, clause)| {
        let message = format!("this call of {} cannot have {clause}; prepare its rows in a subquery", call.name);
        Err(Error::new(ErrorKind::Unsupported, message).into())
    })
}
