//! A Java object that Rust holds by number, and frees on drop from any thread.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;

use super::Call;
use crate::error::{Error, Result};
use crate::exchange::Loan;
use crate::jvm::{self, Encoder, Invocation, Jvm, Operation, Pool};
use crate::query::{Interruptible, Query};
use crate::secrets::Secrets;
use crate::usage::{Meter, Usage};

// Apart from the pool of ordinary calls and from each other, since stuck calls may be waiting for just these.
static CLOSING: Pool = Pool::new("sunda-close", 16);
static CANCELLING: Pool = Pool::new("sunda-cancel", 16);

/// Whose calls these are, for errors and for meters.
pub(super) struct Route {
    plugin: String,
    pub(super) factory: String,
    factory_meter: Arc<Meter>,
    subject: Option<(String, Arc<Meter>)>,
}

impl Route {
    pub(super) fn new(plugin: &str, factory: &str, factory_meter: Arc<Meter>) -> Self {
        Self { plugin: plugin.to_owned(), factory: factory.to_owned(), factory_meter, subject: None }
    }

    pub(super) fn about(&self, subject: String, meter: Arc<Meter>) -> Self {
        Self {
            subject: Some((subject, meter)),
            ..Self::new(&self.plugin, &self.factory, Arc::clone(&self.factory_meter))
        }
    }

    pub(super) fn label(&self, error: Error) -> Error {
        if error.plugin().is_some() {
            return error;
        }
        let error = error.at(&self.plugin, &self.factory);
        match &self.subject {
            Some((subject, _)) => error.context(subject),
            None => error,
        }
    }

    pub(super) fn record(&self, usage: &Usage, query: Option<&Query>) {
        let others = self.subject.iter().map(|(_, meter)| meter.as_ref()).chain(query.map(Query::meter));
        others.chain([self.factory_meter.as_ref()]).for_each(|meter| meter.add(usage));
    }
}

pub(crate) struct Handle {
    pub(super) jvm: &'static Jvm,
    pub(super) id: i64,
    route: Arc<Route>,
    /// Taken when the handle is closed. Cancelling holds the lock, so it never overlaps that.
    open: Mutex<Option<Open>>,
}

/// What must last until the Java object is closed.
struct Open {
    _secrets: Secrets,
    _parent: Option<Arc<Handle>>,
}

impl Handle {
    pub(super) fn new(
        jvm: &'static Jvm,
        id: i64,
        route: Arc<Route>,
        parent: Option<Arc<Self>>,
        secrets: Secrets,
    ) -> Arc<Self> {
        route.factory_meter.open_handles.fetch_add(1, Ordering::Relaxed);
        Arc::new(Self { jvm, id, route, open: Mutex::new(Some(Open { _secrets: secrets, _parent: parent })) })
    }

    pub(crate) fn call<'a>(self: &'a Arc<Self>, operation: Operation, query: Option<&'a Query>) -> Call<'a> {
        Call::new(self, &self.route, operation, query)
    }

    /// For memory that a call to this handle is about to lend.
    pub(crate) fn loan<'a>(&'a self, query: Option<&'a Query>) -> Loan<'a> {
        Loan::new(query.and_then(Query::budget), &self.route.factory_meter.native_bytes)
    }

    /// Counts the data that a call moved.
    pub(crate) fn count(&self, rows: usize, bytes: usize, query: Option<&Query>) {
        self.route.record(&Usage { rows: rows as u64, bytes: bytes as u64, ..Usage::default() }, query);
    }

    /// Counts and labels a failure that Rust found in what a call was given or gave back.
    pub(crate) fn fail(&self, error: Error, query: Option<&Query>) -> Error {
        if error.plugin().is_none() {
            self.route.record(&Usage { errors: 1, ..Usage::default() }, query);
        }
        let error = self.route.label(error);
        query.map_or(error.clone(), |query| error.in_query(query.id()))
    }

    /// Closes it now, to learn of a failure. The caller makes no later call, and it must have no children.
    pub(crate) fn close(&self) -> Result<()> {
        let open = self.open.lock().take();
        open.map_or(Ok(()), |open| close(self.jvm, self.id, &self.route, open))
    }
}

fn close(jvm: &Jvm, id: i64, route: &Route, _open: Open) -> Result<()> {
    let reply = jvm.invoke(Invocation::new(Operation::Close, id)).reply;
    route.factory_meter.open_handles.fetch_sub(1, Ordering::Relaxed);
    route.record(&Usage { calls: 1, errors: reply.is_err().into(), ..Usage::default() }, None);
    reply.map(drop).map_err(|error| route.label(error))
}

impl Interruptible for Handle {
    fn interrupt(self: Arc<Self>) {
        CANCELLING.submit(move || {
            let open = self.open.lock();
            let outcome = open.as_ref().map(|_| self.jvm.invoke(Invocation::new(Operation::Cancel, self.id)));
            if let Some(Err(error)) = outcome.map(|outcome| outcome.reply) {
                jvm::warn(&self.route.plugin, &format!("cancelling failed: {error}"));
            }
        });
    }
}

/// One query's calls to objects that other queries use too.
pub(super) struct SharedCalls {
    pub(super) jvm: &'static Jvm,
    pub(super) query: u64,
}

impl Interruptible for SharedCalls {
    fn interrupt(self: Arc<Self>) {
        CANCELLING.submit(move || {
            let mut request = Encoder::default();
            request.optional_number(Some(self.query));
            if let Err(error) = self.jvm.invoke(Invocation::new(Operation::CancelShared, 0).request(request)).reply {
                jvm::warn("", &format!("cancelling failed: {error}"));
            }
        });
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let Some(open) = self.open.get_mut().take().filter(|_| jvm::process::require_unforked().is_ok()) else {
            return;
        };
        let (jvm, id, route) = (self.jvm, self.id, Arc::clone(&self.route));
        let close = move || {
            if let Err(error) = close(jvm, id, &route, open) {
                jvm::warn(&route.plugin, &format!("closing failed: {error}"));
            }
        };
        if on_async_runtime() { CLOSING.submit(close) } else { close() }
    }
}

/// Closing may block, as on a database, and must not stall a runtime's other tasks.
fn on_async_runtime() -> bool {
    #[cfg(feature = "sql")]
    return tokio::runtime::Handle::try_current().is_ok();
    #[cfg(not(feature = "sql"))]
    false
}

/// Lets databases be closed in good order before the process ends, since no Java shutdown hook will do it.
#[cfg(feature = "cli")]
pub(crate) fn wait_for_closing(timeout: std::time::Duration) {
    CANCELLING.wait_until_idle(timeout);
    CLOSING.wait_until_idle(timeout);
}
