//! Reads how much CPU time a thread has used.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// A reading is a system call, which would be much of a quick call's time. For this long after one, the thread is taken
/// to have been running.
const READING_LIFETIME: Duration = Duration::from_micros(50);

thread_local!(static LATEST: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) });

/// One thread's clock, which any thread may read.
#[derive(Clone, Copy)]
pub(super) struct CpuClock(libc::clockid_t);

impl CpuClock {
    pub(super) fn of_this_thread() -> Self {
        let mut clock = libc::CLOCK_THREAD_CPUTIME_ID;
        // SAFETY: the thread is this one, and the pointer is to a live id.
        unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) };
        Self(clock)
    }

    pub(super) fn read(self) -> Duration {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the pointer is to a live timespec. A clock that has gone only fails the call.
        unsafe { libc::clock_gettime(self.0, &mut time) };
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }

    /// Only the clock's own thread may call this. The result is too high by at most [`READING_LIFETIME`].
    pub(super) fn estimate(self) -> Duration {
        let now = Instant::now();
        match LATEST.get() {
            Some((taken, used)) if now - taken < READING_LIFETIME => used + (now - taken),
            _ => {
                let used = self.read();
                LATEST.set(Some((Instant::now(), used)));
                used
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_stays_near_the_kernels_reading_through_work_and_sleep() {
        let clock = CpuClock::of_this_thread();
        for turn in 0..200 {
            let before = clock.read();
            std::thread::sleep(READING_LIFETIME * (turn % 2));
            let (estimate, after) = (clock.estimate(), clock.read());
            assert!(estimate <= after + READING_LIFETIME && (turn % 2 == 0 || before <= estimate));
        }
    }
}
