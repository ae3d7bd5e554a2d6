//! What one user's statements share.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use datafusion::common::{ResolvedTableReference, TableReference};
use datafusion::prelude::SessionContext;
use parking_lot::Mutex;

#[cfg(feature = "server")]
use {
    super::activity::Progress,
    datafusion::error::Result,
    datafusion::execution::SendableRecordBatchStream,
    datafusion::physical_plan::{execute_stream, stream::RecordBatchStreamAdapter},
    datafusion::prelude::DataFrame,
    futures::StreamExt,
};

use super::Distributor;
use super::activity::Activity;
use super::budget::PoolBudget;
use super::hive::{BuiltIns, Language};
use super::registry::Registry;
use super::syntax::{FunctionName, Place, ResourceKind};
use crate::api::Sunda;
use crate::query::Query;

/// DataFusion's SQL, plus the statements that define Java functions, catalogs and external tables.
///
/// What those statements define lives in the session, and only its own statements see it; everything else lives in
/// the [`SessionContext`] as usual. Clones share both.
///
/// ```no_run
/// # async fn example(sunda: &sunda::Sunda) -> Result<(), Box<dyn std::error::Error>> {
/// let session = sunda.session(sunda::datafusion::prelude::SessionContext::new())?;
/// session.sql("CREATE FUNCTION mask AS 'com.acme.Mask' USING JAR 'udfs.jar'").await?;
/// let batches = session.sql("SELECT mask('0812345')").await?.collect().await?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Session {
    pub(super) sunda: Sunda,
    pub(super) context: SessionContext,
    pub(super) definitions: Arc<Registry>,
    pub(super) activity: Arc<Activity>,
    /// The text of each `PREPARE`. Every execution plans it anew, so that it meets current tables and functions.
    pub(super) prepared: Arc<Mutex<HashMap<String, String>>>,
    /// What `ADD JAR` and `ADD FILE` have named, in order.
    pub(super) resources: Arc<Mutex<Vec<(ResourceKind, String)>>>,
    /// A statement keeps the one that it began with.
    pub(super) language: Arc<Mutex<Arc<Language>>>,
    /// Every client of a server shares these.
    pub(super) hive_functions: Arc<BuiltIns>,
    /// This is absent when the process has no workers.
    pub(super) distributor: Option<Arc<dyn Distributor>>,
    /// This is present in the session of a server's client.
    pub(super) client: Option<Arc<Client>>,
}

pub(super) struct Client {
    pub(super) user: String,
    pub(super) has_settings: AtomicBool,
}

impl Session {
    pub(crate) fn new(sunda: Sunda, context: SessionContext, distributor: Option<Arc<dyn Distributor>>) -> Self {
        let zone = &sunda.config().time_zone;
        context.state_ref().write().config_mut().options_mut().execution.time_zone.get_or_insert_with(|| zone.clone());
        let (definitions, activity, prepared, resources, hive_functions) = Default::default();
        let language = Arc::new(Mutex::new(Arc::new(Language::of(sunda.config().sql_dialect))));
        Self {
            sunda,
            context,
            definitions,
            activity,
            prepared,
            resources,
            language,
            hive_functions,
            distributor,
            client: None,
        }
    }

    /// Gives a client its own session. It shares this one's tables, lasting definitions and memory, and starts with a copy
    /// of its settings.
    #[cfg(feature = "server")]
    pub(crate) fn for_client(&self, user: &str) -> Self {
        Self {
            context: SessionContext::new_with_state(self.context.state()),
            definitions: Arc::new(self.definitions.sibling()),
            prepared: Arc::default(),
            resources: Arc::default(),
            language: Arc::new(Mutex::new(self.language())),
            client: Some(Arc::new(Client { user: user.to_owned(), has_settings: AtomicBool::new(false) })),
            ..self.clone()
        }
    }

    /// Tells whether a new session for the same client would differ from this one.
    #[cfg(feature = "server")]
    pub(crate) fn has_state(&self) -> bool {
        self.client.as_ref().is_some_and(|client| client.has_settings.load(std::sync::atomic::Ordering::Relaxed))
            || !(self.definitions.temporary().is_empty()
                && self.prepared.lock().is_empty()
                && self.resources.lock().is_empty())
    }

    pub(super) fn language(&self) -> Arc<Language> {
        Arc::clone(&self.language.lock())
    }

    #[cfg(feature = "cli")]
    pub(crate) fn dialect(&self) -> crate::config::Dialect {
        self.language().dialect
    }

    pub(super) fn user(&self) -> String {
        self.client.as_ref().map_or_else(|| std::env::var("USER").unwrap_or_default(), |client| client.user.clone())
    }

    pub(super) fn time_zone(&self) -> String {
        let own = self.context.state_ref().read().config_options().execution.time_zone.clone();
        own.unwrap_or_else(|| self.sunda.config().time_zone.clone())
    }

    /// Gives the plugins under a query, in this session's zone.
    pub(super) fn under(&self, query: &Query) -> Sunda {
        Sunda { context: self.sunda.context.with_query(query).in_time_zone(&self.time_zone()) }
    }

    pub(super) fn track(&self, query: &Query, text: &str) {
        let owner = (Arc::as_ptr(&self.definitions).addr(), self.client.as_ref().map_or("", |client| &client.user));
        self.activity.track(query, text, owner);
    }

    /// Gives how much this session's running statements have read.
    #[cfg(feature = "server")]
    pub(crate) fn progress(&self) -> Progress {
        let own = self.activity.running().into_iter().filter(|it| it.session == Arc::as_ptr(&self.definitions).addr());
        own.map(|entry| entry.progress()).max().unwrap_or_default()
    }

    /// Runs a statement's plan so that `SHOW QUERIES` can follow it.
    #[cfg(feature = "server")]
    pub(crate) async fn rows_of(&self, frame: DataFrame, query: &Query) -> Result<SendableRecordBatchStream> {
        let (context, plan) = (Arc::new(frame.task_ctx()), frame.create_physical_plan().await?);
        self.activity.follow(query, &plan);
        let (schema, rows) = (plan.schema(), execute_stream(Arc::clone(&plan), context)?);
        Ok(Box::pin(RecordBatchStreamAdapter::new(schema, rows.inspect(move |_| _ = &plan))))
    }

    /// A query with the `query_timeout` setting, whose native memory counts toward the context's memory pool.
    pub fn query(&self) -> Query {
        let budget = PoolBudget::new(&self.context.runtime_env().memory_pool, self.sunda.config().batch_bytes);
        self.sunda.query().memory(Arc::new(budget)).build()
    }

    #[cfg(feature = "server")]
    pub(crate) fn sunda(&self) -> &Sunda {
        &self.sunda
    }

    /// The context that it was made on.
    pub fn context(&self) -> &SessionContext {
        &self.context
    }

    /// Lists work that is no statement of this session in `SHOW QUERIES`, for as long as its query lives.
    #[cfg(feature = "server")]
    pub(crate) fn list_as_running(&self, query: &Query, text: &str) {
        self.track(query, text);
        self.activity.mark_executing(query);
    }

    /// Where a function goes when its statement does not say.
    pub(super) fn default_place(&self) -> Place {
        Place::Database(self.context.state_ref().read().config_options().catalog.default_schema.to_lowercase())
    }

    /// Where a name may mean a function, nearest first.
    pub(super) fn places_of(&self, name: &FunctionName) -> Vec<Place> {
        let current = self.resolve_name("_".into());
        let mut places = self.definitions.snapshot().places_of(name, [&current.catalog, &current.schema]);
        // A temporary function stays in reach after `USE`.
        let temporary = self.definitions.temporary();
        let own = temporary.functions.keys().filter(|(_, own)| name.place.is_none() && *own == name.name);
        places.extend(own.map(|(place, _)| place.clone()));
        places
    }

    pub(super) fn resolve_name(&self, name: TableReference) -> ResolvedTableReference {
        let state = self.context.state_ref();
        let state = state.read();
        let defaults = &state.config_options().catalog;
        name.resolve(&defaults.default_catalog, &defaults.default_schema)
    }

    pub(super) fn is_native_format(&self, format: &str) -> bool {
        self.context.state_ref().read().table_factories().contains_key(&format.to_uppercase())
    }

    pub(super) fn is_built_in(&self, name: &str) -> bool {
        let state = self.context.state_ref();
        let state = state.read();
        state.scalar_functions().contains_key(name)
            || state.aggregate_functions().contains_key(name)
            || state.window_functions().contains_key(name)
            || state.higher_order_functions().contains_key(name)
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("sunda", &self.sunda).finish_non_exhaustive()
    }
}
