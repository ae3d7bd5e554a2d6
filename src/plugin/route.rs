//! Whose calls these are, for errors, meters and the limit on calls that are stuck.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::allocators;
use crate::error::{Error, ErrorKind, Result, listing};
use crate::jvm::{self, CallOwner};
use crate::query::Query;
use crate::usage::{Meter, Usage};

/// However many functions and plugins share the blame.
const MAX_STUCK_IN_PROCESS: usize = 256;

#[derive(Clone)]
pub(super) struct Route {
    pub(super) plugin: String,
    pub(super) factory: String,
    pub(super) factory_meter: Arc<Meter>,
    /// Such as `plugin jdbc` or `function mask`.
    culprit: String,
    /// That of the function, or else of this load of the plugin.
    culprit_meter: Arc<Meter>,
    is_function: bool,
    max_stuck_calls: u64,
}

impl Route {
    /// For one load of a plugin as a whole.
    pub(super) fn new(plugin: &str, max_stuck_calls: usize) -> Self {
        Self {
            plugin: plugin.to_owned(),
            factory: String::new(),
            factory_meter: Arc::default(),
            culprit: format!("plugin {plugin}"),
            culprit_meter: Arc::default(),
            is_function: false,
            max_stuck_calls: max_stuck_calls as u64,
        }
    }

    pub(super) fn to_factory(&self, factory: &str, factory_meter: Arc<Meter>) -> Self {
        Self { factory: factory.to_owned(), factory_meter, ..self.clone() }
    }

    pub(super) fn to_function(&self, name: &str, meter: Arc<Meter>) -> Self {
        Self { culprit: format!("function {name}"), culprit_meter: meter, is_function: true, ..self.clone() }
    }

    pub(super) fn label(&self, mut error: Error) -> Error {
        if error.plugin().is_some() {
            return error;
        }
        if error
            .java_exception()
            .into_iter()
            .chain(error.java_causes())
            .any(|it| it.class.ends_with("OutOfMemoryError"))
        {
            error = error
                .followed_by(format_args!("the largest recent allocators are: {}", listing(allocators::largest())));
        }
        let error = error.at(&self.plugin, &self.factory);
        if self.is_function { error.context(&self.culprit) } else { error }
    }

    pub(super) fn record(&self, usage: &Usage, query: Option<&Query>) {
        let others = self.is_function.then_some(&*self.culprit_meter).into_iter().chain(query.map(Query::meter));
        others.chain([&*self.factory_meter]).for_each(|meter| meter.add(usage));
        allocators::record(&self.culprit, usage.heap_allocated_bytes);
    }

    /// Each stuck call holds a thread for good, so their number is bounded by taking no more.
    pub(super) fn admit(&self) -> Result<()> {
        let (own, all) = (self.culprit_meter.stuck_calls.load(Relaxed), jvm::stuck_calls());
        let message = if own >= self.max_stuck_calls {
            let remedy = if self.is_function { "mend it and create it again" } else { "reload the plugin" };
            format!("{own} of its calls are stuck, so it takes no more; {remedy}, or raise max_stuck_calls")
        } else if all >= MAX_STUCK_IN_PROCESS {
            format!("{all} Java calls are stuck, so no more are made; restart the process")
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::ResourceExhausted, message))
    }
}

impl CallOwner for Route {
    fn may_be_stopped(&self) -> bool {
        self.is_function
    }

    fn abandoned(&self, query_id: Option<u64>) {
        self.factory_meter.stuck_calls.fetch_add(1, Relaxed);
        self.culprit_meter.stuck_calls.fetch_add(1, Relaxed);
        let query = query_id.map(|id| format!(" in query {id}")).unwrap_or_default();
        jvm::warn(&self.plugin, &format!("a call of {}{query} will not end, and keeps its thread", self.culprit));
    }

    fn returned(&self) {
        self.factory_meter.stuck_calls.fetch_sub(1, Relaxed);
        self.culprit_meter.stuck_calls.fetch_sub(1, Relaxed);
    }
}
