//! The unit that work is cancelled, timed and accounted by.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString};
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::error::{Error, ErrorKind, Result};
use crate::usage::{Meter, Usage};

/// An engine's memory accounting. Sunda reserves the native memory that it lends to Java, and releases it when the
/// call ends and the engine takes the batch.
pub trait MemoryBudget: Send + Sync {
    /// Grants the bytes, or refuses with a reason, which fails the call. A panic counts as a refusal.
    fn reserve(&self, bytes: usize) -> Result<(), String>;

    /// Takes back bytes that were granted.
    fn release(&self, bytes: usize);
}

/// How soon force may be used on Java that has been told to end.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Urgency {
    /// Someone has cancelled the work, or it has run out of time.
    Now,
    /// The work's reader has left, as after a `LIMIT`, and the work may well be healthy.
    AfterGrace,
}

/// Something that the end of a query should reach.
pub(crate) trait Interruptible: Send + Sync {
    /// It must not block, and may be called again with more urgency.
    fn interrupt(self: Arc<Self>, urgency: Urgency);
}

/// What work runs under: an id, cancellation, a deadline and a memory budget. Clones are the same query.
///
/// ```no_run
/// # fn example(sunda: &sunda::Sunda) -> Result<(), Box<dyn std::error::Error>> {
/// let query = sunda.query().timeout(std::time::Duration::from_secs(30)).build();
/// let mask = sunda.with_query(&query).function("udfs.jar", "com.acme.Mask");
/// query.cancel(); // Any thread may do this.
/// assert_eq!(mask.kind().unwrap_err().kind(), sunda::ErrorKind::Cancelled);
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Query(Arc<State>, Option<&'static CStr>);

struct State {
    id: u64,
    started: Instant,
    timeout: Option<Duration>,
    budget: Option<Arc<dyn MemoryBudget>>,
    meter: Meter,
    functions: Mutex<BTreeSet<String>>,
    /// These jars are on their way to this machine.
    fetching: Mutex<Option<String>>,
    ended: OnceLock<Error>,
    /// Present while cancellation is deferred, with the reason if one has come.
    deferred: Mutex<Option<Option<Error>>>,
    running: Mutex<Vec<Arc<dyn Interruptible>>>,
    readers: Mutex<Option<usize>>,
    /// Dropping it wakes the thread that waits for the deadline.
    watchdog: OnceLock<mpsc::Sender<()>>,
}

/// Makes a [`Query`].
#[derive(Default)]
#[must_use]
pub struct QueryBuilder {
    timeout: Option<Duration>,
    budget: Option<Arc<dyn MemoryBudget>>,
}

impl QueryBuilder {
    /// Cancels the query this long after it is built.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Charges the query's native memory to a budget.
    pub fn memory(mut self, budget: Arc<dyn MemoryBudget>) -> Self {
        self.budget = Some(budget);
        self
    }

    /// Starts the query's clock.
    pub fn build(self) -> Query {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let state = Arc::new(State {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            started: Instant::now(),
            timeout: self.timeout,
            budget: self.budget,
            meter: Meter::default(),
            functions: Mutex::default(),
            fetching: Mutex::default(),
            ended: OnceLock::new(),
            deferred: Mutex::default(),
            running: Mutex::default(),
            readers: Mutex::default(),
            watchdog: OnceLock::new(),
        });
        let query = Query(state, None);
        if let Some(timeout) = self.timeout {
            query.0.watchdog.get_or_init(|| watch_deadline(Arc::downgrade(&query.0), timeout));
        }
        query
    }
}

fn watch_deadline(state: Weak<State>, timeout: Duration) -> mpsc::Sender<()> {
    let (sender, dropped) = mpsc::channel();
    // Without the thread, the deadline is still checked between batches.
    let _ = std::thread::Builder::new().name("sunda-deadline".into()).spawn(move || {
        if dropped.recv_timeout(timeout) == Err(mpsc::RecvTimeoutError::Timeout)
            && let Some(state) = state.upgrade()
        {
            Query(state, None).time_out(timeout);
        }
    });
    sender
}

impl Query {
    /// A builder with no deadline and no budget.
    pub fn builder() -> QueryBuilder {
        QueryBuilder::default()
    }

    /// Unique in this process. Log lines and errors carry it.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// How long after its start it is cancelled, if it has a deadline.
    pub fn timeout(&self) -> Option<Duration> {
        self.0.timeout
    }

    /// The same query, whose calls give Java this zone in place of the `time_zone` setting. The zone is a region or an
    /// offset such as `+08:00`.
    #[must_use]
    pub fn in_time_zone(&self, zone: &str) -> Self {
        // Java remembers a zone by the address of its name, so each name is kept for good.
        static NAMES: Mutex<BTreeSet<&'static CStr>> = Mutex::new(BTreeSet::new());
        let (mut names, name) = (NAMES.lock(), CString::new(zone).unwrap_or_default());
        let kept = names.get(&*name).copied().unwrap_or_else(|| Box::leak(name.into_boxed_c_str()));
        names.insert(kept);
        Self(Arc::clone(&self.0), Some(kept))
    }

    pub(crate) fn time_zone(&self) -> Option<&'static CStr> {
        self.1
    }

    #[cfg(feature = "sql")]
    pub(crate) fn in_usual_zone(&self) -> Self {
        Self(Arc::clone(&self.0), None)
    }

    /// Fails the query's later calls, and asks its running ones to end. Does not wait for them.
    pub fn cancel(&self) {
        self.end(Error::cancelled());
    }

    /// Fails once the query is cancelled or past its deadline.
    pub fn check(&self) -> Result<()> {
        if let Some(timeout) = self.0.timeout.filter(|timeout| self.0.started.elapsed() >= *timeout) {
            self.time_out(timeout);
        }
        self.failure().map_or(Ok(()), Err)
    }

    pub(crate) fn failure(&self) -> Option<Error> {
        self.0.ended.get().cloned()
    }

    /// Whether its statement has been executed, and every reader of those rows has left.
    pub(crate) fn is_unread(&self) -> bool {
        *self.0.readers.lock() == Some(0)
    }

    /// A query that has already ended does not time out, so its calls keep their grace.
    fn time_out(&self, timeout: Duration) {
        if self.0.ended.get().is_some() {
            return;
        }
        let message = format!("the query ran past its timeout of {timeout:?}; narrow it, or raise query_timeout");
        self.end(Error::new(ErrorKind::TimedOut, message));
    }

    pub(crate) fn end(&self, reason: Error) {
        self.end_with(Urgency::Now, reason);
    }

    /// Ends the query because nobody wants more of its rows. Its running calls get time to end by themselves.
    #[cfg(feature = "server")]
    pub(crate) fn leave(&self) {
        self.end_with(Urgency::AfterGrace, Error::cancelled());
    }

    fn end_with(&self, urgency: Urgency, reason: Error) {
        let mut deferred = self.0.deferred.lock();
        if let Some(waiting) = &mut *deferred {
            waiting.get_or_insert(reason);
        } else if self.0.ended.set(reason.in_query(self.id())).is_ok() || urgency == Urgency::Now {
            let running = self.0.running.lock().clone();
            running.into_iter().for_each(|target| target.interrupt(urgency));
        }
    }

    /// Runs `work` so that a cancellation interrupts `target`, and is reported in place of what that causes.
    pub(crate) fn run<T>(&self, target: Arc<dyn Interruptible>, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let watch = self.watch(target);
        let result = self.check().and_then(|()| work());
        drop(watch);
        // Also after a success: interrupted code may have returned early with part of its rows.
        self.check().and(result).map_err(|error| error.in_query(self.id()))
    }

    /// Waits until the query is cancelled or times out.
    #[cfg(feature = "sql")]
    pub(crate) async fn ended(&self) -> Error {
        let wake = Arc::new(tokio::sync::Notify::new());
        let _watch = self.watch(Arc::clone(&wake) as _);
        loop {
            match self.check() {
                Ok(()) => wake.notified().await,
                Err(failure) => return failure,
            }
        }
    }

    /// Ends with the query's failure as soon as it is cancelled, whatever `work` is waiting for. Dropping the future
    /// before it ends leaves the query.
    #[cfg(feature = "server")]
    pub(crate) async fn or_cancelled<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.check()?;
        let abandoned = LeaveOnDrop(Some(self.clone()));
        let result = tokio::select! {
            // Work that fails may end its query as it unwinds, and its own error is the one that explains.
            biased;
            result = work => Ok(result),
            failure = self.ended() => Err(failure),
        };
        abandoned.disarm();
        result
    }

    pub(crate) fn watch(&self, target: Arc<dyn Interruptible>) -> Watch<'_> {
        self.0.running.lock().push(Arc::clone(&target));
        Watch(self, target)
    }

    /// What the query's calls into Java have used.
    pub fn usage(&self) -> Usage {
        self.0.meter.read()
    }

    pub(crate) fn note_fetching(&self, jars: Option<&str>) {
        *self.0.fetching.lock() = jars.map(str::to_owned);
    }

    pub(crate) fn note_function(&self, name: &str) {
        self.0.functions.lock().insert(name.to_owned());
    }

    pub(crate) fn meter(&self) -> &Meter {
        &self.0.meter
    }

    pub(crate) fn budget(&self) -> Option<&Arc<dyn MemoryBudget>> {
        self.0.budget.as_ref()
    }
}

/// A query that is listed without being kept.
#[cfg(feature = "sql")]
pub(crate) struct WeakQuery(Weak<State>);

#[cfg(feature = "sql")]
impl WeakQuery {
    pub(crate) fn upgrade(&self) -> Option<Query> {
        self.0.upgrade().map(|state| Query(state, None))
    }
}

#[cfg(feature = "sql")]
impl Query {
    pub(crate) fn downgrade(&self) -> WeakQuery {
        WeakQuery(Arc::downgrade(&self.0))
    }

    /// For a statement that is about to commit, and so must report what became of that and never a cancellation.
    pub(crate) fn defer_cancellation(&self) -> Result<()> {
        self.check()?;
        self.0.deferred.lock().get_or_insert(None);
        self.check()
    }

    /// For the query's next statement.
    pub(crate) fn resume_cancellation(&self) {
        let waiting = self.0.deferred.lock().take().flatten();
        if let Some(reason) = waiting {
            self.end(reason);
        }
    }

    /// Counts the executions of its statement that are being read. True when none is left.
    pub(crate) fn add_readers(&self, change: isize) -> bool {
        let mut readers = self.0.readers.lock();
        *readers = Some(readers.unwrap_or(0).saturating_add_signed(change));
        *readers == Some(0)
    }

    pub(crate) fn age(&self) -> Duration {
        self.0.started.elapsed()
    }

    pub(crate) fn fetching(&self) -> Option<String> {
        self.0.fetching.lock().clone()
    }

    /// The Java functions that it has begun to use.
    pub(crate) fn functions(&self) -> Vec<String> {
        self.0.functions.lock().iter().cloned().collect()
    }
}

/// While this lives, cancelling the query interrupts the target.
pub(crate) struct Watch<'a>(&'a Query, Arc<dyn Interruptible>);

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let mut running = self.0.0.running.lock();
        if let Some(position) = running.iter().position(|other| Arc::ptr_eq(other, &self.1)) {
            running.swap_remove(position);
        }
    }
}

#[cfg(feature = "sql")]
impl Interruptible for tokio::sync::Notify {
    fn interrupt(self: Arc<Self>, _: Urgency) {
        self.notify_one();
    }
}

/// Ends a query's Java work when whoever wanted its result has left.
#[cfg(feature = "server")]
pub(crate) struct LeaveOnDrop(pub(crate) Option<Query>);

#[cfg(feature = "server")]
impl LeaveOnDrop {
    fn disarm(mut self) {
        self.0 = None;
    }
}

#[cfg(feature = "server")]
impl Drop for LeaveOnDrop {
    fn drop(&mut self) {
        if let Some(query) = &self.0 {
            query.leave();
        }
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Query").field(&self.id()).finish()
    }
}
