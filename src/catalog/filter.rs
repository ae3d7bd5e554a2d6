//! Conditions that a scan can hand to its plugin.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray};
use arrow::compute::cast;
use arrow::datatypes::{DataType, Field, Float64Type};

use crate::exchange::{Argument, convert};
use crate::jvm::Encoder;

/// Deeper filters, and those with more values, are left to the engine.
const MAX_DEPTH: usize = 64;
const MAX_VALUES: usize = 10_000;

/// How a column compares with a value. Strings compare by their bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Comparison {
    /// `=`
    Equal,
    /// `<>`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
}

/// A condition on a row, in SQL's three-valued logic. Columns are named as in the table's schema.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Filter {
    /// A column, compared with the one value of an array.
    Compare(String, Comparison, ArrayRef),
    /// A column equals one of an array's values.
    In(String, ArrayRef),
    /// A column is null.
    IsNull(String),
    /// A string column starts with plain text.
    StartsWith(String, String),
    /// The condition is false.
    Not(Box<Filter>),
    /// All of the conditions hold.
    And(Vec<Filter>),
    /// One of the conditions holds.
    Or(Vec<Filter>),
}

/// What a plan does with a filter. The engine must apply any that is not exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FilterSupport {
    /// The scan gives just the rows that match.
    Exact,
    /// The scan gives every row that matches, and perhaps others.
    Inexact,
    /// The scan ignores the filter.
    Unhandled,
}

/// Writes filters as `Decoder.filter` reads them. Their values cross apart, as a batch of one row.
pub(super) struct FilterEncoder<'a> {
    /// The source's column for a name, when the plugin sees the same values in it as the engine does.
    column: &'a dyn Fn(&str) -> Option<&'a Field>,
    pub(super) encoded: Encoder,
    pub(super) literals: Vec<Argument>,
}

impl<'a> FilterEncoder<'a> {
    pub(super) fn new(column: &'a dyn Fn(&str) -> Option<&'a Field>) -> Self {
        Self { column, encoded: Encoder::default(), literals: Vec::new() }
    }

    /// Adds the filter, unless the SPI cannot state it exactly.
    pub(super) fn offer(&mut self, filter: &Filter) -> bool {
        let (mut encoded, literals_before) = (Encoder::default(), self.literals.len());
        let offered = self.encode(filter, &mut encoded, 0).is_some();
        if offered {
            self.encoded.append(&encoded);
        } else {
            self.literals.truncate(literals_before);
        }
        offered
    }

    fn encode(&mut self, filter: &Filter, out: &mut Encoder, depth: usize) -> Option<()> {
        let operands = match filter {
            Filter::Compare(name, comparison, value) => {
                let column = (self.column)(name).filter(|_| value.len() == 1)?;
                out.int(0).text(column.name()).int(*comparison as i32).count(self.add_literals(column, value)?);
                &[][..]
            }
            Filter::In(name, values) => {
                let column = (self.column)(name).filter(|_| !values.is_empty())?;
                out.int(1).text(column.name()).count(self.add_literals(column, values)?).count(values.len());
                &[]
            }
            Filter::IsNull(name) => {
                out.int(2).text((self.column)(name)?.name());
                &[]
            }
            Filter::StartsWith(name, prefix) => {
                let column = (self.column)(name).filter(|column| *column.data_type() == DataType::Utf8)?;
                out.int(3).text(column.name()).text(prefix);
                &[]
            }
            Filter::Not(operand) => {
                out.int(4);
                std::slice::from_ref(&**operand)
            }
            Filter::And(operands) | Filter::Or(operands) => {
                out.int(if matches!(filter, Filter::And(_)) { 5 } else { 6 }).count(operands.len());
                Some(&operands[..]).filter(|operands| !operands.is_empty())?
            }
        };
        (depth < MAX_DEPTH).then_some(())?;
        operands.iter().try_for_each(|operand| self.encode(operand, out, depth + 1))
    }

    /// The position of the first.
    fn add_literals(&mut self, column: &Field, values: &ArrayRef) -> Option<usize> {
        let first = self.literals.len();
        let values = convert(values, column.data_type()).ok()?;
        let usable =
            values.logical_null_count() == 0 && !values.data_type().is_nested() && !has_unportable_float(&values);
        (usable && first + values.len() <= MAX_VALUES).then_some(())?;
        self.literals.extend((0..values.len()).map(|row| Argument::constant(values.slice(row, 1))));
        Some(first)
    }
}

/// Engines and sources disagree on NaN and on the sign of zero.
fn has_unportable_float(values: &Arc<dyn Array>) -> bool {
    values.data_type().is_floating()
        && cast(values, &DataType::Float64).map_or(true, |doubles| {
            doubles.as_primitive::<Float64Type>().values().iter().any(|value| value.is_nan() || *value == 0.0)
        })
}
