//! One value a row.

use std::fmt;
use std::sync::Arc;

use arrow::array::{Array, ArrayRef, Datum, RecordBatch, new_empty_array};
use arrow::datatypes::DataType;

use super::Binding;
use super::instances::{IdleInstances, Instance};
use crate::call::Operation;
use crate::error::Result;
use crate::exchange::{Argument, InputBatch, OutputBatch, SizeHints};
use crate::plugin::Handle;

/// A scalar function whose types are settled. Clones share its Java instances.
///
/// Any number of threads may call it. Calls that overlap get different instances of the user's class.
#[derive(Clone)]
pub struct ScalarFunction(Arc<Shared>);

struct Shared {
    idle: IdleInstances,
    binding: Binding,
}

impl ScalarFunction {
    pub(super) fn new(binding: Binding) -> Self {
        Self(Arc::new(Shared { idle: IdleInstances::default(), binding }))
    }

    /// The type of the results.
    pub fn result_type(&self) -> &DataType {
        self.0.binding.result_type()
    }

    /// Evaluates every row, with the batch's columns as the arguments. Runs Java on this thread.
    ///
    /// # Errors
    ///
    /// The kind is [`InvalidValue`](crate::ErrorKind::InvalidValue) for an argument or a result that has no exact form in its
    /// type. What the class throws is in [`Error::java_exception`](crate::Error::java_exception).
    pub fn call(&self, arguments: &RecordBatch) -> Result<ArrayRef> {
        self.evaluate(&Argument::columns(arguments), arguments.num_rows())
    }

    /// As [`call`](Self::call), where a [`Scalar`](arrow::array::Scalar) stands for every row without being repeated.
    pub fn call_with(&self, arguments: &[&dyn Datum], rows: usize) -> Result<ArrayRef> {
        let argument =
            |(array, constant): (&dyn Array, bool)| Argument { array: array.slice(0, array.len()), constant };
        self.evaluate(&arguments.iter().map(|datum| argument(datum.get())).collect::<Vec<_>>(), rows)
    }

    /// As [`call`](Self::call), on Sunda's own threads. Works under any async runtime.
    pub fn call_async(&self, arguments: &RecordBatch) -> impl Future<Output = Result<ArrayRef>> + Send + use<> {
        let (function, arguments) = (self.clone(), arguments.clone());
        self.0.binding.context.pool.run(move || function.call(&arguments))
    }

    pub(crate) fn evaluate(&self, arguments: &[Argument], rows: usize) -> Result<ArrayRef> {
        let Shared { idle, binding } = &*self.0;
        let evaluated = match rows {
            0 => InputBatch::new(arguments, &binding.parameters, 0).map(|_| new_empty_array(binding.result_type())),
            _ => idle
                .take()
                .map_or_else(|| Instance::new(binding, Operation::NewScalar), Ok)
                .and_then(|instance| self.evaluate_on(instance, arguments, rows)),
        };
        evaluated.map_err(|error| binding.fail(error))
    }

    /// Gives `None`, and does nothing, unless the call is sure not to keep this thread waiting.
    #[cfg(feature = "sql")]
    pub(crate) fn evaluate_if_quick(&self, arguments: &[Argument], rows: usize) -> Option<Result<ArrayRef>> {
        let instance = (rows > 0).then(|| self.0.idle.take_if_quick(rows))??;
        Some(self.evaluate_on(instance, arguments, rows).map_err(|error| self.0.binding.fail(error)))
    }

    fn evaluate_on(&self, instance: Instance, arguments: &[Argument], rows: usize) -> Result<ArrayRef> {
        let Shared { idle, binding } = &*self.0;
        idle.use_and_keep(instance, |Instance { handle, hints, distinct, .. }| {
            let mut call = |arguments: &[Argument], rows| evaluate(binding, handle, hints, arguments, rows);
            if rows > 1 && binding.skips_repeats {
                distinct.evaluate(arguments, rows, handle.loan(binding.query()), call)
            } else {
                call(arguments, rows)
            }
        })
    }
}

fn evaluate(
    binding: &Binding,
    handle: &Arc<Handle>,
    hints: &mut SizeHints,
    arguments: &[Argument],
    rows: usize,
) -> Result<ArrayRef> {
    let (query, input) = (binding.query(), InputBatch::new(arguments, &binding.parameters, rows)?);
    let mut loan = handle.loan(query);
    loan.show(input.bytes());
    let mut output = OutputBatch::new(&binding.result, (rows, u64::MAX), hints, loan)?;
    let mut reply = handle.call(Operation::Evaluate, query).input(&input).fill(&mut output)?;
    if binding.catches {
        handle.count_caught(reply.data.count()?, query);
    }
    let result = output.finish(hints)?.1.swap_remove(0);
    binding.require_nullability(&result)?;
    handle.count(rows, input.bytes() + result.get_buffer_memory_size(), query);
    Ok(result)
}

impl fmt::Debug for ScalarFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let binding = &self.0.binding;
        f.debug_struct("ScalarFunction")
            .field("parameters", &binding.parameters)
            .field("result", self.result_type())
            .finish()
    }
}
