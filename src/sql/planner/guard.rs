//! Stands between a statement's reader and its Java functions, which run on the thread that polls them.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use async_trait::async_trait;
use datafusion::catalog::Session;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::error::Result;
use datafusion::execution::context::QueryPlanner;
use datafusion::execution::{SendableRecordBatchStream, SessionState, SessionStateBuilder, TaskContext};
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_expr::PhysicalExpr;
use datafusion::physical_plan::stream::{RecordBatchReceiverStreamBuilder, RecordBatchStreamAdapter};
use datafusion::physical_plan::{DisplayAs, DisplayFormatType, ExecutionPlan, PlanProperties};
use futures::StreamExt;

use crate::error::Error;
use crate::query::Query;

tokio::task_local! {
    /// Set while the whole statement is planned, to tell that from the planning of a part, as for a `LATERAL VIEW`.
    static PLANNING: ();
}

/// Whether a plan is being made as a part of another.
pub(in crate::sql) fn is_nested() -> bool {
    PLANNING.try_get().is_ok()
}

/// `is_sole_user` says that the query serves this statement alone, so that its functions may end when the reader leaves.
pub(super) fn guarded(state: SessionState, query: &Query, is_sole_user: bool) -> SessionState {
    let planner = GuardPlanner { inner: Arc::clone(state.query_planner()), query: query.clone(), is_sole_user };
    SessionStateBuilder::new_from_existing(state).with_query_planner(Arc::new(planner)).build()
}

#[derive(Debug)]
struct GuardPlanner {
    inner: Arc<dyn QueryPlanner + Send + Sync>,
    query: Query,
    is_sole_user: bool,
}

#[async_trait]
impl QueryPlanner for GuardPlanner {
    async fn create_physical_plan(&self, plan: &LogicalPlan, session: &dyn Session) -> Result<Arc<dyn ExecutionPlan>> {
        if is_nested() {
            return self.inner.create_physical_plan(plan, session).await;
        }
        let input = PLANNING.scope((), self.inner.create_physical_plan(plan, session)).await?;
        Ok(Arc::new(GuardExec::new(input, self.query.clone(), self.is_sole_user)))
    }
}

#[derive(Debug)]
struct GuardExec {
    input: Arc<dyn ExecutionPlan>,
    query: Query,
    is_sole_user: bool,
    started: AtomicUsize,
}

impl GuardExec {
    fn new(input: Arc<dyn ExecutionPlan>, query: Query, is_sole_user: bool) -> Self {
        Self { input, query, is_sole_user, started: AtomicUsize::new(0) }
    }

    /// Partitions share their inputs, so the first to start counts the readers of all.
    fn join_readers(&self) -> Option<Reader> {
        let partitions = self.properties().partitioning.partition_count();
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

impl ExecutionPlan for GuardExec {
    fn name(&self) -> &str {
        "JavaGuardExec"
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        self.input.properties()
    }

    fn children(&self) -> Vec<&Arc<dyn ExecutionPlan>> {
        vec![&self.input]
    }

    fn apply_expressions(
        &self,
        _: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        Ok(TreeNodeRecursion::Continue)
    }

    fn with_new_children(self: Arc<Self>, mut children: Vec<Arc<dyn ExecutionPlan>>) -> Result<Arc<dyn ExecutionPlan>> {
        Ok(Arc::new(Self::new(children.swap_remove(0), self.query.clone(), self.is_sole_user)))
    }

    /// The input runs in a task of its own, so a function that will not end holds that task and not the reader.
    fn execute(&self, partition: usize, context: Arc<TaskContext>) -> Result<SendableRecordBatchStream> {
        let reader = self.join_readers();
        let mut input = self.input.execute(partition, context)?;
        let mut task = RecordBatchReceiverStreamBuilder::new(self.schema(), 1);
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
        Ok(Box::pin(RecordBatchStreamAdapter::new(self.schema(), rows)))
    }
}

impl DisplayAs for GuardExec {
    fn fmt_as(&self, _: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
