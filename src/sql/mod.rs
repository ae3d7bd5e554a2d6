//! SQL on DataFusion: our own statements, and adapters for plugins' tables and functions.

mod activity;
mod adapters;
mod answer;
mod around;
mod budget;
#[cfg(feature = "server")]
pub(crate) mod cluster;
mod commands;
mod definitions;
mod errors;
mod functions;
mod metadata;
mod planner;
mod syntax;
mod tables;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use datafusion::error::Result;
use datafusion::prelude::{DataFrame, SessionContext};
use parking_lot::Mutex;

#[cfg(feature = "cli")]
pub(crate) use syntax::split_script;
#[cfg(feature = "server")]
pub(crate) use {
    activity::shown_text,
    errors::to_sunda,
    planner::{Access, Planned, is_control},
};

use crate::api::Sunda;
use crate::query::Query;
use activity::Activity;
use budget::PoolBudget;
use definitions::Registry;

/// DataFusion's SQL, plus the statements that define Java functions, catalogs and external tables.
///
/// What those statements define lives in the session, and only its own statements see it; everything else lives in
/// the [`SessionContext`] as usual. Clones share both.
#[derive(Clone)]
pub struct Session {
    sunda: Sunda,
    context: SessionContext,
    definitions: Arc<Registry>,
    activity: Arc<Activity>,
    /// The text of each `PREPARE`. Every execution plans it anew, so that it meets current tables and functions.
    prepared: Arc<Mutex<HashMap<String, String>>>,
    /// What `ADD JAR` and `ADD FILE` have named, in order.
    resources: Arc<Mutex<Vec<(syntax::ResourceKind, String)>>>,
}

impl Sunda {
    /// A SQL session on an engine's context, whose time zone it sets to the `time_zone` setting if it has none.
    pub fn session(&self, context: SessionContext) -> crate::Result<Session> {
        let zone = &self.config().time_zone;
        context.state_ref().write().config_mut().options_mut().execution.time_zone.get_or_insert_with(|| zone.clone());
        Ok(Session {
            sunda: self.clone(),
            context,
            definitions: Arc::default(),
            activity: Arc::default(),
            prepared: Arc::default(),
            resources: Arc::default(),
        })
    }
}

impl Session {
    /// Plans one statement, under a [`query`](Self::query) of its own. A definition takes effect at once. Dropping
    /// the stream of its rows ends its Java calls.
    ///
    /// [`Error::find_in`](crate::Error::find_in) gets the details of a Java failure out of DataFusion's error.
    pub async fn sql(&self, text: &str) -> Result<DataFrame> {
        Ok(self.plan(text, &self.query()).await?.owning_its_query().execute(self).await?.frame)
    }

    /// As [`sql`](Self::sql), under a query that the caller can cancel. That ends its Java calls, and with them the
    /// statement.
    pub async fn sql_under(&self, text: &str, query: &Query) -> Result<DataFrame> {
        Ok(self.plan(text, query).await?.execute(self).await?.frame)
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
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("sunda", &self.sunda).finish_non_exhaustive()
    }
}

/// DataFusion calls functions on its runtime's workers. This hands the worker's other tasks to another thread first.
fn blocking<T>(work: impl FnOnce() -> T) -> T {
    use tokio::runtime::{Handle, RuntimeFlavor};
    match Handle::try_current().map(|runtime| runtime.runtime_flavor()) {
        Ok(RuntimeFlavor::MultiThread) => tokio::task::block_in_place(work),
        _ => work(),
    }
}
