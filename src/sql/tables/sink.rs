//! A plugin's writer as the end of a DataFusion plan.

use std::fmt;
use std::sync::Arc;

use arrow::datatypes::SchemaRef;
use datafusion::catalog::Session;
use datafusion::datasource::sink::{DataSink, DataSinkExec};
use datafusion::error::Result;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_plan::metrics::{ExecutionPlanMetricsSet, SpillMetrics};
use datafusion::physical_plan::{DisplayAs, DisplayFormatType, EmptyRecordBatchStream, ExecutionPlan, SpillManager};
use futures::{StreamExt, TryStreamExt};

use super::Destination;
use crate::sql::async_methods;
use crate::write::WriteSpec;

/// Takes all of a statement's rows in one writer.
#[derive(Clone)]
pub(crate) struct JavaSink {
    spec: WriteSpec,
    /// As the plan gives the rows.
    schema: SchemaRef,
    reads_target: bool,
}

impl JavaSink {
    pub(crate) fn new(spec: WriteSpec, schema: SchemaRef) -> Self {
        Self { spec, schema, reads_target: false }
    }

    /// Says whether the rows come from the table that takes them.
    pub(crate) fn reading_target(self, reads_target: bool) -> Self {
        Self { reads_target, ..self }
    }
}

impl Destination for JavaSink {
    fn plan_write(&self, rows: Arc<dyn ExecutionPlan>, _: &dyn Session) -> Result<Arc<dyn ExecutionPlan>> {
        let sink = Self { schema: rows.schema(), ..self.clone() };
        Ok(Arc::new(DataSinkExec::new(rows, Arc::new(sink), None)))
    }
}

impl DataSink for JavaSink {
    fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    async_methods!(
        async fn write_all(&self, mut rows: SendableRecordBatchStream, task: &Arc<TaskContext>) -> Result<u64> {
            // In a database that locks, the scan would wait for the writer, and in others it could meet the new rows.
            if self.reads_target {
                rows = by_way_of_disk(rows, task).await?;
            }
            let (spec, context) = (self.spec.clone(), &self.spec.context);
            // Before any row is read, so that scans of the same database cannot take every connection.
            let mut writer = context.pool.run(move || spec.open()).await?;
            while let Some(batch) = rows.next().await {
                match batch {
                    Ok(batch) => writer.write_async(&batch).await?,
                    // The next statement may be this one again, and must find neither its locks nor its new table.
                    Err(failure) => {
                        drop(rows);
                        return Err(match context.pool.run(move || writer.abort()).await {
                            Err(leftover) if leftover.java_exception().is_some() => {
                                failure.context(leftover.to_string())
                            }
                            _ => failure,
                        });
                    }
                }
            }
            drop(rows);
            context.query.iter().try_for_each(|query| query.defer_cancellation())?;
            let (report, reported) = std::sync::mpsc::channel();
            let closed = context.pool.run(move || writer.commit_reporting(|outcome| drop(report.send(outcome)))).await;
            Ok(reported.try_recv().unwrap_or(closed)?)
        }
    );
}

/// Reads all rows into a temporary file, and gives them from there.
async fn by_way_of_disk(mut rows: SendableRecordBatchStream, task: &TaskContext) -> Result<SendableRecordBatchStream> {
    let metrics = SpillMetrics::new(&ExecutionPlanMetricsSet::new(), 0);
    let disk = SpillManager::new(task.runtime_env(), metrics, rows.schema());
    let mut file = disk.create_in_progress_file("a write that reads its own table")?;
    while let Some(batch) = rows.try_next().await? {
        file.append_batch(&batch)?;
    }
    match file.finish()? {
        Some(file) => disk.read_spill_as_stream(file, None),
        None => Ok(Box::pin(EmptyRecordBatchStream::new(rows.schema()))),
    }
}

impl DisplayAs for JavaSink {
    fn fmt_as(&self, _: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.spec.factory.plugin().name(), self.spec.factory.name())
    }
}

impl fmt::Debug for JavaSink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fmt_as(DisplayFormatType::Default, f)
    }
}
