//! Settles a function's types with its plugin.

use std::sync::Arc;

use arrow::array::{ArrayRef, Datum};
use arrow::datatypes::{DataType, Field, Fields};

use crate::call::{Encoder, Operation};
use crate::error::{Error, ErrorKind, Result};
use crate::exchange::{Argument, InputBatch, canonical, decode_type, encode_type, encode_types};
use crate::plugin::{Context, Handle, Properties};
use crate::query::Query;

/// With this setting, a row on which a scalar function throws an exception gives null. `FunctionCalls.java` reads it.
pub(crate) const TRY: &str = "sunda.try";

/// What is known of an argument before any row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Parameter {
    Varying(DataType),
    /// An array of one value.
    Constant(ArrayRef),
}

impl Parameter {
    pub(super) fn like(examples: &[&dyn Datum]) -> Vec<Self> {
        let like = |example: &&dyn Datum| match example.get() {
            (array, true) => Self::Constant(array.slice(0, array.len())),
            (array, false) => Self::Varying(array.data_type().clone()),
        };
        examples.iter().map(like).collect()
    }

    pub(super) fn varying(types: &[DataType]) -> Vec<Self> {
        types.iter().cloned().map(Self::Varying).collect()
    }

    pub(crate) fn data_type(&self) -> &DataType {
        match self {
            Self::Varying(data_type) => data_type,
            Self::Constant(value) => value.data_type(),
        }
    }
}

/// A function whose types are settled.
pub(crate) struct Binding {
    pub(super) handle: Arc<Handle>,
    pub(super) context: Context,
    /// The types in which Java takes the arguments.
    pub(super) parameters: Vec<DataType>,
    /// One field, in the shape that an output batch takes.
    pub(super) result: Fields,
    pub(super) nullable: bool,
    /// Java then replies to each evaluation with the number of rows that it made null.
    pub(super) catches: bool,
    pub(super) skips_repeats: bool,
    #[cfg_attr(not(feature = "sql"), expect(dead_code))]
    pub(super) result_properties: Properties,
}

impl Binding {
    pub(super) fn new(
        code: &Arc<Handle>,
        context: Context,
        (parameters, result, settings): (&[Parameter], Option<&DataType>, &Properties),
        (nullable, immutable): (bool, bool),
    ) -> Result<Self> {
        let query = context.query.as_ref();
        let bind = || {
            let (mut request, literals) = describe_call(parameters, result)?;
            request.properties(settings);
            let mut reply = code.call(Operation::BindFunction, query).request(request).input(&literals).run()?;
            Ok((
                reply.handle()?,
                reply.data.list(decode_type)?,
                decode_type(&mut reply.data)?,
                reply.data.properties()?,
            ))
        };
        let (handle, parameters, result, result_properties) = bind().map_err(|error| code.fail(error, query))?;
        let result = vec![Field::new("result", result, true)].into();
        let catches = settings.iter().any(|(key, _)| key == TRY);
        // Java counts the rows that it makes null, so it must see them all.
        let (nullable, skips_repeats) = (nullable || catches, immutable && !catches);
        Ok(Self { handle, parameters, result, nullable, catches, skips_repeats, context, result_properties })
    }

    pub(super) fn query(&self) -> Option<&Query> {
        self.context.query.as_ref()
    }

    pub(super) fn fail(&self, error: Error) -> Error {
        self.handle.fail(error, self.query())
    }

    pub(super) fn require_nullability(&self, results: &ArrayRef) -> Result<()> {
        if !self.nullable && results.logical_null_count() > 0 {
            let message = "it returned NULL, but is declared never to; return a value, or set always_nullable to true";
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        Ok(())
    }

    pub(super) fn result_type(&self) -> &DataType {
        self.result[0].data_type()
    }
}

fn describe_call(parameters: &[Parameter], result: Option<&DataType>) -> Result<(Encoder, InputBatch)> {
    let constant = |parameter: &Parameter| match parameter {
        Parameter::Constant(value) => Some(Argument::constant(Arc::clone(value))),
        Parameter::Varying(_) => None,
    };
    let literals: Vec<Argument> = parameters.iter().filter_map(constant).collect();
    let literal_types = literals.iter().map(|it| canonical(it.array.data_type())).collect::<Result<Vec<_>>>()?;
    let mut request = Encoder::default();
    encode_types(&mut request, &literal_types)?;
    encode_types(&mut request, &parameters.iter().map(|it| it.data_type().clone()).collect::<Vec<_>>())?;
    for parameter in parameters {
        request.flag(matches!(parameter, Parameter::Constant(_)));
    }
    request.flag(result.is_some());
    result.map(|result| encode_type(&mut request, result)).transpose()?;
    Ok((request, InputBatch::new(&literals, &literal_types, 1)?))
}
