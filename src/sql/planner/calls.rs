//! Points a statement's calls of Java functions at adapters that are made for that statement.

use std::ops::ControlFlow;
use std::sync::Arc;

use arrow::array::{ArrayRef, Int32Array, RecordBatch, RecordBatchOptions};
use arrow::datatypes::Schema;
use datafusion::common::DFSchema;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::{FunctionRegistry, SessionState};
use datafusion::logical_expr::ScalarUDF;
use datafusion::sql::parser::Statement;
use datafusion::sql::sqlparser::ast::{
    self, Expr, ExprWithAlias, FunctionArg, FunctionArgExpr, FunctionArguments, Ident, ObjectName, VisitorMut,
};

use super::Scope;
use super::dialect::{flow, visit};
use crate::error::Error;
use crate::sql::functions::{CallSite, JavaScalar};
use crate::sql::syntax::{FunctionName, Place};

/// Reaches a built-in whose name a user's function has taken.
const BUILT_IN_DATABASE: &str = "builtin";

pub(super) fn rewrite_calls(statement: &mut Statement, scope: &Scope, state: &mut SessionState) -> Result<()> {
    visit(statement, &mut CallRewriter { scope, state, sites: Vec::new() })
}

struct CallRewriter<'a> {
    scope: &'a Scope,
    state: &'a mut SessionState,
    /// Calls that are written alike share an adapter, so that `GROUP BY f(x)` matches the `f(x)` that is selected.
    sites: Vec<(Arc<CallSite>, String)>,
}

impl VisitorMut for CallRewriter<'_> {
    type Break = Box<DataFusionError>;

    fn post_visit_expr(&mut self, expr: &mut Expr) -> ControlFlow<Self::Break> {
        flow(if let Expr::Function(call) = expr { self.rewrite(call) } else { Ok(()) })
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
        let Some(candidates) = self.scope.functions(&name) else {
            if parts.len() == 2 && parts[0] == BUILT_IN_DATABASE {
                call.name.0.remove(0);
            }
            return Ok(());
        };
        let constants = self.constants(&call.args, &name.name)?;
        let site = CallSite::new(parts.join("."), candidates, constants, self.scope.sunda().clone());
        let key = match self.sites.iter().find(|(other, _)| other.is_like(&site)) {
            Some((_, key)) => key.clone(),
            None => self.register(Arc::new(site))?,
        };
        call.name = ObjectName::from(vec![Ident::with_quote('"', key)]);
        Ok(())
    }

    /// Gives the name that plans know the site by. That is never a built-in's, since the optimiser knows some by name.
    fn register(&mut self, site: Arc<CallSite>) -> Result<String> {
        let namesakes = self.sites.iter().filter(|(other, _)| other.name == site.name).count();
        let is_free = namesakes == 0 && !self.scope.is_built_in(&site.name);
        let key = if is_free { site.name.clone() } else { format!("{}#{}", site.name, namesakes + 1) };
        self.state.register_udf(Arc::new(ScalarUDF::from(JavaScalar::new(Arc::clone(&site), &key))))?;
        self.sites.push((site, key.clone()));
        Ok(key)
    }

    /// The value of each argument that is the same for every row.
    fn constants(&self, arguments: &FunctionArguments, function: &str) -> Result<Vec<Option<ArrayRef>>> {
        let FunctionArguments::List(list) = arguments else { return Ok(Vec::new()) };
        let constant = |argument: &FunctionArg| match argument {
            FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Ok(self.constant(expr)),
            _ => Err(Error::invalid(format!("function {function} takes its arguments by position, and no *")).into()),
        };
        list.args.iter().map(constant).collect()
    }

    fn is_rewritten(&self, name: &ObjectName) -> bool {
        let name = name.0.first().and_then(|part| part.as_ident());
        name.is_some_and(|name| self.sites.iter().any(|(_, key)| *key == name.value))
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
        let no_columns = DFSchema::empty();
        let logical = self
            .state
            .create_logical_expr_from_sql_expr(ExprWithAlias { expr: expr.clone(), alias: None }, &no_columns);
        let physical =
            self.state.create_physical_expr(logical.ok().filter(|it| !it.is_volatile())?, &no_columns).ok()?;
        let one_row = RecordBatchOptions::new().with_row_count(Some(1));
        let batch = RecordBatch::try_new_with_options(Arc::new(Schema::empty()), Vec::new(), &one_row).ok()?;
        physical.evaluate(&batch).ok()?.into_array(1).ok()
    }
}
