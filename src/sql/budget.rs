//! Counts the native memory that is lent to Java toward the engine's memory pool.

use std::sync::Arc;

use datafusion::execution::memory_pool::{MemoryConsumer, MemoryPool, MemoryReservation};

use crate::query::MemoryBudget;

const ASSURED_BATCHES: usize = 4;

pub(super) struct PoolBudget {
    reservation: MemoryReservation,
    /// This much is counted but never refused. A sort fills the pool before it spills, and would starve its own scan.
    assured: usize,
}

impl PoolBudget {
    pub(super) fn new(pool: &Arc<dyn MemoryPool>, batch_bytes: u64) -> Self {
        Self {
            reservation: MemoryConsumer::new("Java batches").register(pool),
            assured: batch_bytes as usize * ASSURED_BATCHES,
        }
    }
}

impl MemoryBudget for PoolBudget {
    fn reserve(&self, bytes: usize) -> Result<(), String> {
        if self.reservation.size() + bytes <= self.assured {
            self.reservation.grow(bytes);
            return Ok(());
        }
        self.reservation.try_grow(bytes).map_err(|error| format!("{}; raise query_memory_size", error.message()))
    }

    fn release(&self, bytes: usize) {
        self.reservation.shrink(bytes);
    }
}
