//! One value a group, or a window frame.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use arrow::array::{ArrayRef, BooleanArray, Int32Array, RecordBatch, new_empty_array};
use arrow::datatypes::{DataType, Field, Fields};

use super::Binding;
use super::instances::{IdleInstances, Instance};
use crate::call::{Decoder, Encoder, Operation};
use crate::error::{Error, Result};
use crate::exchange::{Argument, InputBatch, OutputBatch};

/// An aggregate function whose types are settled.
#[derive(Clone)]
pub struct AggregateFunction(Arc<Shared>);

struct Shared {
    /// A query has many small window partitions, which take turns with a few instances.
    idle_windows: IdleInstances,
    binding: Binding,
}

impl AggregateFunction {
    pub(super) fn new(binding: Binding) -> Self {
        Self(Arc::new(Shared { idle_windows: IdleInstances::default(), binding }))
    }

    /// The type of the results. States are of type `Binary`.
    pub fn result_type(&self) -> &DataType {
        self.0.binding.result_type()
    }

    /// A new instance, with no groups yet. Blocks, as all of its methods do.
    pub fn groups(&self) -> Result<Groups> {
        let instance = Instance::new(&self.0.binding, Operation::NewAggregate)?;
        Ok(Groups { function: self.clone(), instance, count: 0, memory_bytes: 0 })
    }

    /// Hands Java a window's partition, with the batch's columns as the arguments. Blocks.
    pub fn window(&self, partition: &RecordBatch) -> Result<Window> {
        self.window_of(&Argument::columns(partition), partition.num_rows())
    }

    pub(crate) fn window_of(&self, arguments: &[Argument], rows: usize) -> Result<Window> {
        let Shared { idle_windows, binding } = &*self.0;
        let instance = idle_windows.take().map_or_else(|| Instance::new(binding, Operation::NewAggregate), Ok)?;
        let input = InputBatch::new(arguments, &binding.parameters, rows).map_err(|error| binding.fail(error))?;
        instance.handle.call(Operation::OpenPartition, binding.query()).input(&input).run()?;
        instance.handle.count(rows, input.bytes(), binding.query());
        Ok(Window { function: self.clone(), instance: Some(instance), rows })
    }

    /// Gives the values, and the bytes that the states then hold.
    fn emit(
        &self,
        instance: &mut Instance,
        operation: Operation,
        rows: usize,
        more: &Encoder,
    ) -> Result<(ArrayRef, usize)> {
        let binding = &self.0.binding;
        let states = matches!(operation, Operation::EmitStates);
        let fields: Fields =
            if states { vec![Field::new("state", DataType::Binary, false)].into() } else { binding.result.clone() };
        let mut emit = || {
            let mut request = Encoder::default();
            request.count(rows).append(more);
            // The engine has already budgeted for the states, and emits them just when its pool is full.
            let loan = instance.handle.loan(None);
            let mut output = OutputBatch::new(&fields, (rows, u64::MAX), &Default::default(), loan)?;
            let reply = instance.handle.call(operation, binding.query()).request(request).fill(&mut output)?;
            let values = output.finish(&mut instance.hints)?.1.swap_remove(0);
            binding.require_nullability(&values)?;
            Ok((values, note_reply(instance, reply.data)?))
        };
        emit().map_err(|error| binding.fail(error))
    }
}

/// Reads what Java says after each call, and gives the bytes that the states hold.
fn note_reply(instance: &mut Instance, mut reply: Decoder) -> Result<usize> {
    let held = reply.number()?.max(0) as usize;
    instance.quick_rows = reply.number()?.max(0) as usize;
    Ok(held)
}

/// The states of groups that are numbered from 0. Each method crosses into Java once.
///
/// ```no_run
/// # fn example(sunda: &sunda::Sunda, batch: &sunda::arrow::array::RecordBatch) -> Result<(), Box<dyn std::error::Error>> {
/// let sum = sunda.function("udfs.jar", "com.acme.Sum").aggregate(&[sunda::arrow::datatypes::DataType::Int64])?;
/// let (mut part, mut whole) = (sum.groups()?, sum.groups()?);
/// part.update(batch, &[0, 1, 0], 2)?; // The batch's three rows go to two groups.
/// whole.merge(&part.emit_states(2)?, &[0, 1], 2)?;
/// let totals = whole.emit_results(2)?;
/// # Ok(())
/// # }
/// ```
pub struct Groups {
    function: AggregateFunction,
    instance: Instance,
    count: usize,
    memory_bytes: usize,
}

impl Groups {
    /// Adds each row to its group, of which there are now `group_count`.
    ///
    /// # Errors
    ///
    /// The kind is [`InvalidInput`](crate::ErrorKind::InvalidInput) unless each row has a group below `group_count`.
    pub fn update(&mut self, arguments: &RecordBatch, groups: &[usize], group_count: usize) -> Result<()> {
        self.update_with(Argument::columns(arguments), groups, None, group_count)
    }

    /// Tells whether such an update is sure not to keep this thread waiting.
    #[cfg(feature = "sql")]
    pub(crate) fn updates_quickly(&self, rows: usize, group_count: usize) -> bool {
        rows < self.instance.quick_rows && group_count <= self.count
    }

    /// Only the rows for which `filter` is true count.
    pub(crate) fn update_with(
        &mut self,
        arguments: Vec<Argument>,
        groups: &[usize],
        filter: Option<&BooleanArray>,
        group_count: usize,
    ) -> Result<()> {
        let types = self.function.0.binding.parameters.clone();
        self.add(Operation::UpdateGroups, (arguments, types), groups, filter, group_count)
    }

    /// Merges each state that [`emit_states`](Self::emit_states) gave into its group. A null is passed over.
    pub fn merge(&mut self, states: &ArrayRef, groups: &[usize], group_count: usize) -> Result<()> {
        let present = states.nulls().map(|nulls| BooleanArray::new(nulls.inner().clone(), None));
        let input = (vec![Argument::column(Arc::clone(states))], vec![DataType::Binary]);
        self.add(Operation::MergeGroups, input, groups, present.as_ref(), group_count)
    }

    fn add(
        &mut self,
        operation: Operation,
        (mut arguments, mut types): (Vec<Argument>, Vec<DataType>),
        groups: &[usize],
        filter: Option<&BooleanArray>,
        group_count: usize,
    ) -> Result<()> {
        let binding = &self.function.0.binding;
        let group_count = group_count.max(self.count);
        // The top bit of `beyond` is set by any number past the last group. Unlike a comparison, this vectorises.
        let (last, mut beyond) = (group_count.wrapping_sub(1), 0);
        let number_of = |group: &usize| {
            beyond |= group | last.wrapping_sub(*group);
            *group as i32
        };
        let mut numbers: Vec<i32> = groups.iter().map(number_of).collect();
        if group_count > i32::MAX as usize || beyond > isize::MAX as usize {
            return Err(
                binding.fail(Error::invalid("a group's number must be below the group count, and that below 2^31"))
            );
        }
        for (number, _) in numbers.iter_mut().zip(filter.into_iter().flatten()).filter(|(_, kept)| *kept != Some(true))
        {
            *number = -1;
        }
        arguments.push(Argument::column(Arc::new(Int32Array::from(numbers))));
        types.push(DataType::Int32);
        let input = InputBatch::new(&arguments, &types, groups.len()).map_err(|error| binding.fail(error))?;
        let mut request = Encoder::default();
        request.count(group_count);
        let reply = self.instance.handle.call(operation, binding.query()).request(request).input(&input).run()?;
        let held = note_reply(&mut self.instance, reply.data)?;
        self.instance.handle.count(groups.len(), input.bytes(), binding.query());
        (self.count, self.memory_bytes) = (group_count, held);
        Ok(())
    }

    /// Takes the first `count` groups out as their serialised states, and renumbers the rest from 0.
    pub fn emit_states(&mut self, count: usize) -> Result<ArrayRef> {
        self.emit(Operation::EmitStates, count)
    }

    /// Takes the first `count` groups out as their results, and renumbers the rest from 0. A group that has seen no row
    /// gives the result of a fresh state.
    pub fn emit_results(&mut self, count: usize) -> Result<ArrayRef> {
        self.emit(Operation::EmitResults, count)
    }

    fn emit(&mut self, operation: Operation, count: usize) -> Result<ArrayRef> {
        if count > self.count {
            self.merge(&new_empty_array(&DataType::Binary), &[], count)?;
        }
        let values;
        (values, self.memory_bytes) = self.function.emit(&mut self.instance, operation, count, &Encoder::default())?;
        self.count -= count;
        Ok(values)
    }

    /// The number of groups.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The plugin's estimate of the Java heap that the states hold.
    pub fn memory_bytes(&self) -> usize {
        self.memory_bytes
    }
}

/// A window's partition that Java holds.
///
/// ```no_run
/// # fn example(sunda: &sunda::Sunda, batch: &sunda::arrow::array::RecordBatch) -> Result<(), Box<dyn std::error::Error>> {
/// let sum = sunda.function("udfs.jar", "com.acme.Sum").aggregate(&[sunda::arrow::datatypes::DataType::Int64])?;
/// let mut window = sum.window(batch)?;
/// for row in 0..batch.num_rows() {
///     let running_total = window.frame(0..row + 1)?;
/// }
/// # Ok(())
/// # }
/// ```
pub struct Window {
    function: AggregateFunction,
    /// Gone after a failure, which may have left it half way through a frame.
    instance: Option<Instance>,
    rows: usize,
}

impl Window {
    /// The result over some of the partition's rows, as an array of one value. Blocks.
    pub fn frame(&mut self, rows: Range<usize>) -> Result<ArrayRef> {
        if rows.start > rows.end || rows.end > self.rows {
            return Err(Error::invalid(format!("the frame {rows:?} is not within a partition of {} rows", self.rows)));
        }
        let mut instance =
            self.instance.take().ok_or_else(|| Error::invalid("this window has failed; open another"))?;
        let mut bounds = Encoder::default();
        bounds.count(rows.start).count(rows.end);
        let (value, _) = self.function.emit(&mut instance, Operation::EvaluateFrame, 1, &bounds)?;
        self.instance = Some(instance);
        Ok(value)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if let Some(instance) = self.instance.take() {
            self.function.0.idle_windows.put(instance);
        }
    }
}

impl fmt::Debug for AggregateFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AggregateFunction").field("result", self.result_type()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Groups {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Groups").field("count", &self.count).finish_non_exhaustive()
    }
}

impl fmt::Debug for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Window").field("rows", &self.rows).finish_non_exhaustive()
    }
}
