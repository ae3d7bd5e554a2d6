//! The scan of a plugin's table, in a form that a worker can run.

use std::fmt;
use std::sync::Arc;

use arrow::datatypes::{Fields, SchemaRef};
use datafusion::common::Statistics;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::error::Result;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_expr::{EquivalenceProperties, PhysicalExpr};
use datafusion::physical_plan::execution_plan::{Boundedness, EmissionType};
use datafusion::physical_plan::metrics::{ExecutionPlanMetricsSet, MetricsSet};
use datafusion::physical_plan::{
    DisplayAs, DisplayFormatType, ExecutionPlan, Partitioning, PlanProperties, StatisticsArgs,
};
use datafusion_distributed::{DesiredTaskCountEventResponse, WorkUnitFeed, WorkUnitFeedProto};
use prost::Message;

use super::feed::{FedSplits, Feeder};
use super::messages::{Code, pack_fields, unpack};
use super::run::Run;
use super::shipment::Shipment;
use super::worker::Stage;
use crate::api::Sunda;
use crate::catalog::Split;
use crate::error::Error;
use crate::plugin::FactoryKind;
use crate::scan::{ScanSpec, Scanner};
use crate::sql::tables::{JavaScanExec, read_partition};

#[derive(Clone, Message)]
pub(super) struct ScanMessage {
    #[prost(message, required, tag = "1")]
    code: Code,
    #[prost(string, tag = "2")]
    factory: String,
    #[prost(bytes = "vec", tag = "3")]
    source_columns: Vec<u8>,
    /// As the table has them.
    #[prost(bytes = "vec", tag = "4")]
    table_columns: Vec<u8>,
    /// As the statement names them.
    #[prost(bytes = "vec", tag = "5")]
    columns: Vec<u8>,
    #[prost(uint32, tag = "6")]
    partitions: u32,
    #[prost(message, required, tag = "7")]
    feed: WorkUnitFeedProto,
}

/// How to open a split.
pub(super) struct Source {
    pub(super) message: ScanMessage,
    source_columns: Fields,
    table_columns: SchemaRef,
}

impl Source {
    /// Blocks.
    pub(super) fn scan(&self, stage: &Stage, split: &Split) -> crate::Result<Scanner> {
        let (context, ScanMessage { code, factory, .. }) = (&stage.sunda.context, &self.message);
        let spec = ScanSpec {
            factory: &context.registry.factory(&code.plugin, factory, FactoryKind::Scanner)?,
            properties: &stage.properties(code),
            split: Some(split.as_bytes()),
            columns: Some((&self.source_columns, &self.table_columns)),
        };
        Scanner::open(context, &spec)
    }
}

pub(super) struct FedScanExec {
    pub(super) source: Arc<Source>,
    pub(super) feed: WorkUnitFeed<Feeder>,
    /// On the coordinator, the scan that it stands for, which runs if its stage stays there.
    local: Option<Arc<dyn ExecutionPlan>>,
    properties: Arc<PlanProperties>,
    metrics: ExecutionPlanMetricsSet,
}

impl FedScanExec {
    /// `None` when only this process can scan it. Blocks.
    pub(super) fn standing_for(
        local: &Arc<dyn ExecutionPlan>,
        scan: &JavaScanExec,
        (sunda, run): (&Sunda, &Arc<Run>),
        shipment: &mut Shipment,
    ) -> Result<Option<Self>> {
        let queue = scan.queue();
        let plan = queue.plan()?;
        let Some((portable, factory, source_columns)) = plan.export()? else { return Ok(None) };
        let feed = WorkUnitFeed::new(Feeder { queue: Arc::clone(&queue), run: Arc::clone(run) });
        let message = ScanMessage {
            code: shipment.add(sunda, portable)?,
            factory: factory.to_owned(),
            source_columns: pack_fields(source_columns)?,
            table_columns: pack_fields(plan.schema().fields())?,
            columns: pack_fields(local.schema().fields())?,
            partitions: local.properties().partitioning.partition_count() as u32,
            feed: feed.to_proto(),
        };
        Ok(Some(Self { feed, local: Some(Arc::clone(local)), ..Self::from_message(message)? }))
    }

    pub(super) fn from_message(message: ScanMessage) -> Result<Self> {
        let properties = PlanProperties::new(
            EquivalenceProperties::new(unpack(&message.columns)?.schema()),
            Partitioning::UnknownPartitioning(message.partitions as usize),
            EmissionType::Incremental,
            Boundedness::Bounded,
        );
        let (source_columns, table_columns) = (unpack(&message.source_columns)?, unpack(&message.table_columns)?);
        Ok(Self {
            feed: WorkUnitFeed::from_proto(message.feed.clone())?,
            source: Arc::new(Source {
                message,
                source_columns: source_columns.schema().fields().clone(),
                table_columns: table_columns.schema(),
            }),
            local: None,
            properties: Arc::new(properties),
            metrics: ExecutionPlanMetricsSet::new(),
        })
    }

    /// What is above a scan of one partition counts on seeing every row, so that must stay one task.
    pub(super) fn tasks(&self) -> DesiredTaskCountEventResponse {
        match self.properties.partitioning.partition_count() {
            1 => DesiredTaskCountEventResponse::maximum(1),
            _ => {
                let splits = self.feed.inner().and_then(|feeder| feeder.queue.total());
                DesiredTaskCountEventResponse::desired(splits.unwrap_or(usize::MAX))
            }
        }
    }
}

impl ExecutionPlan for FedScanExec {
    fn name(&self) -> &str {
        "JavaScanExec"
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        &self.properties
    }

    fn children(&self) -> Vec<&Arc<dyn ExecutionPlan>> {
        Vec::new()
    }

    fn apply_expressions(
        &self,
        _: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        Ok(TreeNodeRecursion::Continue)
    }

    fn with_new_children(self: Arc<Self>, _: Vec<Arc<dyn ExecutionPlan>>) -> Result<Arc<dyn ExecutionPlan>> {
        Ok(self)
    }

    fn execute(&self, partition: usize, context: Arc<TaskContext>) -> Result<SendableRecordBatchStream> {
        if let Some(local) = &self.local {
            return local.execute(partition, context);
        }
        let stage = context.session_config().get_extension::<Stage>();
        let stage = stage.ok_or_else(|| Error::internal("a worker's scan ran without a lease"))?;
        let splits = FedSplits::new(stage, Arc::clone(&self.source), self.feed.feed(partition, context)?);
        Ok(read_partition(Arc::new(splits), self.schema(), &self.metrics, partition))
    }

    fn metrics(&self) -> Option<MetricsSet> {
        self.local.as_ref().map_or_else(|| Some(self.metrics.clone_inner()), |local| local.metrics())
    }

    fn statistics_from_inputs(&self, _: &[Arc<Statistics>], arguments: &StatisticsArgs) -> Result<Arc<Statistics>> {
        let unknown = || Ok(Arc::new(Statistics::new_unknown(&self.schema())));
        self.local.as_ref().map_or_else(unknown, |local| local.statistics_from_inputs(&[], arguments))
    }
}

impl DisplayAs for FedScanExec {
    fn fmt_as(&self, format: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.local {
            Some(local) => local.fmt_as(format, f),
            None => write!(f, "JavaScanExec: plugin={}", self.source.message.code.plugin),
        }
    }
}

impl fmt::Debug for FedScanExec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fmt_as(DisplayFormatType::Default, f)
    }
}
