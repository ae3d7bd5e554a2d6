//! A statement's functions on their way to a worker. The library sends a function by name only.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arrow::array::new_null_array;
use arrow::datatypes::{DataType, FieldRef, Fields};
use datafusion::catalog::Session;
use datafusion::error::Result;
use datafusion::execution::{FunctionRegistry, SessionState};
use datafusion::logical_expr::{AggregateUDFImpl, ScalarUDFImpl};
use once_cell::sync::OnceCell;
use parking_lot::Mutex;

use super::dependencies::Dependencies;
use super::messages::{
    LeaseTerms, ResolvedCall, Role, Site, malformed, pack_fields, pack_row, pack_types, unpack, unpack_types,
};
use super::stage::Stage;
use crate::api::Sunda;
use crate::function::{Function, FunctionKind, Parameter};
use crate::sql::functions::{Assign, CallSite, JavaAggregate, JavaScalar, Resolution};
use crate::sql::{bounded_functions, exact_functions, hive_functions, lazy_functions, wide_sum};

const MAX_KEPT_FUNCTIONS: usize = 256;
const IDLE_FUNCTION_LIFETIME: Duration = Duration::from_secs(600);

/// This random text tells this process's loads of code from those of every other.
static PROCESS: OnceCell<String> = OnceCell::new();

/// What a statement calls beyond DataFusion's own functions.
pub(super) struct Calls {
    /// Each site has the name that the plan knows it by. A table function has none, and is known by its position among
    /// the table functions.
    sites: Vec<(Role, String, Arc<CallSite>)>,
    assigned: Fields,
}

impl Calls {
    pub(super) fn of(session: &dyn Session, tables: &[Arc<CallSite>]) -> Self {
        let scalars = session.scalar_functions().iter().filter_map(|(key, function)| {
            Some((Role::Scalar, key.clone(), Arc::clone(&function.inner().downcast_ref::<JavaScalar>()?.site)))
        });
        let aggregates = session.aggregate_functions().iter().filter_map(|(key, function)| {
            Some((Role::Aggregate, key.clone(), Arc::clone(&function.inner().downcast_ref::<JavaAggregate>()?.site)))
        });
        let windows = session.window_functions().iter().filter_map(|(key, function)| {
            Some((Role::Window, key.clone(), Arc::clone(&function.inner().downcast_ref::<JavaAggregate>()?.site)))
        });
        let tables = tables.iter().map(|site| (Role::Table, String::new(), Arc::clone(site)));
        let assigns =
            session.scalar_functions().values().filter_map(|function| function.inner().downcast_ref::<Assign>());
        let assigned = assigns.map(|assign| FieldRef::clone(&assign.column)).collect();
        Self { sites: scalars.chain(aggregates).chain(windows).chain(tables).collect(), assigned }
    }

    /// Adds the calls to the terms, or gives false when one of them runs only in this process. It blocks.
    pub(super) fn describe(
        &self,
        sunda: &Sunda,
        terms: &mut LeaseTerms,
        dependencies: &mut Dependencies,
    ) -> Result<bool> {
        terms.assigned = pack_fields(&self.assigned)?;
        for (role, key, site) in &self.sites {
            let mut calls = Vec::new();
            for (types, resolution) in site.resolutions() {
                // With the type known, a worker needs no Java until it has rows.
                let (kind, planned) = match role {
                    Role::Scalar => {
                        (FunctionKind::Scalar, Some(JavaScalar::new(Arc::clone(site), key).return_type(&types)?))
                    }
                    Role::Table => (FunctionKind::Table, resolution.declared_result.clone()),
                    _ => {
                        (FunctionKind::Aggregate, Some(JavaAggregate::new(Arc::clone(site), key).return_type(&types)?))
                    }
                };
                let Some(exported) = resolution.function.export(kind)? else { return Ok(false) };
                let value = |parameter: &Parameter| match parameter {
                    Parameter::Constant(value) => Arc::clone(value),
                    Parameter::Varying(data_type) => new_null_array(data_type, 1),
                };
                dependencies.holders.push(exported.code);
                calls.push(ResolvedCall {
                    types: pack_types(&types)?,
                    identity: format!("{}-{}", PROCESS.get_or_try_init(crate::hex::random)?, exported.number),
                    name: exported.name,
                    code: dependencies.add(sunda, exported.portable)?,
                    parameters: pack_row(resolution.parameters.iter().map(value).collect())?,
                    constant: resolution.parameters.iter().map(|it| matches!(it, Parameter::Constant(_))).collect(),
                    bound_result: pack_types(&exported.result)?,
                    planned_result: pack_types(&planned)?,
                    nullable: resolution.nullable,
                    immutable: resolution.function.immutable,
                    time_zone: resolution.function.time_zone().to_owned(),
                    settings: resolution.function.settings().iter().cloned().collect(),
                });
            }
            let (key, name) = (key.clone(), site.name.clone());
            terms.sites.push(Site { role: *role as i32, key, name, volatile: site.is_volatile(), calls });
        }
        Ok(true)
    }

    /// Rebuilds the calls on a worker, without loading any code.
    pub(super) fn from_terms(terms: &LeaseTerms, stage: &Stage, kept: &FunctionCache) -> crate::Result<Self> {
        let resolution = |call: &ResolvedCall| -> crate::Result<(Vec<DataType>, Resolution)> {
            let load = || {
                let function =
                    Function::new(stage.sunda.context.without_query(), &call.name, stage.properties(&call.code));
                function.plugin(&call.code.plugin)
            };
            let query = stage.sunda.context.in_time_zone(&call.time_zone).query.ok_or_else(malformed)?;
            let function = kept.get_or_make(&call.identity, load).with_query(&query);
            let first_task = ("sunda.first_task".to_owned(), terms.first_task.to_string());
            let function = function.with_settings(call.settings.clone().into_iter().chain([first_task]).collect());
            let function = unpack_types(&call.bound_result)?.into_iter().fold(function, Function::returns);
            let function = if call.immutable { function.immutable() } else { function };
            let values = unpack(&call.parameters)?;
            let parameters = values.columns().iter().zip(&call.constant).map(|(value, constant)| match constant {
                true => Parameter::Constant(Arc::clone(value)),
                false => Parameter::Varying(value.data_type().clone()),
            });
            let resolution = Resolution {
                function: if call.nullable { function } else { function.not_null() },
                parameters: parameters.collect(),
                declared_result: unpack_types(&call.planned_result)?.pop(),
                nullable: call.nullable,
            };
            Ok((unpack_types(&call.types)?, resolution))
        };
        let site = |site: &Site| {
            let resolutions = site.calls.iter().map(resolution).collect::<crate::Result<_>>()?;
            Ok((
                site.role(),
                site.key.clone(),
                Arc::new(CallSite::resolved(site.name.clone(), site.volatile, resolutions)),
            ))
        };
        let sites = terms.sites.iter().map(site).collect::<crate::Result<_>>()?;
        Ok(Self { sites, assigned: unpack(&terms.assigned)?.schema().fields().clone() })
    }

    pub(super) fn tables(&self) -> Vec<Arc<CallSite>> {
        self.sites.iter().filter(|(role, ..)| *role == Role::Table).map(|(.., site)| Arc::clone(site)).collect()
    }

    pub(super) fn register(&self, state: &mut SessionState, zone: &str) -> Result<()> {
        state.register_udaf(wide_sum())?;
        for function in bounded_functions(state.scalar_functions().values(), state.runtime_env()) {
            state.register_udf(function)?;
        }
        exact_functions().chain(hive_functions()).try_for_each(|function| state.register_udf(function).map(drop))?;
        lazy_functions()
            .into_iter()
            .try_for_each(|function| state.register_higher_order_function(function).map(drop))?;
        for (role, key, site) in &self.sites {
            let site = Arc::clone(site);
            match role {
                Role::Scalar => drop(state.register_udf(Arc::new(JavaScalar::new(site, key).into()))?),
                Role::Aggregate => drop(state.register_udaf(Arc::new(JavaAggregate::new(site, key).into()))?),
                Role::Window => drop(state.register_udwf(Arc::new(JavaAggregate::new(site, key).into()))?),
                Role::Table => {}
            }
        }
        let mut assigns = self.assigned.iter().map(|column| Assign::new(Arc::clone(column), zone));
        assigns.try_for_each(|assign| state.register_udf(Arc::new(assign.into())).map(drop))
    }
}

/// A worker's loaded functions, so that their compiled code and static state last from one statement to the next.
#[derive(Default)]
pub(super) struct FunctionCache(Mutex<HashMap<String, (Instant, Function)>>);

impl FunctionCache {
    fn get_or_make(&self, identity: &str, make: impl FnOnce() -> Function) -> Function {
        let mut kept = self.0.lock();
        let function = kept.remove(identity).map_or_else(make, |(_, function)| function);
        if kept.len() >= MAX_KEPT_FUNCTIONS {
            let oldest = kept.values().map(|(used, _)| *used).min();
            kept.retain(|_, (used, _)| Some(*used) != oldest);
        }
        kept.insert(identity.to_owned(), (Instant::now(), function.clone()));
        function
    }

    /// A worker is never told of a `DROP FUNCTION`, so one that failed or has not been used for long goes by itself.
    pub(super) fn forget_idle_and_failed(&self) {
        self.0
            .lock()
            .retain(|_, (used, function)| used.elapsed() < IDLE_FUNCTION_LIFETIME && function.usage().errors == 0);
    }
}
