//! Plugins: finding them, loading them at first use, and routing calls by `(plugin, factory)`.

mod call;
mod folder;
mod handle;
mod registry;
mod status;

use std::sync::Arc;

pub(crate) use call::{Call, Reply};
pub(crate) use handle::Handle;
#[cfg(feature = "cli")]
pub(crate) use handle::wait_for_closing;
#[cfg(feature = "server")]
pub(crate) use registry::API_VERSION;
pub(crate) use registry::{Factory, Registry};
pub use status::{FactoryKind, FactoryStatus, PluginState, PluginStatus};

use crate::config::Config;
use crate::jvm::Pool;
use crate::query::Query;

/// Properties in the order given. Keys reach the plugin unchanged.
pub(crate) type Properties = Vec<(String, String)>;

pub(crate) fn to_properties(pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Properties {
    pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
}

/// What all the work of one [`Sunda`](crate::Sunda) shares, and the query that some of it runs under.
#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) registry: Arc<Registry>,
    pub(crate) pool: Arc<Pool>,
    pub(crate) query: Option<Query>,
}

impl Context {
    pub(crate) fn new(config: Config) -> Self {
        let pool = Arc::new(Pool::new("sunda-java", config.java_threads));
        Self { registry: Arc::new(Registry::new(config)), pool, query: None }
    }

    pub(crate) fn config(&self) -> &Config {
        self.registry.config()
    }

    /// For what outlives the query that made it.
    #[cfg(feature = "sql")]
    pub(crate) fn without_query(&self) -> Self {
        Self { query: None, ..self.clone() }
    }

    pub(crate) fn with_query(&self, query: &Query) -> Self {
        Self { query: Some(query.clone()), ..self.clone() }
    }
}
