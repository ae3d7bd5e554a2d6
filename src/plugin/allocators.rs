//! Who has lately allocated the most Java heap, to name them when it is full.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::config::format_size;

/// Smaller calls are not worth the lock.
const MIN_BYTES: u64 = 16 << 10;
const HALF_LIFE: Duration = Duration::from_secs(60);
const MAX_KEPT: usize = 32;
const MAX_NAMED: usize = 3;

struct Allocator {
    name: String,
    bytes: f64,
    as_of: Instant,
}

/// One for the process, as the heap is.
static ALLOCATORS: Mutex<Vec<Allocator>> = Mutex::new(Vec::new());

impl Allocator {
    fn bytes_at(&self, now: Instant) -> f64 {
        self.bytes * 0.5_f64.powf((now - self.as_of).div_duration_f64(HALF_LIFE))
    }
}

pub(super) fn record(name: &str, bytes: u64) {
    if bytes < MIN_BYTES {
        return;
    }
    let (mut all, now) = (ALLOCATORS.lock(), Instant::now());
    if let Some(known) = all.iter_mut().find(|it| it.name == name) {
        (known.bytes, known.as_of) = (known.bytes_at(now) + bytes as f64, now);
        return;
    }
    sort(&mut all, now);
    all.truncate(MAX_KEPT - 1);
    all.push(Allocator { name: name.to_owned(), bytes: bytes as f64, as_of: now });
}

/// Such as `function f (2g), plugin jdbc (30m)`. Garbage counts too.
pub(super) fn largest() -> Vec<String> {
    let (mut all, now) = (ALLOCATORS.lock(), Instant::now());
    sort(&mut all, now);
    let whole_mebibytes = |bytes: f64| format_size((bytes as u64).next_multiple_of(1 << 20));
    all.iter().take(MAX_NAMED).map(|it| format!("{} ({})", it.name, whole_mebibytes(it.bytes_at(now)))).collect()
}

fn sort(all: &mut [Allocator], now: Instant) {
    all.sort_by(|a, b| b.bytes_at(now).total_cmp(&a.bytes_at(now)));
}
