//! Stands between a statement's reader and its Java functions, which run on the thread that polls them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use async_trait::async_trait;
use datafusion::catalog::Session;
use datafusion::error::Result;
use datafusion::execution::context::QueryPlanner;
use datafusion::execution::{SendableRecordBatchStream, SessionState, SessionStateBuilder, TaskContext};
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::stream::{RecordBatchReceiverStreamBuilder, RecordBatchStreamAdapter};
use futures::StreamExt;

use crate::api::Sunda;
use crate::error::Error;
use crate::query::Query;
use crate::sql::around::{Around, around};

tokio::task_local! {
    /// Set while the whole statement is planned, to tell that from the planning of a part, as for a `LATERAL VIEW`.
    static PLANNING: ();
}

/// `is_sole_user` says that the query serves this statement alone, so that its functions may end when the reader leaves.
pub(super) fn guarded(state: SessionState, sunda: &Sunda, is_sole_user: bool) -> SessionState {
    let Some(query) = sunda.context.query.clone() else { return state };
    let planner = GuardPlanner { inner: Arc::clone(state.query_planner()), sunda: sunda.clone(), query, is_sole_user };
    SessionStateBuilder::new_from_existing(state).with_query_planner(Arc::new(planner)).build()
}

/// Stages share no memory, and one partition would make no stages at all.
pub(super) fn for_cluster(mut state: SessionState) -> SessionState {
    let options = state.config_mut().options_mut();
    options.optimizer.enable_physical_uncorrelated_scalar_subquery = false;
    let _ = options.set("datafusion.optimizer.enable_dynamic_filter_pushdown", "false");
    options.execution.target_partitions = options.execution.target_partitions.max(2);
    state
}

#[derive(Debug)]
struct GuardPlanner {
    inner: Arc<dyn QueryPlanner + Send + Sync>,
    #[cfg_attr(not(feature = "server"), expect(dead_code))]
    sunda: Sunda,
    query: Query,
    is_sole_user: bool,
}

#[async_trait]
impl QueryPlanner for GuardPlanner {
    async fn create_physical_plan(&self, plan: &LogicalPlan, session: &dyn Session) -> Result<Arc<dyn ExecutionPlan>> {
        if PLANNING.try_get().is_ok() {
            return self.inner.create_physical_plan(plan, session).await;
        }
        let input = PLANNING.scope((), self.inner.create_physical_plan(plan, session)).await?;
        #[cfg(feature = "server")]
        let input = crate::sql::cluster::distribute(input, plan, session, &self.sunda).await?;
        let guard = Guard { query: self.query.clone(), is_sole_user: self.is_sole_user, started: AtomicUsize::new(0) };
        Ok(around(input, Arc::new(guard)))
    }
}

struct Guard {
    query: Query,
    is_sole_user: bool,
    started: AtomicUsize,
}

impl Guard {
    /// Partitions share their inputs, so the first to start counts the readers of all.
    fn join_readers(&self, partitions: usize) -> Option<Reader> {
        self.is_sole_user.then(|| {
            if self.started.fetch_add(1, Ordering::Relaxed).is_multiple_of(partitions) {
                self.query.add_readers(partitions as isize);
            }
            Reader(self.query.clone())
        })
    }
}

struct Reader(Query);

impl Drop for Reader {
    fn drop(&mut self) {
        if self.0.add_readers(-1) {
            crate::jvm::end_functions_of(self.0.id(), &Error::cancelled());
        }
    }
}

impl Around for Guard {
    const NAME: &str = "JavaGuardExec";

    /// The input runs in a task of its own, so a function that will not end holds that task and not the reader.
    fn execute(
        self: Arc<Self>,
        input: &Arc<dyn ExecutionPlan>,
        partition: usize,
        context: Arc<TaskContext>,
    ) -> Result<SendableRecordBatchStream> {
        let (reader, schema) = (self.join_readers(input.properties().partitioning.partition_count()), input.schema());
        let mut input = input.execute(partition, context)?;
        let mut task = RecordBatchReceiverStreamBuilder::new(Arc::clone(&schema), 1);
        let sender = task.tx();
        task.spawn(async move {
            while let Ok(place) = sender.reserve().await
                && let Some(batch) = input.next().await
            {
                place.send(Ok(batch?));
            }
            Ok(())
        });
        let rows = futures::stream::try_unfold((task.build(), self.query.clone(), reader), |mut state| async move {
            let batch = tokio::select! {
                biased;
                batch = state.0.next() => batch.transpose()?,
                failure = state.1.ended() => return Err(failure.into()),
            };
            Ok(batch.map(|batch| (batch, state)))
        });
        Ok(Box::pin(RecordBatchStreamAdapter::new(schema, rows)))
    }
}
