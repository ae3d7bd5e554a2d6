//! Batches into a plugin's writer, which keeps all of them or none.

use std::fmt;
use std::sync::Arc;

use arrow::array::RecordBatch;
use arrow::datatypes::{DataType, Field, Fields};
use parking_lot::Mutex;

use crate::call::{Encoder, Operation};
use crate::error::{Error, Result};
use crate::exchange::{Argument, InputBatch, canonical, convert, encode_fields};
use crate::jvm;
use crate::plugin::{Context, Factory, Handle, Properties};
use crate::query::{Interruptible, Urgency};
use crate::storage::with_local_jars;

/// What to write, and through what. It has no effect until it is opened.
#[derive(Clone)]
pub(crate) struct WriteSpec {
    pub(crate) context: Context,
    pub(crate) factory: Factory,
    properties: Properties,
    columns: Fields,
}

/// Gives columns the types that a writer is told.
pub(crate) fn written_columns(columns: &Fields) -> Result<Fields> {
    let column = |field: &Arc<Field>| {
        let data_type = canonical(field.data_type()).map_err(|error| error.in_column(field))?;
        Ok(Field::new(field.name(), data_type, true))
    };
    columns.iter().map(column).collect()
}

impl WriteSpec {
    pub(crate) fn new(context: &Context, factory: Factory, properties: Properties, columns: &Fields) -> Result<Self> {
        Ok(Self { context: context.clone(), factory, properties, columns: written_columns(columns)? })
    }

    /// Blocks.
    pub(crate) fn open(&self) -> Result<Writer> {
        let mut more = Encoder::default();
        encode_fields(&mut more, &self.columns)?;
        let properties = with_local_jars(&self.context, self.factory.plugin(), &self.properties)?;
        let call = self.factory.call(Operation::OpenWriter, &properties, &more, self.context.query.as_ref());
        Ok(Writer::of_handle(&self.context, call.run()?.handle()?, self.columns.clone()))
    }
}

/// Takes batches, of which none is visible before [`commit`](Self::commit). A failure, a cancellation or a drop discards
/// them all. It may move between threads.
///
/// ```no_run
/// # fn example(sunda: &sunda::Sunda, batch: &sunda::arrow::array::RecordBatch) -> Result<(), Box<dyn std::error::Error>> {
/// let target = [("jdbc_url", "jdbc:sqlite:shop.db"), ("driver_url", "sqlite-jdbc.jar"), ("table", "customers")];
/// let mut writer = sunda.writer("jdbc", "writer", target, batch.schema().fields())?;
/// writer.write(batch)?;
/// println!("{} rows were kept", writer.commit()?);
/// # Ok(())
/// # }
/// ```
#[must_use]
pub struct Writer(Arc<Shared>);

struct Shared {
    handle: Arc<Handle>,
    context: Context,
    columns: Fields,
    /// The rows so far, or the failure that ended the writer. Locked through each call.
    written: Mutex<Result<u64>>,
}

impl Writer {
    pub(crate) fn of_handle(context: &Context, handle: Arc<Handle>, columns: Fields) -> Self {
        Self(Arc::new(Shared { handle, context: context.clone(), columns, written: Mutex::new(Ok(0)) }))
    }

    /// Writes a batch, whose columns are taken by position and converted exactly. Runs Java on this thread.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        self.0.write(batch)
    }

    /// As [`write`](Self::write), on Sunda's own threads. Works under any async runtime.
    pub async fn write_async(&mut self, batch: &RecordBatch) -> Result<()> {
        let (shared, batch) = (Arc::clone(&self.0), batch.clone());
        self.0.context.pool.run(move || shared.write(&batch)).await
    }

    /// Makes the rows visible, and gives their number. Blocks, and once it has begun it is not cancelled.
    ///
    /// # Errors
    ///
    /// After an error of kind [`UnknownOutcome`](crate::ErrorKind::UnknownOutcome) the rows may have been kept; after
    /// any other they were not.
    pub fn commit(self) -> Result<u64> {
        self.commit_reporting(|_| ())
    }

    /// Reports the outcome as soon as it is known, since closing comes after and may be given up.
    pub(crate) fn commit_reporting(self, report: impl FnOnce(Result<u64>)) -> Result<u64> {
        if Arc::strong_count(&self.0) > 1 {
            return Err(Error::invalid("a write is still running, so nothing was committed; await it first"));
        }
        let Shared { handle, context, written, .. } = &*self.0;
        let rows = written.lock().clone()?;
        let checked = context.query.as_ref().map_or(Ok(()), |query| query.check());
        let committed = checked.and_then(|()| handle.call(Operation::Commit, None).run());
        report(committed.as_ref().map(|_| rows).map_err(Clone::clone));
        // The outcome is settled, and a failure to close does not change it.
        if let Err(error) = handle.close() {
            jvm::warn(error.plugin().unwrap_or_default(), &format!("closing a writer failed: {error}"));
        }
        committed.map(|_| rows).map_err(|error| handle.fail(error, context.query.as_ref()))
    }

    /// Discards the rows, as dropping it does, and reports a failure to do so. Blocks.
    pub fn abort(self) -> Result<()> {
        let mut written = self.0.written.lock();
        *written = Err(Error::invalid("the writer was aborted"));
        self.0.handle.close()
    }
}

impl Shared {
    fn write(&self, batch: &RecordBatch) -> Result<()> {
        let mut written = self.written.lock();
        let rows = written.clone()?;
        let sent = self.send(batch).map_err(|error| self.handle.fail(error, self.context.query.as_ref()));
        *written = sent.clone().map(|()| rows + batch.num_rows() as u64);
        // Locks are let go at once. The first failure is the one that explains.
        sent.inspect_err(|_| drop(self.handle.close()))
    }

    fn send(&self, batch: &RecordBatch) -> Result<()> {
        if batch.num_columns() != self.columns.len() {
            let (given, due) = (batch.num_columns(), self.columns.len());
            return Err(Error::invalid(format!("the batch has {given} columns, but the writer takes {due}")));
        }
        let converted = batch.columns().iter().zip(&self.columns).map(|(array, column)| {
            convert(array, column.data_type()).map(Argument::column).map_err(|error| error.in_column(column))
        });
        let types: Vec<DataType> = self.columns.iter().map(|column| column.data_type().clone()).collect();
        let input = InputBatch::new(&converted.collect::<Result<Vec<_>>>()?, &types, batch.num_rows())?;
        if batch.num_rows() > 0 {
            let query = self.context.query.as_ref();
            self.handle.call(Operation::Write, query).input(&input).run()?;
            self.handle.count(batch.num_rows(), input.bytes(), query);
        }
        Ok(())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // An abandoned async write still holds the handle, and aborts it when Java returns.
        if Arc::strong_count(&self.0) > 1 {
            Arc::clone(&self.0.handle).interrupt(Urgency::AfterGrace);
        }
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("columns", &self.0.columns).finish_non_exhaustive()
    }
}
