//! A Java aggregate function as a DataFusion aggregate, and as a window function.

use std::ops::Range;
use std::sync::Arc;

use arrow::array::{ArrayRef, BooleanArray};
use arrow::datatypes::{DataType, Field, FieldRef};
use datafusion::common::ScalarValue;
use datafusion::error::Result;
use datafusion::logical_expr::function::{
    AccumulatorArgs, PartitionEvaluatorArgs, StateFieldsArgs, WindowUDFFieldArgs,
};
use datafusion::logical_expr::{
    Accumulator, AggregateUDFImpl, EmitTo, GroupsAccumulator, PartitionEvaluator, Signature, WindowUDFImpl,
};
use parking_lot::Mutex;

use super::{CallSite, PerTypes, Resolution};
use crate::error::{Error, ErrorKind};
use crate::exchange::Argument;
use crate::function::{AggregateFunction, Groups, Window};
use crate::sql::arguments::types_of;
use crate::sql::blocking;

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct JavaAggregate {
    pub(crate) site: Arc<CallSite>,
    signature: Signature,
    key: String,
    bound: PerTypes<Arc<Bound>>,
    /// The result's type for each way that it has been planned, since `default_value` is told only that.
    planned: PerTypes<DataType>,
}

#[derive(Debug)]
struct Bound {
    site: Arc<CallSite>,
    resolution: Resolution,
    function: AggregateFunction,
}

impl Bound {
    fn arguments(&self, values: &[ArrayRef]) -> crate::Result<Vec<Argument>> {
        self.resolution.arguments(&self.site, values.iter().cloned().map(Argument::column))
    }
}

impl JavaAggregate {
    /// `key` is the name under which it is registered.
    pub(crate) fn new(site: Arc<CallSite>, key: &str) -> Self {
        Self {
            signature: site.signature(),
            site,
            key: key.to_owned(),
            bound: PerTypes::default(),
            planned: PerTypes::default(),
        }
    }

    fn bind(&self, types: &[DataType]) -> Result<Arc<Bound>> {
        let bind = || {
            let resolution = self.site.resolve(types)?;
            let function = resolution.function.aggregate_of(&resolution.parameters)?;
            Ok(Arc::new(Bound { site: Arc::clone(&self.site), resolution, function }))
        };
        Ok(blocking(|| self.bound.get_or_make(types, bind))?)
    }

    fn states(&self, call: &AccumulatorArgs<'_>) -> Result<States> {
        let lacking = [
            // A session's own statements have dropped the repeated rows by now.
            (call.is_distinct, "DISTINCT beside other aggregates"),
            (!call.order_bys.is_empty(), "ORDER BY"),
            (call.exprs.is_empty(), "no argument"),
        ];
        if let Some((_, what)) = lacking.into_iter().find(|(asked, _)| *asked) {
            let message =
                format!("function {} cannot be called with {what}; prepare its rows in a subquery", self.site.name);
            return Err(Error::new(ErrorKind::Unsupported, message).into());
        }
        let bound = self.bind(&types_of(call.expr_fields))?;
        Ok(States { groups: blocking(|| bound.function.groups())?, bound, per_row: Mutex::default() })
    }
}

impl AggregateUDFImpl for JavaAggregate {
    fn name(&self) -> &str {
        &self.key
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn return_type(&self, types: &[DataType]) -> Result<DataType> {
        let result = match self.site.resolve(types)?.declared_result {
            Some(declared) => declared,
            None => self.bind(types)?.function.result_type().clone(),
        };
        Ok(self.planned.get_or_make(types, || Ok(result))?)
    }

    /// The result over no rows, which a correlated subquery needs for outer rows that match none.
    fn default_value(&self, result: &DataType) -> Result<ScalarValue> {
        let types = self.planned.all().into_iter().find(|(_, planned)| planned == result).map(|(types, _)| types);
        let bound =
            self.bind(&types.ok_or_else(|| Error::internal("an aggregate was never planned with this type"))?)?;
        ScalarValue::try_from_array(&blocking(|| bound.function.groups()?.emit_results(1))?, 0)
    }

    fn state_fields(&self, call: StateFieldsArgs<'_>) -> Result<Vec<FieldRef>> {
        Ok(vec![Arc::new(Field::new(format!("{}[state]", call.name), DataType::Binary, true))])
    }

    fn accumulator(&self, call: AccumulatorArgs<'_>) -> Result<Box<dyn Accumulator>> {
        Ok(Box::new(self.states(&call)?))
    }

    fn groups_accumulator_supported(&self, _: AccumulatorArgs<'_>) -> bool {
        true
    }

    fn create_groups_accumulator(&self, call: AccumulatorArgs<'_>) -> Result<Box<dyn GroupsAccumulator>> {
        Ok(Box::new(self.states(&call)?))
    }
}

#[derive(Debug)]
struct States {
    bound: Arc<Bound>,
    groups: Groups,
    /// Turns rows into states of their own, when DataFusion finds that grouping early does not pay.
    per_row: Mutex<Option<Groups>>,
}

impl States {
    fn emitted(&self, emit: EmitTo) -> usize {
        match emit {
            EmitTo::All => self.groups.count(),
            EmitTo::First(count) => count,
        }
    }
}

impl GroupsAccumulator for States {
    fn update_batch(
        &mut self,
        values: &[ArrayRef],
        groups: &[usize],
        filter: Option<&BooleanArray>,
        count: usize,
    ) -> Result<()> {
        let is_quick = self.groups.updates_quickly(groups.len(), count);
        let mut update = || self.groups.update_with(self.bound.arguments(values)?, groups, filter, count);
        Ok(if is_quick { update() } else { blocking(update) }?)
    }

    fn merge_batch(&mut self, states: &[ArrayRef], groups: &[usize], count: usize) -> Result<()> {
        Ok(blocking(|| self.groups.merge(&states[0], groups, count))?)
    }

    fn state(&mut self, emit: EmitTo) -> Result<Vec<ArrayRef>> {
        Ok(vec![blocking(|| self.groups.emit_states(self.emitted(emit)))?])
    }

    fn evaluate(&mut self, emit: EmitTo) -> Result<ArrayRef> {
        Ok(blocking(|| self.groups.emit_results(self.emitted(emit)))?)
    }

    fn convert_to_state(&self, values: &[ArrayRef], filter: Option<&BooleanArray>) -> Result<Vec<ArrayRef>> {
        let rows: Vec<usize> = (0..values[0].len()).collect();
        let states = blocking(|| {
            let mut per_row = self.per_row.lock();
            let groups = per_row.take().map_or_else(|| self.bound.function.groups(), Ok)?;
            let groups = per_row.insert(groups);
            groups.update_with(self.bound.arguments(values)?, &rows, filter, rows.len())?;
            groups.emit_states(rows.len())
        });
        Ok(vec![states?])
    }

    fn size(&self) -> usize {
        self.groups.memory_bytes()
    }
}

/// Without `GROUP BY` there is one group.
impl Accumulator for States {
    fn update_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        GroupsAccumulator::update_batch(self, values, &vec![0; values[0].len()], None, 1)
    }

    fn merge_batch(&mut self, states: &[ArrayRef]) -> Result<()> {
        GroupsAccumulator::merge_batch(self, states, &vec![0; states[0].len()], 1)
    }

    fn state(&mut self) -> Result<Vec<ScalarValue>> {
        Ok(vec![ScalarValue::try_from_array(&GroupsAccumulator::state(self, EmitTo::First(1))?[0], 0)?])
    }

    /// Emitting takes the state out, so it is merged back for a window that reads it again.
    fn evaluate(&mut self) -> Result<ScalarValue> {
        let state = GroupsAccumulator::state(self, EmitTo::First(1))?;
        Accumulator::merge_batch(self, &state)?;
        let result = GroupsAccumulator::evaluate(self, EmitTo::First(1))?;
        Accumulator::merge_batch(self, &state)?;
        ScalarValue::try_from_array(&result, 0)
    }

    fn size(&self) -> usize {
        self.groups.memory_bytes()
    }
}

/// As an aggregate over a window, DataFusion would need it to retract rows, which no Java contract can.
impl WindowUDFImpl for JavaAggregate {
    fn name(&self) -> &str {
        &self.key
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn field(&self, call: WindowUDFFieldArgs<'_>) -> Result<FieldRef> {
        Ok(Arc::new(Field::new(call.name(), self.return_type(&types_of(call.input_fields()))?, true)))
    }

    fn partition_evaluator(&self, call: PartitionEvaluatorArgs<'_>) -> Result<Box<dyn PartitionEvaluator>> {
        Ok(Box::new(Frames { bound: self.bind(&types_of(call.input_fields()))?, window: None, latest: None }))
    }
}

/// The frames of one partition.
#[derive(Debug)]
struct Frames {
    bound: Arc<Bound>,
    window: Option<Window>,
    /// Peers share a frame, and without `ORDER BY` all rows do.
    latest: Option<(Range<usize>, ScalarValue)>,
}

impl PartitionEvaluator for Frames {
    fn uses_window_frame(&self) -> bool {
        true
    }

    /// `values` has the whole partition: the arguments, then the columns that it is ordered by.
    fn evaluate(&mut self, values: &[ArrayRef], frame: &Range<usize>) -> Result<ScalarValue> {
        if let Some((_, value)) = self.latest.as_ref().filter(|(latest, _)| latest == frame) {
            return Ok(value.clone());
        }
        let open = |bound: &Bound| {
            let rows = values.first().map_or(frame.end, |column| column.len());
            bound.function.window_of(&bound.arguments(values)?, rows)
        };
        let value = blocking(|| {
            let window = self.window.take().map_or_else(|| open(&self.bound), Ok)?;
            self.window.insert(window).frame(frame.start.min(frame.end)..frame.end)
        });
        Ok(self.latest.insert((frame.clone(), ScalarValue::try_from_array(&value?, 0)?)).1.clone())
    }
}
