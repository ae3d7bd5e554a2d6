//! Any number of rows for each row.

use std::fmt;
use std::sync::Arc;

use arrow::array::{AsArray, RecordBatch};
use arrow::datatypes::{DataType, Field, Int32Type, Schema, SchemaRef};

use super::Binding;
use super::instances::Instance;
use crate::call::{Encoder, Operation};
use crate::error::{Error, Result};
use crate::exchange::{Argument, InputBatch, OutputBatch};

/// A table function whose types are settled.
#[derive(Clone)]
pub struct TableFunction {
    binding: Arc<Binding>,
    schema: SchemaRef,
}

impl TableFunction {
    pub(super) fn new(binding: Binding) -> Result<Self> {
        let DataType::Struct(columns) = binding.result_type() else {
            return Err(
                binding.fail(Error::invalid("a table function's result must be declared as a struct of its columns"))
            );
        };
        let fields = [&[Arc::new(Field::new("input_row", DataType::Int32, false))], &columns[..]].concat();
        Ok(Self { schema: Arc::new(Schema::new(fields)), binding: Arc::new(binding) })
    }

    /// `input_row`, then the function's own columns. That is the position of the row that a result came from, or -1 for
    /// what the function emits after its last input.
    pub fn schema(&self) -> SchemaRef {
        Arc::clone(&self.schema)
    }

    /// A new instance, which takes one batch after another. Blocks.
    pub fn start(&self) -> Result<Expansion> {
        let instance = Instance::new(&self.binding, Operation::NewTable)?;
        Ok(Expansion { function: self.clone(), instance, pending: Pending::Nothing, row: 0 })
    }
}

/// An instance of a table function: [`push`](Self::push) a batch, read [`next_batch`](Self::next_batch) until it gives
/// none, and repeat; then do the same after [`finish`](Self::finish).
///
/// ```no_run
/// # fn example(sunda: &sunda::Sunda, batch: &sunda::arrow::array::RecordBatch) -> Result<(), Box<dyn std::error::Error>> {
/// let words = sunda.function("udfs.jar", "com.acme.Words").table(&[sunda::arrow::datatypes::DataType::Utf8])?;
/// let mut expansion = words.start()?;
/// expansion.push(batch)?;
/// while let Some(rows) = expansion.next_batch()? {
///     println!("{rows:?}");
/// }
/// expansion.finish()?;
/// while let Some(rows) = expansion.next_batch()? {
///     println!("{rows:?}");
/// }
/// # Ok(())
/// # }
/// ```
pub struct Expansion {
    function: TableFunction,
    instance: Instance,
    pending: Pending,
    /// The input row of the latest result.
    row: i32,
}

enum Pending {
    Nothing,
    Input(InputBatch, usize),
    Closing,
}

impl Expansion {
    /// Gives it rows, with the batch's columns as the arguments.
    pub fn push(&mut self, arguments: &RecordBatch) -> Result<()> {
        self.push_with(&Argument::columns(arguments), arguments.num_rows())
    }

    pub(crate) fn push_with(&mut self, arguments: &[Argument], rows: usize) -> Result<()> {
        let binding = &self.function.binding;
        let input = InputBatch::new(arguments, &binding.parameters, rows).map_err(|error| binding.fail(error))?;
        self.begin(Pending::Input(input, rows))
    }

    /// Says that no more rows will come.
    pub fn finish(&mut self) -> Result<()> {
        self.begin(Pending::Closing)
    }

    fn begin(&mut self, work: Pending) -> Result<()> {
        if !matches!(self.pending, Pending::Nothing) {
            return Err(Error::invalid("a table function has unread rows; read next_batch to its end first"));
        }
        (self.pending, self.row) = (work, 0);
        Ok(())
    }

    /// More results, in a batch that is bounded as a scanner's is. Blocks.
    pub fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        while !matches!(self.pending, Pending::Nothing) {
            let batch = self.call().map_err(|error| self.function.binding.fail(error))?;
            if batch.num_rows() > 0 {
                return Ok(Some(batch));
            }
        }
        Ok(None)
    }

    fn call(&mut self) -> Result<RecordBatch> {
        let TableFunction { binding, schema } = &self.function;
        let (Instance { handle, hints, .. }, config) = (&mut self.instance, binding.context.config());
        let loan = handle.loan(binding.query());
        let mut output = OutputBatch::new(schema.fields(), (config.batch_rows, config.batch_bytes), hints, loan)?;
        let mut request = Encoder::default();
        request.flag(matches!(self.pending, Pending::Input(..)));
        let call = handle.call(Operation::Expand, binding.query()).request(request);
        let (call, allowed) = match &self.pending {
            Pending::Input(input, rows) => (call.input(input), self.row..*rows as i32),
            _ => (call, -1..0),
        };
        let done = call.fill(&mut output)?.data.flag()?;
        let batch = RecordBatch::try_new(Arc::clone(schema), output.finish(hints)?.1).map_err(Error::internal)?;
        let rows = batch.column(0).as_primitive::<Int32Type>().values();
        if !rows.is_sorted() || !rows.first().into_iter().chain(rows.last()).all(|row| allowed.contains(row)) {
            return Err(Error::internal("the plugin gave input rows that are out of order or out of range"));
        }
        self.row = rows.last().copied().unwrap_or(self.row);
        handle.count(batch.num_rows(), batch.get_array_memory_size(), binding.query());
        if done {
            self.pending = Pending::Nothing;
        }
        Ok(batch)
    }
}

impl fmt::Debug for TableFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableFunction").field("schema", &self.schema).finish_non_exhaustive()
    }
}

impl fmt::Debug for Expansion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Expansion").field(&self.function).finish()
    }
}
