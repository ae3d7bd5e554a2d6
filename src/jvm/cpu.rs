//! The CPU time of calls into Java, also of those that are still running.

use std::time::Duration;

use parking_lot::Mutex;

/// The running calls of queries: the query's id, the thread's clock, and its reading when the call began.
static RUNNING: Mutex<Vec<(u64, libc::clockid_t, Duration)>> = Mutex::new(Vec::new());

/// Runs a call on this thread, and gives the CPU time that it took.
pub(super) fn timed<T>(query_id: Option<u64>, call: impl FnOnce() -> T) -> (T, Duration) {
    let mut clock = libc::CLOCK_THREAD_CPUTIME_ID;
    // SAFETY: the thread is this one, and the pointer is to a live id.
    unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) };
    let before = read(clock);
    let entry = query_id.map(|id| (id, clock, before)).inspect(|entry| RUNNING.lock().push(*entry));
    let result = call();
    entry.inspect(|entry| RUNNING.lock().retain(|other| other != entry));
    (result, read(clock).saturating_sub(before))
}

/// What a query's running calls have used so far, which its meter will learn only when they end.
#[cfg(feature = "sql")]
pub(crate) fn running_cpu_time(query_id: u64) -> Duration {
    let running = RUNNING.lock();
    running
        .iter()
        .filter(|call| call.0 == query_id)
        .map(|(_, clock, before)| read(*clock).saturating_sub(*before))
        .sum()
}

fn read(clock: libc::clockid_t) -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live timespec. A clock that has gone only fails the call.
    unsafe { libc::clock_gettime(clock, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
