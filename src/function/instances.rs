//! Lends a function's instances, so that no two threads ever use one at once.

use std::sync::Arc;

use parking_lot::Mutex;

use super::Binding;
use super::distinct::DistinctCalls;
use crate::call::Operation;
use crate::error::{ErrorKind, Result};
use crate::exchange::SizeHints;
use crate::plugin::Handle;

pub(super) struct Instance {
    pub(super) handle: Arc<Handle>,
    pub(super) hints: SizeHints,
    pub(super) distinct: DistinctCalls,
    /// The next call is sure to be quick if it has at most this many rows, and makes no new group.
    pub(super) quick_rows: usize,
}

impl Instance {
    pub(super) fn new(binding: &Binding, operation: Operation) -> Result<Self> {
        let mut reply = binding.handle.call(operation, binding.query()).run()?;
        let quick_rows = if operation == Operation::NewScalar && reply.data.flag()? { usize::MAX } else { 0 };
        Ok(Self {
            handle: reply.handle()?,
            hints: SizeHints::default(),
            distinct: DistinctCalls::default(),
            quick_rows,
        })
    }
}

/// Calls that do not overlap all get the same instance; each one that overlaps gets another.
#[derive(Default)]
pub(super) struct IdleInstances(Mutex<Vec<Instance>>);

impl IdleInstances {
    pub(super) fn take(&self) -> Option<Instance> {
        self.0.lock().pop()
    }

    #[cfg(feature = "sql")]
    pub(super) fn take_if_quick(&self, rows: usize) -> Option<Instance> {
        self.0.lock().pop_if(|instance| rows <= instance.quick_rows)
    }

    pub(super) fn put(&self, instance: Instance) {
        self.0.lock().push(instance);
    }

    /// Runs `work`, and then keeps the instance unless that has broken it.
    pub(super) fn use_and_keep<T>(
        &self,
        mut instance: Instance,
        work: impl FnOnce(&mut Instance) -> Result<T>,
    ) -> Result<T> {
        let result = work(&mut instance);
        // After a stop or an Error, such as a full heap, its state may be half made, or be what fills the heap.
        let is_broken = |error: &crate::Error| {
            error.kind() == ErrorKind::Cancelled || error.java_exception().is_some_and(|it| it.class.ends_with("Error"))
        };
        if !result.as_ref().is_err_and(is_broken) {
            self.put(instance);
        }
        result
    }
}
