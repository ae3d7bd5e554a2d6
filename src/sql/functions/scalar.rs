//! A Java scalar function as a DataFusion one.

use std::sync::Arc;

use arrow::datatypes::{DataType, Field, FieldRef};
use datafusion::error::Result;
use datafusion::logical_expr::{ColumnarValue, Expr, ReturnFieldArgs, ScalarFunctionArgs, ScalarUDFImpl, Signature};

use super::{CallSite, PerTypes, Resolution};
use crate::exchange::Argument;
use crate::function::ScalarFunction;
use crate::sql::arguments::types_of;
use crate::sql::blocking;

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct JavaScalar {
    pub(crate) site: Arc<CallSite>,
    signature: Signature,
    key: String,
    bound: PerTypes<Arc<(Resolution, ScalarFunction)>>,
}

impl JavaScalar {
    /// `key` is the name under which it is registered.
    pub(crate) fn new(site: Arc<CallSite>, key: &str) -> Self {
        Self { signature: site.signature(), site, key: key.to_owned(), bound: PerTypes::default() }
    }

    /// Blocks.
    fn bind(&self, types: &[DataType]) -> crate::Result<Arc<(Resolution, ScalarFunction)>> {
        self.bound.get_or_make(types, || {
            let resolution = self.site.resolve(types)?;
            let function = resolution.function.scalar_of(&resolution.parameters)?;
            Ok(Arc::new((resolution, function)))
        })
    }
}

impl ScalarUDFImpl for JavaScalar {
    fn name(&self) -> &str {
        &self.key
    }

    fn schema_name(&self, arguments: &[Expr]) -> Result<String> {
        Ok(self.site.column_name(&self.key, arguments))
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn return_type(&self, types: &[DataType]) -> Result<DataType> {
        // A declared type needs no JVM, so EXPLAIN starts none.
        match self.site.resolve(types)?.declared_result {
            Some(declared) => Ok(declared),
            None => Ok(blocking(|| self.bind(types))?.1.result_type().clone()),
        }
    }

    fn return_field_from_args(&self, arguments: ReturnFieldArgs<'_>) -> Result<FieldRef> {
        let types = types_of(arguments.arg_fields);
        Ok(Arc::new(Field::new(self.name(), self.return_type(&types)?, self.site.resolve(&types)?.nullable)))
    }

    fn invoke_with_args(&self, call: ScalarFunctionArgs) -> Result<ColumnarValue> {
        let types = types_of(&call.arg_fields);
        let values = call.args.into_iter().map(|value| match value {
            ColumnarValue::Array(array) => Ok(Argument::column(array)),
            ColumnarValue::Scalar(scalar) => scalar.to_array().map(Argument::constant),
        });
        let values = values.collect::<Result<Vec<_>>>()?;
        let bound = self.bound.peek(&types).map_or_else(|| blocking(|| self.bind(&types)), Ok)?;
        let (resolution, function) = &*bound;
        let (arguments, rows) = (resolution.arguments(&self.site, values)?, call.number_rows);
        // Handing the worker's tasks to another thread takes longer than a quick function does for a whole batch.
        let result = function
            .evaluate_if_quick(&arguments, rows)
            .unwrap_or_else(|| blocking(|| function.evaluate(&arguments, rows)));
        Ok(ColumnarValue::Array(result?))
    }
}
