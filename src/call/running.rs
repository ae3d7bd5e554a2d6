//! The calls of the process: each one's [`State`] under a lock, the thread that it holds, and what it has used.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::cpu_clock::CpuClock;
use super::pool::PoolThread;
use super::state::{ABANDON_AFTER, Phase, State, Step};
use crate::error::{Error, ErrorKind, Result};
use crate::jvm::attach;
use crate::query::Urgency;

/// A call is listed from its making, so that whoever ends a query's calls misses none that is on its way into Java.
static CALLS: Mutex<Vec<Weak<RunningCall>>> = Mutex::new(Vec::new());
static STUCK: AtomicUsize = AtomicUsize::new(0);
static HAS_NEW_ENDING: Mutex<bool> = Mutex::new(false);
static NEW_ENDING: Condvar = Condvar::new();

/// The function, catalog or plugin whose code a call runs.
pub(crate) trait CallOwner: Send + Sync {
    /// Gives a number that all calls of one user's function share, and `None` for a plugin's own code.
    fn function(&self) -> Option<usize>;

    /// Learns that the call has been abandoned. It must not block.
    fn abandoned(&self, query_id: Option<u64>);

    /// Learns that a call which was abandoned has returned after all.
    fn returned(&self);
}

pub(crate) struct RunningCall {
    /// No other call of the process has this number.
    pub(super) number: u64,
    pub(super) query_id: Option<u64>,
    owner: Arc<dyn CallOwner>,
    state: Mutex<State>,
    step_sent: Condvar,
    /// This is set before the call enters Java.
    thread: OnceLock<CallThread>,
}

struct CallThread {
    number: u64,
    in_pool: Option<Arc<PoolThread>>,
    cpu_clock: CpuClock,
    cpu_time_before: Duration,
}

impl RunningCall {
    pub(crate) fn new(owner: Arc<dyn CallOwner>, query_id: Option<u64>) -> Arc<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let (number, state) = (NEXT.fetch_add(1, Ordering::Relaxed), State::new(owner.function().is_some()).into());
        let call =
            Arc::new(Self { number, query_id, owner, state, step_sent: Condvar::new(), thread: OnceLock::new() });
        CALLS.lock().push(Arc::downgrade(&call));
        call
    }

    /// Makes a call of no query, which is ended when it takes longer than this.
    pub(crate) fn within(time_limit: Duration, owner: Arc<dyn CallOwner>) -> Arc<Self> {
        let reason = Error::new(ErrorKind::TimedOut, format!("Java did not answer in {time_limit:?}"));
        let call = Self::new(owner, None);
        call.state.lock().end(Instant::now() + time_limit, Urgency::Now, reason);
        call
    }

    /// Begins to end the call. It does not block.
    pub(crate) fn end(&self, urgency: Urgency, reason: Error) {
        self.state.lock().end(Instant::now(), urgency, reason);
        *HAS_NEW_ENDING.lock() = true;
        NEW_ENDING.notify_one();
    }

    /// Gives the reason for ending the call, once that is due.
    pub(crate) fn ended_by(&self) -> Option<Error> {
        self.state.lock().ended_by(Instant::now).cloned()
    }

    pub(super) fn was_stopped(&self) -> bool {
        self.state.lock().was_stopped()
    }

    /// Tells whether force was used on the call, which may have left static state half made.
    pub(crate) fn was_forced(&self) -> bool {
        let state = self.state.lock();
        state.was_stopped() || state.may_have_been_interrupted()
    }

    /// Runs the call on this thread unless it has been ended, and gives the CPU time that it took.
    pub(super) fn run<T>(&self, call: impl FnOnce() -> T) -> Result<(T, Duration)> {
        let thread = self.thread.get_or_init(CallThread::current);
        self.state.lock().enter(Instant::now)?;
        let result = call();
        let mut state = self.state.lock();
        self.step_sent.wait_while(&mut state, |state| !state.may_leave());
        if state.leave() {
            STUCK.fetch_sub(1, Ordering::Relaxed);
            self.owner.returned();
        }
        Ok((result, thread.cpu_clock.estimate().saturating_sub(thread.cpu_time_before)))
    }

    pub(super) fn take_due_steps(&self, now: Instant) -> Vec<Step> {
        self.state.lock().take_due_steps(now)
    }

    /// Sends a step if the rules allow that now. `deliver` gets the thread's number, and tells whether the step arrived.
    pub(super) fn send(&self, step: Step, deliver: impl FnOnce(u64) -> bool) {
        let may_send = self.state.lock().begin_sending(step);
        let delivered = may_send && self.thread.get().is_some_and(|thread| deliver(thread.number));
        self.state.lock().finish_sending(step, delivered);
        self.step_sent.notify_one();
    }

    /// Counts the call as stuck when its time has come, and frees whoever waits for its thread.
    pub(super) fn abandon_if_due(&self, now: Instant) {
        // The lock keeps the thread in this call, and so in the pool's job that is failed here.
        let mut state = self.state.lock();
        let Some(reason) = state.abandon_if_due(now) else { return };
        STUCK.fetch_add(1, Ordering::Relaxed);
        self.owner.abandoned(self.query_id);
        if let Some(thread) = self.thread.get().and_then(|thread| thread.in_pool.as_ref()) {
            thread.abandon(reason);
        }
    }

    /// Tells whether the call is being ended, and has neither returned nor been abandoned.
    pub(super) fn is_ending(&self, now: Instant) -> bool {
        let state = self.state.lock();
        state.phase() == Phase::InJava && state.ended_by(|| now).is_some()
    }
}

impl Drop for RunningCall {
    fn drop(&mut self) {
        CALLS.lock().retain(|call| !std::ptr::eq(call.as_ptr(), self));
    }
}

impl CallThread {
    fn current() -> Self {
        let cpu_clock = CpuClock::of_this_thread();
        Self {
            number: attach::thread_number(),
            in_pool: PoolThread::current(),
            cpu_clock,
            cpu_time_before: cpu_clock.estimate(),
        }
    }
}

/// Waits until a call is told to end, or until the timeout.
pub(super) fn wait_for_new_ending(timeout: Duration) {
    let mut has_new_ending = HAS_NEW_ENDING.lock();
    NEW_ENDING.wait_while_for(&mut has_new_ending, |has_new_ending| !*has_new_ending, timeout);
    *has_new_ending = false;
}

/// The caller filters the result outside the list's lock, because dropping a call takes that lock.
pub(super) fn all() -> Vec<Arc<RunningCall>> {
    CALLS.lock().iter().filter_map(Weak::upgrade).collect()
}

/// Counts the calls of the whole process that were abandoned and have not returned.
pub(crate) fn stuck_calls() -> usize {
    STUCK.load(Ordering::Relaxed)
}

/// Waits while force is being used on a call of this function, since the function may need fresh classes afterwards.
pub(crate) fn wait_for_forced_calls(function: usize) {
    const POLL: Duration = Duration::from_millis(5);
    let is_forced = |call: &Arc<RunningCall>| {
        call.owner.function() == Some(function)
            && call.state.lock().forced_for(Instant::now()).is_some_and(|time| time < ABANDON_AFTER)
    };
    let forced: Vec<_> = all().iter().filter(|call| is_forced(call)).map(Arc::downgrade).collect();
    while forced.iter().filter_map(Weak::upgrade).any(|call| is_forced(&call)) {
        std::thread::sleep(POLL);
    }
}

/// Sums what a query's running calls have used so far, which its meter will learn only when they end.
#[cfg(feature = "sql")]
pub(crate) fn running_cpu_time(query_id: u64) -> Duration {
    let running = all().into_iter().filter(|call| call.query_id == Some(query_id) && call.state.lock().is_in_java());
    running.filter_map(|call| call.thread.get().map(|it| it.cpu_clock.read().saturating_sub(it.cpu_time_before))).sum()
}

/// Ends the calls of users' functions that a query is running, because its readers have left.
#[cfg(feature = "sql")]
pub(crate) fn leave_functions_of(query_id: u64) {
    for call in all().iter().filter(|call| call.query_id == Some(query_id) && call.owner.function().is_some()) {
        call.end(Urgency::AfterGrace, Error::cancelled());
    }
}
