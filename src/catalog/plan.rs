//! How a table will be read: which filters the plugin applies, and the splits.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use arrow::datatypes::{Fields, Schema, SchemaRef};
use parking_lot::Mutex;

use super::filter::FilterEncoder;
use super::table::Source;
use super::{Filter, FilterSupport, Table};
use crate::call::{Decoder, Encoder, Operation};
use crate::error::Result;
use crate::exchange::{encode_fields, require_supported};
use crate::plugin::{Context, Factory, FactoryKind, Handle, Properties};
use crate::scan::{ScanSpec, Scanner, find_column};
use crate::secrets::redact;

/// What is needed from a table. By default, every column of every row.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct ScanRequest {
    columns: Option<Vec<String>>,
    filters: Vec<Filter>,
    limit: Option<u64>,
}

impl ScanRequest {
    /// Asks for these columns only, in this order. With none, batches carry only their row counts.
    pub fn columns(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Adds a condition. [`ScanPlan::filter_support`] says whether the scan applies it.
    pub fn filter(mut self, filter: Filter) -> Self {
        self.filters.push(filter);
        self
    }

    /// Says that this many matching rows are enough. The scan may still give more.
    pub fn limit(self, rows: u64) -> Self {
        Self { limit: Some(rows), ..self }
    }

    #[cfg(feature = "sql")]
    pub(crate) fn has_limit(&self) -> bool {
        self.limit.is_some()
    }
}

/// A part of a scan: plain bytes without secrets, which a plan of the same request can scan in any process. The plan
/// that gave it must stay open meanwhile, since it may hold the snapshot that the split reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split(Arc<[u8]>);

impl Split {
    /// A split from what [`as_bytes`](Self::as_bytes) gave.
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }

    /// Its bytes, which only its plugin understands.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// A planned scan. Many threads may take splits from it and scan them at once. Every method that can fail blocks.
///
/// ```no_run
/// # fn example(table: &sunda::Table) -> Result<(), Box<dyn std::error::Error>> {
/// use std::sync::Arc;
/// use sunda::arrow::array::Int64Array;
/// use sunda::{Comparison, Filter, FilterSupport, ScanRequest};
///
/// let recent = Filter::Compare("id".into(), Comparison::Greater, Arc::new(Int64Array::from(vec![100])));
/// let plan = table.plan(&ScanRequest::default().columns(["id", "name"]).filter(recent))?;
/// let must_filter_again = plan.filter_support()[0] != FilterSupport::Exact;
/// while let Some(split) = plan.next_splits(1)?.pop() {
///     for batch in plan.scan(&split)? {
///         println!("{} rows", batch?.num_rows());
///     }
/// }
/// # Ok(())
/// # }
/// ```
pub struct ScanPlan {
    context: Context,
    schema: SchemaRef,
    source_columns: Fields,
    filter_support: Vec<FilterSupport>,
    /// The plugin has left these for the reader of its Parquet files to apply, as far as that can.
    inexact: Vec<Filter>,
    description: String,
    scanner: Factory,
    properties: Properties,
    /// Absent for a table that one scan reads whole.
    handle: Option<Arc<Handle>>,
    splits_depend_on_columns: bool,
    takes_late_filters: bool,
    /// Locked while Java lists, which it does for one thread at a time.
    exhausted: Mutex<bool>,
    statistics: Mutex<BTreeMap<String, i64>>,
}

impl Table {
    /// Plans a scan. Blocks.
    pub fn plan(&self, request: &ScanRequest) -> Result<ScanPlan> {
        ScanPlan::new(self, request)
    }
}

impl ScanPlan {
    fn new(table: &Table, request: &ScanRequest) -> Result<Self> {
        let all = table.schema.fields();
        let positions: Vec<usize> = match &request.columns {
            Some(names) => names.iter().map(|name| find_column(all, name)).collect::<Result<_>>()?,
            None => (0..all.len()).collect(),
        };
        let pick =
            |fields: &Fields| positions.iter().map(|position| Arc::clone(&fields[*position])).collect::<Fields>();
        let mut plan = Self {
            context: table.context.clone(),
            schema: Arc::new(Schema::new(pick(all))),
            source_columns: pick(&table.source_columns),
            filter_support: vec![FilterSupport::Unhandled; request.filters.len()],
            inexact: Vec::new(),
            description: String::new(),
            scanner: table.factory.clone(),
            properties: Vec::new(),
            handle: None,
            splits_depend_on_columns: true,
            takes_late_filters: false,
            exhausted: Mutex::new(false),
            statistics: Mutex::default(),
        };
        plan.source_columns.iter().try_for_each(|column| require_supported(column))?;
        match &table.source {
            Source::Scanned(properties) => plan.properties = properties.clone(),
            Source::Planned(handle) => plan.ask_plugin(table, handle, request)?,
        }
        Ok(plan)
    }

    fn ask_plugin(&mut self, table: &Table, table_handle: &Arc<Handle>, wanted: &ScanRequest) -> Result<()> {
        let mut filters = FilterEncoder::new(table);
        let offered: Vec<usize> = (0..wanted.filters.len()).filter(|it| filters.offer(&wanted.filters[*it])).collect();
        let (mut request, literals) = filters.finish()?;
        encode_fields(&mut request, &self.source_columns)?;
        // A limit applies after every filter, also those that the plugin never sees.
        request.optional_number(wanted.limit.filter(|_| offered.len() == wanted.filters.len()));
        let call = table_handle.call(Operation::PlanScan, self.context.query.as_ref());
        let mut reply = call.request(request).input(&literals).run()?;

        self.handle = Some(reply.handle()?);
        for (position, mark) in offered.into_iter().zip(reply.data.list(Decoder::count)?) {
            self.filter_support[position] = *FilterSupport::ALL.get(mark).ok_or_else(Decoder::malformed)?;
        }
        let marked = wanted.filters.iter().zip(&self.filter_support);
        self.inexact = marked.filter(|(_, mark)| **mark == FilterSupport::Inexact).map(|(it, _)| it.clone()).collect();
        self.scanner = table.factory.sibling(&reply.data.text()?, FactoryKind::Scanner)?;
        self.properties = reply.data.properties()?;
        self.description = redact(&reply.data.text()?).into_owned();
        self.splits_depend_on_columns = reply.data.flag()?;
        self.takes_late_filters = reply.data.flag()?;
        Ok(())
    }

    /// The columns of every batch.
    pub fn schema(&self) -> SchemaRef {
        Arc::clone(&self.schema)
    }

    /// One mark for each filter of the request, in order.
    pub fn filter_support(&self) -> &[FilterSupport] {
        &self.filter_support
    }

    /// The plugin's line for `EXPLAIN`, such as the SQL that it will send.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Whether it pays to plan again when more filters become known just before the scan, such as a join's keys.
    pub fn takes_late_filters(&self) -> bool {
        self.takes_late_filters
    }

    /// At most `max` more splits; none at the end. Each split is given once.
    pub fn next_splits(&self, max: usize) -> Result<Vec<Split>> {
        let mut exhausted = self.exhausted.lock();
        if *exhausted {
            return Ok(Vec::new());
        }
        let Some(handle) = &self.handle else {
            *exhausted = true;
            return Ok(vec![Split::from_bytes(Vec::new())]);
        };
        let mut request = Encoder::default();
        request.count(max.max(1));
        let call = handle.call(Operation::NextSplits, self.context.query.as_ref()).request(request);
        let mut reply = call.run()?.data;
        let splits = reply.list(|reply| reply.bytes().map(Split::from_bytes))?;
        *self.statistics.lock() = reply.statistics()?;
        *exhausted = splits.is_empty();
        Ok(splits)
    }

    /// Whether [`next_splits`](Self::next_splits) can be called without a wait. If not, Java wakes the wakeup when it can.
    #[cfg(feature = "sql")]
    pub(crate) fn has_splits_ready(&self, max: usize, wakeup: u64) -> Result<bool> {
        let exhausted = self.exhausted.lock();
        let Some(handle) = self.handle.as_ref().filter(|_| !*exhausted) else { return Ok(true) };
        let mut request = Encoder::default();
        request.count(max).optional_number(Some(wakeup));
        handle.call(Operation::AwaitSplits, self.context.query.as_ref()).request(request).run()?.data.flag()
    }

    /// The part of the plan's own request that its splits depend on.
    #[cfg(feature = "sql")]
    pub(crate) fn basis_in(&self, request: &ScanRequest) -> ScanRequest {
        // Even an unhandled filter decides whether the plugin may use the limit.
        if request.limit.is_some() {
            return request.clone();
        }
        let marked = request.filters.iter().zip(&self.filter_support);
        ScanRequest {
            columns: request.columns.clone().filter(|_| self.splits_depend_on_columns),
            filters: marked.filter(|(_, mark)| **mark != FilterSupport::Unhandled).map(|(it, _)| it.clone()).collect(),
            limit: None,
        }
    }

    /// The plugin's own totals of the planning so far, such as `partitions_read` and `partitions_total`.
    pub fn statistics(&self) -> BTreeMap<String, i64> {
        self.statistics.lock().clone()
    }

    /// What another process needs for [`scan`](Self::scan), with the scanner's factory and the columns to ask it for.
    /// `None` when only this process can scan it. Blocks.
    #[cfg(feature = "server")]
    pub(crate) fn export(&self) -> Result<Option<(crate::plugin::Portable, &str, &Fields)>> {
        let Some(handle) = &self.handle else { return Ok(None) };
        let reply = handle.call(Operation::ExportPlan, self.context.query.as_ref()).run()?;
        let portable = crate::plugin::Portable::decode(self.scanner.plugin().name(), reply.data)?;
        Ok(portable.map(|portable| (portable, self.scanner.name(), &self.source_columns)))
    }

    #[cfg(feature = "server")]
    pub(crate) fn inexact_filters(&self) -> &[Filter] {
        &self.inexact
    }

    /// Opens a scanner of one split.
    pub fn scan(&self, split: &Split) -> Result<Scanner> {
        let spec = ScanSpec {
            factory: &self.scanner,
            properties: &self.properties,
            split: self.handle.as_ref().map(|_| split.as_bytes()),
            columns: Some((&self.source_columns, &self.schema)),
            filters: &self.inexact,
        };
        Scanner::open(&self.context, &spec)
    }
}

impl fmt::Debug for ScanPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScanPlan").field("description", &self.description).finish_non_exhaustive()
    }
}
