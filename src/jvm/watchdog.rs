//! Ends calls that were cancelled and have not returned: by interrupt, by force where that is safe, or by giving up.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::running::{self, RunningCall};
use super::{Invocation, Jvm, Operation, attach};

/// A plugin has been asked to cancel first, and an interrupt may close a channel that other queries share.
const INTERRUPT_PLUGIN_AFTER: Duration = Duration::from_secs(1);
/// Before the first stop, and between stops: a `finally` block may spin too.
const STOP_INTERVAL: Duration = Duration::from_millis(400);
const MAX_STOPS: u32 = 3;
const ABANDON_AFTER: Duration = Duration::from_millis(1_800);
const BUSY_TICK: Duration = Duration::from_millis(50);
const IDLE_TICK: Duration = Duration::from_secs(1);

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
    /// Takes the step that is due. False once the call has returned or been given up.
    fn escalate(&self, call: &RunningCall) -> bool {
        let mut inside = call.inside.lock();
        let (Some(inside), Some((due, reason))) = (inside.as_mut(), call.ending.get()) else { return false };
        let (waited, is_function) = (due.elapsed(), call.owner.may_be_stopped());
        let reaches = |operation| {
            let reply = self.invoke(Invocation::new(operation, inside.thread as i64)).reply;
            reply.and_then(|mut reply| reply.flag()).unwrap_or(false)
        };
        if !inside.interrupted && (is_function || waited >= INTERRUPT_PLUGIN_AFTER) {
            inside.interrupted = reaches(Operation::Interrupt);
        } else if is_function
            && inside.stops < MAX_STOPS
            && waited >= STOP_INTERVAL * (inside.stops + 1)
            && reaches(Operation::Stop)
        {
            inside.stops += 1;
            call.stopped.store(true, Ordering::Relaxed);
        }
        if waited >= ABANDON_AFTER && !inside.abandoned {
            call.abandon(inside, reason);
        }
        !inside.abandoned
    }
}
