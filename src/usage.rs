//! Counts what calls into Java have used.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// What a factory, a function or a query has used of Java so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// Crossings into Java.
    pub calls: u64,
    /// Crossings that failed.
    pub errors: u64,
    /// Rows that Java read or produced; a function's row counts once.
    pub rows: u64,
    /// Rows that became null because a function threw an exception under `try`.
    pub caught_rows: u64,
    /// Bytes of Arrow data, both ways.
    pub bytes: u64,
    /// Time spent in calls.
    pub time: Duration,
    /// CPU time of the calling threads; that of a plugin's own threads is not counted. A call's share is exact to 50 µs.
    pub cpu_time: Duration,
    /// Java heap that the calling threads allocated, garbage included.
    pub heap_allocated_bytes: u64,
    /// Native memory that is lent to running calls now.
    pub native_bytes: u64,
    /// Java objects that Rust holds now: catalogs, tables, plans, scanners, functions and their instances.
    pub open_handles: u64,
    /// Calls that were cancelled and would not end, and that still hold their threads.
    pub stuck_calls: u64,
}

#[derive(Default)]
pub(crate) struct Meter {
    calls: AtomicU64,
    errors: AtomicU64,
    rows: AtomicU64,
    caught_rows: AtomicU64,
    bytes: AtomicU64,
    nanos: AtomicU64,
    cpu_nanos: AtomicU64,
    heap_bytes: AtomicU64,
    pub(crate) native_bytes: AtomicI64,
    pub(crate) open_handles: AtomicI64,
    pub(crate) stuck_calls: AtomicU64,
}

impl Meter {
    /// Adds the counters of `usage`. The gauges are kept by those who hold what they count.
    pub(crate) fn add(&self, usage: &Usage) {
        let increments = [
            (&self.calls, usage.calls),
            (&self.errors, usage.errors),
            (&self.rows, usage.rows),
            (&self.caught_rows, usage.caught_rows),
            (&self.bytes, usage.bytes),
            (&self.nanos, usage.time.as_nanos() as u64),
            (&self.cpu_nanos, usage.cpu_time.as_nanos() as u64),
            (&self.heap_bytes, usage.heap_allocated_bytes),
        ];
        for (counter, increment) in increments.into_iter().filter(|(_, increment)| *increment > 0) {
            counter.fetch_add(increment, Relaxed);
        }
    }

    pub(crate) fn read(&self) -> Usage {
        Usage {
            calls: self.calls.load(Relaxed),
            errors: self.errors.load(Relaxed),
            rows: self.rows.load(Relaxed),
            caught_rows: self.caught_rows.load(Relaxed),
            bytes: self.bytes.load(Relaxed),
            time: Duration::from_nanos(self.nanos.load(Relaxed)),
            cpu_time: Duration::from_nanos(self.cpu_nanos.load(Relaxed)),
            heap_allocated_bytes: self.heap_bytes.load(Relaxed),
            native_bytes: self.native_bytes.load(Relaxed).max(0) as u64,
            open_handles: self.open_handles.load(Relaxed).max(0) as u64,
            stuck_calls: self.stuck_calls.load(Relaxed),
        }
    }
}
