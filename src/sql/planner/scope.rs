//! What one statement sees: a snapshot of the definitions, and each table pinned once.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use arrow::datatypes::SchemaRef;
use datafusion::catalog::TableProvider;
use datafusion::common::ResolvedTableReference;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::SessionState;
use datafusion::logical_expr::{DdlStatement, LogicalPlan};
use datafusion::sql::parser::Statement;
use datafusion::sql::planner::object_name_to_table_reference;
use datafusion::sql::sqlparser::ast;
use parking_lot::Mutex;

use super::Access;
use super::calls::rewrite_calls;
use super::dialect::{Dialect, number_placeholders, visit};
use super::overlay::{Listings, Overlay};
use super::pass_through::{self, PassThrough};
use super::pins::Pins;
use super::travel::Travel;
use super::writes::{Target, query_in};
use crate::api::Sunda;
use crate::catalog::{Table, Version};
use crate::error::Error;
use crate::sql::Session;
use crate::sql::definitions::{Definitions, FunctionEntry, Relation};
use crate::sql::syntax::{FunctionName, Mentions, Place, Tokens, respell};
use crate::sql::tables::{ScanMemo, list_tables};

const MAX_VIEW_DEPTH: usize = 16;

#[derive(Clone)]
pub(in crate::sql) struct Scope {
    shared: Arc<Shared>,
    /// Inside a view, the default catalog and schema of the view's creation.
    defaults: Option<[String; 2]>,
    access: Access,
}

struct Shared {
    session: Session,
    definitions: Arc<Definitions>,
    /// With the statement's query.
    sunda: Sunda,
    pins: Pins,
    memo: Mutex<Weak<ScanMemo>>,
    used: AtomicBool,
    reads_tables: AtomicBool,
}

/// What a name stands for.
pub(super) enum Resolved {
    Table(Table),
    View(Box<LogicalPlan>, String),
    Files(Arc<dyn TableProvider>),
}

impl Scope {
    pub(in crate::sql) fn new(session: &Session, definitions: Arc<Definitions>, sunda: &Sunda) -> Self {
        let (session, sunda) = (session.clone(), sunda.clone());
        let pins = Pins::new(Arc::clone(&definitions), sunda.clone());
        let (memo, used, reads_tables) = Default::default();
        let shared = Shared { session, definitions, sunda, pins, memo, used, reads_tables };
        Self { shared: Arc::new(shared), defaults: None, access: Access::Full }
    }

    pub(super) fn with_access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    /// The full name that a name means in a state.
    pub(super) fn resolve_object(state: &SessionState, name: &ast::ObjectName) -> Result<ResolvedTableReference> {
        let options = state.config_options();
        let name = object_name_to_table_reference(name.clone(), options.sql_parser.enable_ident_normalization)?;
        Ok(name.resolve(&options.catalog.default_catalog, &options.catalog.default_schema))
    }

    /// Makes a name stand for a past state of a table.
    pub(super) fn name_version(&self, past: ResolvedTableReference, current: ResolvedTableReference, version: Version) {
        self.shared.pins.name_version(past, current, version);
    }

    /// Made for the statement's first plugin table.
    pub(super) fn memo(&self) -> Option<Arc<ScanMemo>> {
        self.sunda().config().enable_external_scan_task_reuse.then(|| {
            let mut shared = self.shared.memo.lock();
            let memo = shared.upgrade().unwrap_or_default();
            *shared = Arc::downgrade(&memo);
            memo
        })
    }

    pub(super) fn sunda(&self) -> &Sunda {
        &self.shared.sunda
    }

    pub(super) fn definitions(&self) -> &Definitions {
        &self.shared.definitions
    }

    /// Whether the statement has used any definition.
    pub(super) fn was_used(&self) -> bool {
        self.shared.used.load(Ordering::Relaxed)
    }

    /// Whether it has used a plugin's table.
    pub(super) fn reads_tables(&self) -> bool {
        self.shared.reads_tables.load(Ordering::Relaxed)
    }

    pub(super) fn has_relation(&self, name: &ResolvedTableReference) -> bool {
        self.shared.definitions.relations.contains_key(name)
    }

    pub(super) fn is_in_plugin_catalog(&self, name: &ResolvedTableReference) -> bool {
        self.shared.definitions.catalogs.contains_key(&*name.catalog)
    }

    pub(super) fn require_no_relation_beside(&self, name: &ResolvedTableReference) -> Result<()> {
        let beside =
            self.shared.definitions.relations.keys().find(|it| it.catalog == name.catalog && it.schema == name.schema);
        beside.map_or(Ok(()), |it| {
            Err(Error::invalid(format!("schema {} still has {}; drop that first", it.schema, it.table)).into())
        })
    }

    pub(super) fn functions(&self, name: &FunctionName) -> Option<Vec<Arc<FunctionEntry>>> {
        let mut places = self.shared.session.places_of(name);
        if let (Some([_, schema]), None) = (&self.defaults, &name.place) {
            places[0] = Place::Database(schema.to_lowercase());
        }
        let found = self.shared.definitions.find_functions(&places, &name.name, None).ok()?;
        self.shared.used.store(true, Ordering::Relaxed);
        Some(found)
    }

    pub(super) fn is_built_in(&self, name: &str) -> bool {
        self.shared.session.is_built_in(name)
    }

    pub(super) fn parse(&self, text: &str) -> Result<Statement> {
        let state = self.shared.session.context.state_ref();
        let state = state.read();
        state.sql_to_statement(&respell(text)?, &state.config_options().sql_parser.dialect).map_err(without_strings)
    }

    /// Plans on a copy of the engine's state, which gets this statement's functions and tables.
    pub(super) async fn plan(
        &self,
        mut statement: Statement,
        mentions: Mentions,
        view_depth: usize,
    ) -> Result<(SessionState, LogicalPlan)> {
        let mut state = self.shared.session.context.state();
        // In whole microseconds, so that `now()` fits the columns of databases.
        let now = &mut state.execution_props_mut().query_execution_start_time;
        *now = now.map(|now| now - std::time::Duration::from_nanos(u64::from(now.timestamp_subsec_nanos() % 1_000)));
        if let Some([catalog, schema]) = self.defaults.clone() {
            let defaults = &mut state.config_mut().options_mut().catalog;
            (defaults.default_catalog, defaults.default_schema) = (catalog, schema);
        }
        visit(&mut statement, &mut Dialect)?;
        if !state.table_functions().contains_key(pass_through::FUNCTION) {
            visit(&mut statement, &mut PassThrough(self.definitions()))?;
        }
        visit(&mut statement, &mut Travel { scope: self, state: &state })?;
        number_placeholders(&mut statement)?;
        let target = Box::pin(Target::take(&mut statement, self, &mut state)).await?;
        rewrite_calls(&mut statement, self, &mut state)?;
        let references = state.resolve_table_references(&statement)?;
        let lists_tables = references.iter().any(|name| name.schema() == Some("information_schema"));
        let listings = if lists_tables { self.list_catalogs().await? } else { Listings::new() };
        let host = Arc::clone(state.catalog_list());
        let overlay = Overlay::new(self.clone(), Arc::clone(&host), listings, mentions, view_depth);
        state.register_catalog_list(Arc::new(overlay.clone()));
        let mut plan = state.statement_to_plan(statement).await?;
        if let Some(target) = target {
            let query = query_in(&mut plan);
            *query = target.write(overlay.restore_names(std::mem::take(query))?, self).await?;
        } else {
            plan = overlay.restore_names(plan)?;
        }
        state.register_catalog_list(host);
        Ok((state, plan))
    }

    async fn list_catalogs(&self) -> Result<Listings> {
        let scope = self.clone();
        let list = move || {
            let catalogs = scope.shared.definitions.catalogs.iter();
            catalogs.map(|(name, entry)| Ok((name.clone(), list_tables(&entry.open(scope.sunda())?)?))).collect()
        };
        Ok(self.sunda().spawn::<BTreeMap<_, _>, _>(list).await?)
    }

    /// Resolves a name as a statement would. `None` for one that is the engine's own affair.
    pub(in crate::sql) async fn columns_of(&self, name: &ResolvedTableReference) -> Result<Option<SchemaRef>> {
        Ok(self.resolve(name, 0).await?.map(|resolved| match resolved {
            Resolved::Table(table) => table.schema(),
            Resolved::View(plan, _) => Arc::clone(plan.schema().inner()),
            Resolved::Files(provider) => provider.schema(),
        }))
    }

    /// `None` for a name that is the engine's own affair.
    pub(super) async fn resolve(&self, name: &ResolvedTableReference, view_depth: usize) -> Result<Option<Resolved>> {
        let relation = self.shared.definitions.relations.get(name).map(|entry| (&entry.relation, &entry.origin.sql));
        let resolved = match relation {
            Some((Relation::Files(opened), text)) => {
                Resolved::Files(Arc::clone(opened.get_or_try_init(|| Box::pin(self.open_files(text))).await?))
            }
            Some((Relation::View(defaults), text)) => {
                // A view may do whatever its creator could.
                let inside = Self { defaults: Some(defaults.clone()), ..self.clone() }.with_access(Access::Full);
                let view = Box::pin(inside.plan_view(name, text, view_depth)).await;
                view.map_err(|error| error.context(format!("view {}", name.table)))?
            }
            _ if self.shared.pins.serves(name) => {
                self.access.require(&*name.schema != pass_through::SCHEMA)?;
                self.shared.reads_tables.store(true, Ordering::Relaxed);
                let (shared, name) = (Arc::clone(&self.shared), name.clone());
                Resolved::Table(self.sunda().spawn(move || shared.pins.pin(&name)).await?)
            }
            _ => return Ok(None),
        };
        self.shared.used.store(true, Ordering::Relaxed);
        Ok(Some(resolved))
    }

    async fn open_files(&self, text: &str) -> Result<Arc<dyn TableProvider>> {
        let state = self.shared.session.context.state();
        let LogicalPlan::Ddl(DdlStatement::CreateExternalTable(create)) =
            state.statement_to_plan(self.parse(text)?).await?
        else {
            return Err(Error::internal("a table's definition is not a CREATE EXTERNAL TABLE").into());
        };
        let unknown = || Error::invalid(format!("there is no file format {}", create.file_type));
        state.table_factories().get(&create.file_type.to_uppercase()).ok_or_else(unknown)?.create(&state, &create).await
    }

    async fn plan_view(&self, name: &ResolvedTableReference, text: &str, depth: usize) -> Result<Resolved> {
        if depth >= MAX_VIEW_DEPTH {
            let message = format!("view {} uses itself, or views nest more than {MAX_VIEW_DEPTH} deep", name.table);
            return Err(Error::invalid(message).into());
        }
        let Statement::Statement(create) = self.parse(text)? else { return Err(not_a_view().into()) };
        let ast::Statement::CreateView(mut view) = *create else { return Err(not_a_view().into()) };
        // The planner would resolve the view's own name too.
        view.name = ast::ObjectName::from(vec!["the view being planned".into()]);
        let statement = Statement::Statement(Box::new(ast::Statement::CreateView(view)));
        match self.plan(statement, Tokens::new(text)?.mentions(), depth + 1).await?.1 {
            LogicalPlan::Ddl(DdlStatement::CreateView(view)) => {
                Ok(Resolved::View(Box::new(Arc::unwrap_or_clone(view.input)), text.to_owned()))
            }
            _ => Err(not_a_view().into()),
        }
    }
}

/// The parser quotes the token that it did not expect, and a string may be a secret.
fn without_strings(error: DataFusionError) -> DataFusionError {
    let DataFusionError::SQL(syntax, _) = error.find_root() else { return error };
    let words = syntax.to_string();
    let Some((expected, found)) = words.split_once("found: ").filter(|(_, found)| found.starts_with(['\'', '"']))
    else {
        return error;
    };
    let place = found.rfind(" at Line: ").map_or("", |start| &found[start..]);
    Error::invalid(format!("{expected}found a string{place}")).into()
}

fn not_a_view() -> Error {
    Error::internal("a view's definition is not a CREATE VIEW")
}
