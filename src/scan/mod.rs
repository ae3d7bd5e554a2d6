//! Streams of batches from a plugin's scanner.

mod filter;
mod parquet;
mod projection;
mod source;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use arrow::array::{RecordBatch, RecordBatchReader};
use arrow::datatypes::SchemaRef;
use arrow::error::ArrowError;
use parking_lot::Mutex;

pub use filter::{Comparison, Filter};
pub(crate) use projection::find_column;
pub(crate) use source::ScanSpec;

use crate::call::Pool;
use crate::error::Result;
use crate::plugin::{Context, Handle};
use crate::query::{Interruptible, Urgency};
use source::Source;

/// A stream of batches. It may move between threads; dropping it stops the scan and frees its Java side.
///
/// No batch is empty. Each has at most `batch_rows` rows, and ends with the row that reaches `batch_bytes`, or for a plain
/// Parquet file where its metadata says that it would. Batches own their memory, and outlive the scanner. After an error the stream ends.
///
/// ```no_run
/// # fn example(sunda: &sunda::Sunda) -> Result<(), Box<dyn std::error::Error>> {
/// let source = [("jdbc_url", "jdbc:sqlite:shop.db"), ("driver_url", "sqlite-jdbc.jar"), ("table", "customers")];
/// let mut scanner = sunda.scanner("jdbc", "reader", source)?;
/// while let Some(batch) = scanner.next_batch()? {
///     println!("{} rows", batch.num_rows());
/// }
/// # Ok(())
/// # }
/// ```
pub struct Scanner {
    schema: SchemaRef,
    handle: Arc<Handle>,
    pool: Arc<Pool>,
    shared: Arc<Mutex<Shared>>,
}

struct Shared {
    source: Source,
    /// Read for an async caller. It stays here if that caller has left, so no batch is lost.
    ready: Option<Result<Option<RecordBatch>>>,
}

impl Scanner {
    pub(crate) fn open(context: &Context, spec: &ScanSpec<'_>) -> Result<Self> {
        Ok(Self::of_source(context, Source::open(context, spec)?))
    }

    /// Reads a scanner that Java has already opened, in its own columns.
    pub(crate) fn of_handle(context: &Context, handle: Arc<Handle>) -> Result<Self> {
        Ok(Self::of_source(context, Source::of_handle(context, handle)?))
    }

    fn of_source(context: &Context, source: Source) -> Self {
        Self {
            schema: source.schema(),
            handle: Arc::clone(source.handle()),
            pool: Arc::clone(&context.pool),
            shared: Arc::new(Mutex::new(Shared { source, ready: None })),
        }
    }

    /// The next batch, or `None` at the end. Runs Java on this thread.
    pub fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        let mut shared = self.shared.lock();
        loop {
            if let Some(read) = shared.ready.take().or_else(|| shared.source.step()) {
                return read;
            }
        }
    }

    /// As [`next_batch`](Self::next_batch), on Sunda's own threads. Works under any async runtime, and dropping the
    /// future loses no batch.
    pub async fn next_batch_async(&mut self) -> Result<Option<RecordBatch>> {
        if self.shared.try_lock().is_some_and(|shared| shared.source.has_ended()) {
            return self.next_batch();
        }
        // A scanner that has no rows yet, as when it waits for a connection, gives its thread back.
        loop {
            let shared = Arc::clone(&self.shared);
            let read_ahead = move || {
                let mut shared = shared.lock();
                if shared.ready.is_none() {
                    shared.ready = shared.source.step();
                }
                Ok(shared.ready.is_some())
            };
            if self.pool.run(read_ahead).await? {
                return self.next_batch();
            }
        }
    }

    /// The plugin's own totals for this scan, by name. Known once the stream has ended.
    pub fn statistics(&self) -> BTreeMap<String, i64> {
        self.shared.lock().source.statistics().clone()
    }
}

/// For a caller that is already on Sunda's own threads.
#[cfg(feature = "sql")]
impl Scanner {
    /// One call to Java. `None` at the end, and when that gave no rows yet.
    pub(crate) fn next_batch_if_ready(&mut self) -> Result<Option<RecordBatch>> {
        self.shared.lock().source.step().unwrap_or(Ok(None))
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.shared.lock().source.has_ended()
    }

    pub(crate) fn interruptible(&self) -> Arc<dyn Interruptible> {
        Arc::clone(&self.handle) as _
    }

    /// The time in Java since the last call of this.
    pub(crate) fn take_java_time(&mut self) -> std::time::Duration {
        std::mem::take(&mut self.shared.lock().source.java_time)
    }
}

impl Iterator for Scanner {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_batch().map_err(ArrowError::from).transpose()
    }
}

impl RecordBatchReader for Scanner {
    fn schema(&self) -> SchemaRef {
        Arc::clone(&self.schema)
    }
}

impl Drop for Scanner {
    fn drop(&mut self) {
        // An abandoned async read still holds the source, and closes it when Java returns.
        if Arc::strong_count(&self.shared) > 1 {
            Arc::clone(&self.handle).interrupt(Urgency::AfterGrace);
        }
    }
}

impl fmt::Debug for Scanner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scanner").field("schema", &self.schema).finish_non_exhaustive()
    }
}
