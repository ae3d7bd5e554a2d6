//! Ends calls that were cancelled and have not returned: by interrupt, by force where that is safe, or by giving up.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::running::{self, Inside, RunningCall};
use super::{Invocation, Jvm, Operation, Pool, attach};

/// A plugin has been asked to cancel first, and an interrupt may close a channel that other queries share.
const INTERRUPT_PLUGIN_AFTER: Duration = Duration::from_secs(1);
/// Before the first stop, and between stops: a `finally` block may spin too.
const STOP_INTERVAL: Duration = Duration::from_millis(400);
const MAX_STOPS: u32 = 3;
const ABANDON_AFTER: Duration = Duration::from_millis(1_800);
const BUSY_TICK: Duration = Duration::from_millis(50);
const IDLE_TICK: Duration = Duration::from_secs(1);

/// An interrupt closes the channel that its target is blocked on, and may block in that. The watchdog never must.
static INTERRUPTING: Pool = Pool::new("sunda-interrupt", 256);
static WOKEN: Mutex<bool> = Mutex::new(false);
static BELL: Condvar = Condvar::new();

pub(super) fn wake() {
    *WOKEN.lock() = true;
    BELL.notify_one();
}

/// Its thread attaches now, since it could not on a full heap.
pub(super) fn start(jvm: &'static Jvm) -> std::io::Result<()> {
    let watch = move || {
        attach::try_attach(&jvm.vm);
        let mut tick = IDLE_TICK;
        loop {
            let mut woken = WOKEN.lock();
            BELL.wait_while_for(&mut woken, |woken| !*woken, tick);
            // A call that was cancelled on its way in is there by the next look.
            let was_woken = std::mem::take(&mut *woken);
            drop(woken);
            let now = Instant::now();
            let due = running::matching(|call| call.ending.get().is_some_and(|(due, _)| *due <= now));
            let unfinished = due.iter().filter(|call| jvm.escalate(call)).count();
            tick = if was_woken || unfinished > 0 { BUSY_TICK } else { IDLE_TICK };
        }
    };
    std::thread::Builder::new().name("sunda-watchdog".into()).spawn(watch).map(drop)
}

impl Jvm {
    /// Takes the step that is due. False once the call has been given up.
    fn escalate(&'static self, call: &Arc<RunningCall>) -> bool {
        let Some((due, reason)) = call.ending.get() else { return false };
        let (waited, is_function) = (due.elapsed(), call.owner.may_be_stopped());
        if (is_function || waited >= INTERRUPT_PLUGIN_AFTER) && !call.interrupted.swap(true, Ordering::Relaxed) {
            let call = Arc::clone(call);
            INTERRUPTING.submit(move || {
                // On a full heap attaching takes long to fail, which must not keep a stop waiting for the lock.
                if !attach::try_attach(&self.vm) {
                    return;
                }
                let inside = call.inside.lock();
                let arrived = inside.as_ref().is_none_or(|inside| self.reaches(Operation::Interrupt, inside));
                call.interrupted.store(arrived, Ordering::Relaxed);
            });
        }
        if is_function
            && let Some(mut inside) = call.inside.try_lock()
            && let Some(inside) = inside.as_mut()
            && inside.stops < MAX_STOPS
            && waited >= STOP_INTERVAL * (inside.stops + 1)
            && self.reaches(Operation::Stop, inside)
        {
            inside.stops += 1;
            call.stopped.store(true, Ordering::Relaxed);
        }
        if waited >= ABANDON_AFTER {
            call.abandon(reason);
        }
        waited < ABANDON_AFTER
    }

    fn reaches(&self, operation: Operation, call: &Inside) -> bool {
        let reply = self.invoke(Invocation::new(operation, call.thread as i64)).reply;
        reply.and_then(|mut reply| reply.flag()).unwrap_or(false)
    }
}
