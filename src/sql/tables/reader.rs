//! One partition of a scan, which reads split after split.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arrow::array::{RecordBatch, RecordBatchOptions};
use arrow::compute::concat_batches;
use arrow::datatypes::SchemaRef;
use datafusion::physical_plan::metrics::{Count, ExecutionPlanMetricsSet, MetricBuilder, Time};
use parking_lot::Mutex;

use super::splits::SplitQueue;
use crate::catalog::Split;
use crate::error::{Error, Result};
use crate::query::Interruptible;
use crate::scan::Scanner;

/// How long the rows of small splits may wait for those of the next.
const GATHERING: Duration = Duration::from_millis(10);

/// Dropping it stops a read that is under way.
pub(super) struct PartitionReader {
    queue: Arc<SplitQueue>,
    /// Away while a pool thread reads.
    progress: Option<Progress>,
    reading: Arc<Mutex<Reading>>,
}

struct Progress {
    queue: Arc<SplitQueue>,
    schema: SchemaRef,
    scanner: Option<Scanner>,
    reading: Arc<Mutex<Reading>>,
    metrics: SplitMetrics,
}

#[derive(Default)]
struct Reading {
    scanner: Option<Arc<dyn Interruptible>>,
    abandoned: bool,
}

struct SplitMetrics {
    all: ExecutionPlanMetricsSet,
    partition: usize,
    splits: Count,
    java_time: Time,
    of_plugin: HashMap<String, Count>,
}

impl PartitionReader {
    pub(super) fn new(
        queue: Arc<SplitQueue>,
        schema: SchemaRef,
        all: &ExecutionPlanMetricsSet,
        partition: usize,
    ) -> Self {
        let metrics = SplitMetrics {
            splits: MetricBuilder::new(all).counter("splits", partition),
            java_time: MetricBuilder::new(all).subset_time("java_time", partition),
            of_plugin: HashMap::new(),
            all: all.clone(),
            partition,
        };
        let reading = Arc::<Mutex<Reading>>::default();
        let progress =
            Progress { queue: Arc::clone(&queue), schema, scanner: None, reading: Arc::clone(&reading), metrics };
        Self { queue, progress: Some(progress), reading }
    }

    /// `None` at the end, and after a failure.
    pub(super) async fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        while let Some(mut progress) = self.progress.take() {
            let split = if progress.scanner.is_some() { None } else { self.queue.next().await? };
            if split.is_none() && progress.scanner.is_none() {
                break;
            }
            let read = move || {
                let batch = progress.read(split);
                progress.reading.lock().scanner = None;
                Ok((batch?, progress))
            };
            let (batch, progress) = self.queue.table.context().pool.run(read).await?;
            self.progress = Some(progress);
            if batch.is_some() {
                return Ok(batch);
            }
        }
        Ok(None)
    }
}

impl Drop for PartitionReader {
    fn drop(&mut self) {
        let running = std::mem::replace(&mut *self.reading.lock(), Reading { scanner: None, abandoned: true });
        running.scanner.into_iter().for_each(Interruptible::interrupt);
    }
}

impl Progress {
    /// One batch of the open split, or of this new one. Small splits are joined, since a thread switch and a batch for
    /// each would cost more than reading them does. `None` when there are no rows yet. Blocks.
    fn read(&mut self, mut split: Option<Split>) -> Result<Option<RecordBatch>> {
        let (started, mut batches, mut rows, mut bytes) = (Instant::now(), Vec::new(), 0, 0);
        loop {
            let Some(batch) = self.step(split.take())? else { break };
            (rows, bytes) = (rows + batch.num_rows(), bytes + batch.get_array_memory_size() as u64);
            batches.push(batch);
            let config = self.queue.table.context().config();
            let is_small = rows < config.batch_rows / 2 && bytes < config.batch_bytes / 2;
            if self.scanner.is_none() && is_small && started.elapsed() < GATHERING && !self.queue.request.has_limit() {
                split = self.queue.next_if_waiting();
            }
            if split.is_none() {
                break;
            }
        }
        let batch = match &batches[..] {
            [] => return Ok(None),
            [only] => only.clone(),
            [first, ..] => concat_batches(&first.schema(), &batches).map_err(Error::internal)?,
        };
        let rows = RecordBatchOptions::new().with_row_count(Some(rows));
        let renamed = RecordBatch::try_new_with_options(Arc::clone(&self.schema), batch.into_parts().1, &rows);
        renamed.map(Some).map_err(Error::internal)
    }

    fn step(&mut self, split: Option<Split>) -> Result<Option<RecordBatch>> {
        if let Some(split) = split {
            self.scanner = Some(self.queue.plan()?.scan(&split)?);
            self.metrics.splits.add(1);
        }
        let (Some(scanner), mut reading) = (&mut self.scanner, self.reading.lock()) else { return Ok(None) };
        if reading.abandoned {
            return Ok(None);
        }
        reading.scanner = Some(scanner.interruptible());
        drop(reading);
        let batch = scanner.next_batch_if_ready()?;
        self.metrics.java_time.add_duration(scanner.take_java_time());
        if let Some(ended) = self.scanner.take_if(|scanner| scanner.has_ended()) {
            ended.statistics().into_iter().for_each(|(name, total)| self.metrics.add(name, total));
        }
        Ok(batch)
    }
}

impl SplitMetrics {
    fn add(&mut self, name: String, total: i64) {
        let new = |name: &String| MetricBuilder::new(&self.all).counter(name.clone(), self.partition);
        self.of_plugin.entry(name).or_insert_with_key(new).add(total.max(0) as usize);
    }
}
