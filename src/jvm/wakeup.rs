//! Lets a task wait for something in Java without holding a thread.

#![cfg_attr(not(feature = "sql"), expect(dead_code))]

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use futures_channel::oneshot;
use parking_lot::Mutex;

use crate::error::Result;
use crate::query::{Interruptible, Query};

static WAITING: Mutex<BTreeMap<u64, oneshot::Sender<()>>> = Mutex::new(BTreeMap::new());

/// Java holds only its number, which is never used again, so a late ring is harmless.
pub(crate) struct Wakeup {
    number: u64,
    rung: oneshot::Receiver<()>,
}

impl Wakeup {
    pub(crate) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let (number, (sender, rung)) = (NEXT.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        WAITING.lock().insert(number, sender);
        Self { number, rung }
    }

    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// Ends when Java has rung, or with the query's failure when that is cancelled.
    pub(crate) async fn wait(mut self, query: Option<&Query>) -> Result<()> {
        let _watch = query.map(|query| query.watch(Arc::new(Bell(self.number))));
        query.map_or(Ok(()), Query::check)?;
        let _ = (&mut self.rung).await;
        query.map_or(Ok(()), Query::check)
    }
}

impl Drop for Wakeup {
    fn drop(&mut self) {
        ring(self.number);
    }
}

pub(super) fn ring(number: u64) {
    // Dropping the sender wakes the task, which must not happen under the lock.
    let sender = WAITING.lock().remove(&number);
    drop(sender);
}

struct Bell(u64);

impl Interruptible for Bell {
    fn interrupt(self: Arc<Self>) {
        ring(self.0);
    }
}
