//! A call to a plugin: cancellable, metered, and labelled when it fails.

use std::sync::Arc;
use std::time::Instant;

use super::handle::{Handle, Route, SharedCalls};
use crate::error::Result;
use crate::exchange::{InputBatch, OutputBatch};
use crate::jvm::{Decoder, Encoder, Invocation, Operation, Output};
use crate::query::Query;
use crate::secrets::Secrets;
use crate::usage::Usage;

#[must_use]
pub(crate) struct Call<'a> {
    target: &'a Arc<Handle>,
    route: &'a Arc<Route>,
    query: Option<&'a Query>,
    is_shared: bool,
    invocation: Invocation<'a>,
    secrets: Secrets,
}

pub(crate) struct Reply {
    pub(crate) data: Decoder,
    /// A child of the call's target, which it keeps open.
    pub(crate) created: Option<Arc<Handle>>,
}

impl Reply {
    /// For an operation that always makes a handle.
    pub(crate) fn handle(&mut self) -> Result<Arc<Handle>> {
        self.created.take().ok_or_else(Decoder::malformed)
    }
}

impl<'a> Call<'a> {
    pub(super) fn new(
        target: &'a Arc<Handle>,
        route: &'a Arc<Route>,
        operation: Operation,
        query: Option<&'a Query>,
    ) -> Self {
        let invocation = Invocation::new(operation, target.id).query_id(query.map(Query::id));
        Self { target, route, query, is_shared: operation.is_shared(), invocation, secrets: Secrets::default() }
    }

    pub(crate) fn request(self, request: Encoder) -> Self {
        Self { invocation: self.invocation.request(request), ..self }
    }

    pub(crate) fn input(self, batch: &'a InputBatch) -> Self {
        Self { invocation: self.invocation.input(batch.descriptor()), ..self }
    }

    pub(super) fn holding(self, secrets: Secrets) -> Self {
        Self { secrets, ..self }
    }

    /// Runs with a batch for Java to fill.
    pub(crate) fn fill(self, batch: &mut OutputBatch<'_>) -> Result<Reply> {
        let route = self.route;
        self.run_with(Some(batch)).map_err(|failure| route.label(batch.explain(failure)))
    }

    pub(crate) fn run(self) -> Result<Reply> {
        self.run_with(None)
    }

    fn run_with(self, output: Option<&mut dyn Output>) -> Result<Reply> {
        let Self { target, route, query, is_shared, invocation, secrets } = self;
        let work = || {
            let started = Instant::now();
            let outcome = target.jvm.invoke_into(invocation, output);
            let usage = Usage {
                calls: 1,
                errors: outcome.reply.is_err().into(),
                time: started.elapsed(),
                cpu_time: outcome.cost.cpu_time,
                heap_allocated_bytes: outcome.cost.heap_bytes,
                ..Usage::default()
            };
            route.record(&usage, query);
            let adopt = |id| Handle::new(target.jvm, id, Arc::clone(route), Some(Arc::clone(target)), secrets);
            let created = outcome.created.map(adopt);
            Ok(Reply { data: outcome.reply?, created })
        };
        let reply = match query {
            Some(query) if is_shared => query.run(Arc::new(SharedCalls { jvm: target.jvm, query: query.id() }), work),
            Some(query) => query.run(Arc::clone(target) as _, work),
            None => work(),
        };
        reply.map_err(|error| route.label(error))
    }
}
