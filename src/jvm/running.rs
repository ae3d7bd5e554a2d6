//! The calls that are in Java now: what they have used, and how far the ending of each has got.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::pool::Seat;
use super::{attach, watchdog};
use crate::error::Error;

static RUNNING: Mutex<Vec<Arc<RunningCall>>> = Mutex::new(Vec::new());
static STUCK: AtomicUsize = AtomicUsize::new(0);

/// Whose code a call runs.
pub(crate) trait CallOwner: Send + Sync {
    /// A user's function may be stopped by force. A plugin may not, since other queries share its pools.
    fn may_be_stopped(&self) -> bool;

    /// The call has been given up. Must not block.
    fn abandoned(&self, query_id: Option<u64>);

    /// A call that was given up has returned after all.
    fn returned(&self);
}

pub(crate) struct RunningCall {
    pub(super) owner: Arc<dyn CallOwner>,
    pub(super) query_id: Option<u64>,
    /// When to begin ending it, and what its caller is then told.
    pub(super) ending: OnceLock<(Instant, Error)>,
    /// Present while it is in Java. Held through an interrupt or a stop, which so cannot hit the thread's next call.
    pub(super) inside: Mutex<Option<Inside>>,
    /// Present until it has left Java. Apart from `inside`, since an interrupt can block.
    standing: Mutex<Option<Standing>>,
    /// Whether an interrupt is on its way or has arrived.
    pub(super) interrupted: AtomicBool,
    /// The thread's CPU clock, and its reading when the call began.
    clock: OnceLock<(libc::clockid_t, Duration)>,
    pub(super) stopped: AtomicBool,
}

pub(super) struct Inside {
    pub(super) thread: u64,
    pub(super) stops: u32,
}

struct Standing {
    abandoned: bool,
    seat: Option<Arc<Seat>>,
}

impl RunningCall {
    pub(crate) fn new(owner: Arc<dyn CallOwner>, query_id: Option<u64>) -> Arc<Self> {
        let (ending, inside, standing, interrupted, clock, stopped) = Default::default();
        Arc::new(Self { owner, query_id, ending, inside, standing, interrupted, clock, stopped })
    }

    /// Has the watchdog end the call, if it is running then. Does not block.
    pub(crate) fn end_after(&self, patience: Duration, reason: Error) {
        if self.ending.set((Instant::now() + patience, reason)).is_ok() && patience.is_zero() {
            watchdog::wake();
        }
    }

    /// Why it was ended, once that is due.
    pub(crate) fn ended_by(&self) -> Option<Error> {
        self.ending.get().filter(|(due, _)| *due <= Instant::now()).map(|(_, reason)| reason.clone())
    }

    pub(crate) fn was_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// Runs the call on this thread, and gives the CPU time that it took.
    pub(super) fn run<T>(self: &Arc<Self>, call: impl FnOnce() -> T) -> (T, Duration) {
        let mut clock = libc::CLOCK_THREAD_CPUTIME_ID;
        // SAFETY: the thread is this one, and the pointer is to a live id.
        unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) };
        self.clock.get_or_init(|| (clock, read(clock)));
        *self.inside.lock() = Some(Inside { thread: attach::thread_number(), stops: 0 });
        *self.standing.lock() = Some(Standing { abandoned: false, seat: Seat::of_this_thread() });
        RUNNING.lock().push(Arc::clone(self));
        let result = call();
        *self.inside.lock() = None;
        RUNNING.lock().retain(|other| !Arc::ptr_eq(other, self));
        if self.standing.lock().take().is_some_and(|standing| standing.abandoned) {
            STUCK.fetch_sub(1, Ordering::Relaxed);
            self.owner.returned();
        }
        (result, self.cpu_time())
    }

    /// Counts it as stuck, and frees whoever waits for its thread.
    pub(super) fn abandon(&self, reason: &Error) {
        let mut standing = self.standing.lock();
        let Some(standing) = standing.as_mut().filter(|standing| !standing.abandoned) else { return };
        standing.abandoned = true;
        STUCK.fetch_add(1, Ordering::Relaxed);
        self.owner.abandoned(self.query_id);
        standing.seat.take().into_iter().for_each(|seat| seat.abandon(reason.clone()));
    }

    fn cpu_time(&self) -> Duration {
        self.clock.get().map(|(clock, before)| read(*clock).saturating_sub(*before)).unwrap_or_default()
    }
}

pub(super) fn matching(wanted: impl Fn(&RunningCall) -> bool) -> Vec<Arc<RunningCall>> {
    RUNNING.lock().iter().filter(|call| wanted(call)).cloned().collect()
}

/// The calls of the whole process that were given up, and have not returned.
pub(crate) fn stuck_calls() -> usize {
    STUCK.load(Ordering::Relaxed)
}

/// What a query's running calls have used so far, which its meter will learn only when they end.
#[cfg(feature = "sql")]
pub(crate) fn running_cpu_time(query_id: u64) -> Duration {
    matching(|call| call.query_id == Some(query_id)).iter().map(|call| call.cpu_time()).sum()
}

/// Ends the calls of users' functions that a query is running.
#[cfg(feature = "sql")]
pub(crate) fn end_functions_of(query_id: u64, reason: &Error) {
    let calls = matching(|call| call.query_id == Some(query_id) && call.owner.may_be_stopped());
    calls.iter().for_each(|call| call.end_after(Duration::ZERO, reason.clone()));
}

fn read(clock: libc::clockid_t) -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live timespec. A clock that has gone only fails the call.
    unsafe { libc::clock_gettime(clock, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
