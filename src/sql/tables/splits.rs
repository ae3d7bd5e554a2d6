//! The splits of one run of a scan, which its partitions take in turn.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::catalog::{ScanPlan, ScanRequest, Split, Table};
use crate::error::Result;
use crate::scan::Scanner;

/// How many splits are fetched at a time, and so the most that are held.
const SPLITS_PER_CALL: usize = 64;

/// Every method but `new`, `again` and `statistics` may block.
pub(super) struct SplitQueue {
    pub(super) table: Table,
    request: ScanRequest,
    plan: Mutex<Option<Arc<ScanPlan>>>,
    waiting: Mutex<VecDeque<Split>>,
}

impl SplitQueue {
    pub(super) fn new(table: Table, request: ScanRequest) -> Self {
        Self { table, request, plan: Mutex::default(), waiting: Mutex::default() }
    }

    /// A queue of the same splits, for a scan that runs once more.
    pub(super) fn again(&self) -> Self {
        Self::new(self.table.clone(), self.request.clone())
    }

    pub(super) fn plan(&self) -> Result<Arc<ScanPlan>> {
        let mut plan = self.plan.lock();
        match &*plan {
            Some(plan) => Ok(Arc::clone(plan)),
            None => Ok(Arc::clone(plan.insert(Arc::new(self.table.plan(&self.request)?)))),
        }
    }

    /// The plan's; none while it is being made.
    pub(super) fn statistics(&self) -> BTreeMap<String, i64> {
        self.plan.try_lock().and_then(|plan| plan.as_ref().map(|plan| plan.statistics())).unwrap_or_default()
    }

    /// Fetches splits until `count` are waiting or there are no more. Gives the number that are waiting.
    pub(super) fn prefetch(&self, count: usize) -> Result<usize> {
        let plan = self.plan()?;
        let mut waiting = self.waiting.lock();
        while waiting.len() < count {
            let more = plan.next_splits(count - waiting.len())?;
            if more.is_empty() {
                break;
            }
            waiting.extend(more);
        }
        Ok(waiting.len())
    }

    pub(super) fn open_next(&self) -> Result<Option<Scanner>> {
        let plan = self.plan()?;
        let mut waiting = self.waiting.lock();
        if waiting.is_empty() {
            waiting.extend(plan.next_splits(SPLITS_PER_CALL)?);
        }
        let split = waiting.pop_front();
        drop(waiting);
        split.map(|split| plan.scan(&split)).transpose()
    }
}
