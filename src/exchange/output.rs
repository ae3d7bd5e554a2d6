//! Lends memory for Java to fill, and validates what comes back.

use arrow::array::{ArrayData, ArrayRef, AsArray, make_array};
use arrow::buffer::Buffer;
use arrow::compute::{max, min};
use arrow::datatypes::{self as types, DataType, Fields, TimeUnit};
use arrow::error::ArrowError;

use super::layout::{
    DATA, DATA_CAPACITY, HEADER_WORDS, LENGTH, MAX_BYTES, MAX_ROWS, NODE_WORDS, ROW_CAPACITY, ROWS, VALIDITY, VALUES,
    child_types,
};
use super::memory::{Block, Loan};
use crate::call::Output;
use crate::error::{Error, ErrorKind, Result};

/// Whole validity words that still fit a Java `int`.
const MAX_ROW_CAPACITY: usize = i32::MAX as usize / 64 * 64;
const FIRST_ROWS: usize = 256;

/// The rows and the data bytes of each node of the last batch. Starting the next at that size saves growing it.
#[derive(Default)]
pub(crate) struct SizeHints(Vec<(usize, usize)>);

/// A descriptor, and the memory that it points to.
pub(crate) struct OutputBatch<'a> {
    fields: &'a Fields,
    words: Vec<i64>,
    nodes: Vec<Node<'a>>,
    loan: Loan<'a>,
    refusal: Option<Error>,
}

/// The capacities are kept here as well, since Java can write the descriptor's.
struct Node<'a> {
    data_type: &'a DataType,
    rows: usize,
    validity: Block,
    values: Block,
    data: Block,
}

impl<'a> OutputBatch<'a> {
    /// The fields have canonical types. Java stops at `max_rows`, or with the row that reaches `max_bytes`.
    pub(crate) fn new(
        fields: &'a Fields,
        (max_rows, max_bytes): (usize, u64),
        hints: &SizeHints,
        loan: Loan<'a>,
    ) -> Result<Self> {
        let mut nodes = Vec::new();
        fields.iter().for_each(|field| add_nodes(field.data_type(), &mut nodes));
        let mut words = vec![0; HEADER_WORDS + nodes.len() * NODE_WORDS];
        words[MAX_ROWS] = max_rows as i64;
        words[MAX_BYTES] = i64::try_from(max_bytes).unwrap_or(i64::MAX);
        let mut batch = Self { fields, words, nodes, loan, refusal: None };
        for index in 0..batch.nodes.len() {
            let (rows, data_bytes) = hints.0.get(index).copied().unwrap_or((FIRST_ROWS.min(max_rows), 0));
            batch.resize(index, rows.max(1), data_bytes + data_bytes / 8)?;
        }
        Ok(batch)
    }

    /// Java's failure, unless it came of memory that we refused: then the reason for that.
    pub(crate) fn explain(&mut self, failure: Error) -> Error {
        self.refusal.take().unwrap_or(failure)
    }

    fn resize(&mut self, index: usize, rows: usize, data_bytes: usize) -> Result<()> {
        let node = &mut self.nodes[index];
        let words = &mut self.words[HEADER_WORDS + index * NODE_WORDS..][..NODE_WORDS];
        let rows = rows.next_multiple_of(64).clamp(node.rows, MAX_ROW_CAPACITY);
        let had_values = node.values.len() > 0;
        let grown = (|| {
            node.validity.grow(rows / 8, Some(0xFF), &mut self.loan)?;
            match values_of(node.data_type) {
                Values::None => Ok(()),
                Values::Bits => node.values.grow(rows / 8, Some(0), &mut self.loan),
                Values::Fixed(width) => node.values.grow(rows * width, None, &mut self.loan),
                Values::Offsets => {
                    if !had_values {
                        // The first offset is 0, and Java writes only those after it.
                        node.values.grow(4, Some(0), &mut self.loan)?;
                    }
                    node.values.grow((rows + 1) * 4, None, &mut self.loan)
                }
            }?;
            node.rows = rows;
            node.data.grow(data_bytes.min(i32::MAX as usize), None, &mut self.loan)
        })();
        // Also after a refusal: a block that grew before it may have moved.
        words[VALIDITY] = node.validity.address();
        words[VALUES] = node.values.address();
        words[DATA] = node.data.address();
        words[ROW_CAPACITY] = node.rows as i64;
        words[DATA_CAPACITY] = node.data.len().min(i32::MAX as usize) as i64;
        grown
    }

    /// Takes the memory back after a call that succeeded. Gives the row count and the columns.
    pub(crate) fn finish(mut self, hints: &mut SizeHints) -> Result<(usize, Vec<ArrayRef>)> {
        // A plugin that caught the refusal and went on has lost a value.
        if let Some(refusal) = self.refusal.take() {
            return Err(refusal);
        }
        hints.0.clear();
        let rows = self.words[ROWS] as usize;
        let lengths = self.words[HEADER_WORDS..].chunks(NODE_WORDS).map(|node| node[LENGTH] as usize);
        let mut nodes = self.nodes.into_iter().zip(lengths);
        let columns = self.fields.iter().map(|field| {
            let column = import(&mut nodes, hints).and_then(|data| match data.len() {
                length if length != rows => Err(invalid(format!("it has {length} of {rows} rows"))),
                _ if data.null_count() > 0 && !field.is_nullable() => Err(invalid("it is NOT NULL, but has a null")),
                _ => Ok(make_array(data)),
            });
            column.map_err(|error| {
                Error::new(ErrorKind::InvalidValue, format!("column {} from Java is invalid: {error}", field.name()))
            })
        });
        Ok((rows, columns.collect::<Result<_>>()?))
    }
}

impl Output for OutputBatch<'_> {
    fn descriptor(&mut self) -> usize {
        self.words.as_mut_ptr() as usize
    }

    fn grow(&mut self, node: usize, rows: usize, data_bytes: usize) -> bool {
        let word = node.wrapping_sub(self.descriptor()) / size_of::<i64>();
        let index = word.wrapping_sub(HEADER_WORDS) / NODE_WORDS;
        let Some(current) = self.nodes.get(index) else { return false };
        let doubled = |needed: usize, held: usize| if needed > held { needed.max(2 * held) } else { held };
        let resized = match rows {
            ..=MAX_ROW_CAPACITY => {
                self.resize(index, doubled(rows, current.rows), doubled(data_bytes, current.data.len()))
            }
            _ => Err(Error::new(ErrorKind::ResourceExhausted, "a column has 2^31 values in one batch; use fewer rows")),
        };
        resized.map_err(|refusal| self.refusal = Some(refusal)).is_ok()
    }
}

enum Values {
    None,
    Bits,
    Fixed(usize),
    Offsets,
}

fn values_of(data_type: &DataType) -> Values {
    match data_type {
        DataType::Boolean => Values::Bits,
        DataType::Utf8 | DataType::Binary | DataType::List(_) | DataType::Map(..) => Values::Offsets,
        other => other.primitive_width().map_or(Values::None, Values::Fixed),
    }
}

fn add_nodes<'a>(data_type: &'a DataType, nodes: &mut Vec<Node<'a>>) {
    nodes.push(Node {
        data_type,
        rows: 0,
        validity: Block::default(),
        values: Block::default(),
        data: Block::default(),
    });
    child_types(data_type).into_iter().for_each(|child| add_nodes(child, nodes));
}

/// Builds the next node and its children, with Arrow's full validation of offsets, UTF-8 and nulls.
fn import<'a>(
    nodes: &mut impl Iterator<Item = (Node<'a>, usize)>,
    hints: &mut SizeHints,
) -> Result<ArrayData, ArrowError> {
    let (node, length) = nodes.next().filter(|(node, length)| *length <= node.rows).ok_or_else(overrun)?;
    let written = |block: Block, bytes: usize| -> Result<Buffer, ArrowError> {
        // SAFETY: bitmaps were filled when they grew. Java's column writers only append, so they have written every
        // slot below the length and every byte below the last offset; `Layout` binds raw writers to the same.
        unsafe { block.into_buffer(bytes) }.ok_or_else(overrun)
    };
    let mut buffers = match values_of(node.data_type) {
        Values::None => Vec::new(),
        Values::Bits => vec![written(node.values, length.div_ceil(8))?],
        Values::Fixed(width) => vec![written(node.values, length * width)?],
        Values::Offsets => vec![written(node.values, (length + 1) * 4)?],
    };
    let mut data_bytes = 0;
    if matches!(node.data_type, DataType::Utf8 | DataType::Binary) {
        data_bytes = usize::try_from(buffers[0].typed_data::<i32>()[length]).map_err(|_| overrun())?;
        buffers.push(written(node.data, data_bytes)?);
    }
    hints.0.push((length, data_bytes));

    let children = child_types(node.data_type).into_iter().map(|_| import(nodes, hints));
    let mut children = children.collect::<Result<Vec<_>, _>>()?;
    if let DataType::Map(entries, _) = node.data_type {
        let pairs = ArrayData::builder(entries.data_type().clone()).len(children[0].len());
        children = vec![pairs.child_data(children).build()?];
    }
    // Most columns have no null, which this tells in less time than Arrow takes to count them.
    let has_nulls =
        |bits: &Buffer| *node.data_type != DataType::Null && bits.iter().fold(0xFF, |all, it| all & it) != 0xFF;
    let validity = Some(written(node.validity, length.div_ceil(8))?).filter(has_nulls);
    let is_valid_text = *node.data_type == DataType::Utf8 && is_ordered_text(buffers[0].typed_data(), &buffers[1]);
    let builder = ArrayData::builder(node.data_type.clone())
        .len(length)
        .null_bit_buffer(validity)
        .buffers(buffers)
        .child_data(children);
    // SAFETY: the buffers were cut to the lengths that the type needs, and the check above covers their contents.
    let data = if is_valid_text { unsafe { builder.build_unchecked() } } else { builder.build()? };
    validate_range(&data)?;
    Ok(data)
}

/// Validates strings in passes that vectorise, where Arrow's general check goes row by row. The last offset is the data's end.
fn is_ordered_text(offsets: &[i32], data: &[u8]) -> bool {
    let ordered = offsets.iter().zip(&offsets[1..]).fold(true, |ordered, (start, end)| ordered & (start <= end));
    let is_cut_between_characters = |text: &str| offsets.iter().all(|offset| text.is_char_boundary(*offset as usize));
    ordered
        && offsets[0] == 0
        && (data.is_ascii() || simdutf8::basic::from_utf8(data).is_ok_and(is_cut_between_characters))
}

/// What Arrow's own validation leaves out, and bulk or raw writes could break.
fn validate_range(data: &ArrayData) -> Result<(), ArrowError> {
    fn time_of_day<T: types::ArrowNumericType<Native: Into<i64>>>(
        array: ArrayRef,
        per_second: i64,
    ) -> Result<(), ArrowError> {
        let array = array.as_primitive::<T>();
        let within =
            min(array).into_iter().chain(max(array)).all(|time| (0..86_400 * per_second).contains(&time.into()));
        if within { Ok(()) } else { Err(invalid("a time is not within a day")) }
    }
    // Arrow's own check takes a negative scale for one that exceeds the precision.
    fn digits<T: types::DecimalType>(array: ArrayRef, precision: u8) -> Result<(), ArrowError> {
        let within = array.as_primitive::<T>().iter().flatten().all(|it| T::is_valid_decimal_precision(it, precision));
        if within { Ok(()) } else { Err(invalid("a decimal has more digits than its precision")) }
    }
    let array = || make_array(data.clone());
    match data.data_type() {
        DataType::Decimal128(precision, _) => digits::<types::Decimal128Type>(array(), *precision),
        DataType::Decimal256(precision, _) => digits::<types::Decimal256Type>(array(), *precision),
        DataType::Time32(TimeUnit::Second) => time_of_day::<types::Time32SecondType>(array(), 1),
        DataType::Time32(_) => time_of_day::<types::Time32MillisecondType>(array(), 1_000),
        DataType::Time64(TimeUnit::Microsecond) => time_of_day::<types::Time64MicrosecondType>(array(), 1_000_000),
        DataType::Time64(_) => time_of_day::<types::Time64NanosecondType>(array(), 1_000_000_000),
        _ => Ok(()),
    }
}

fn overrun() -> ArrowError {
    invalid("it is longer than its memory")
}

fn invalid(problem: impl Into<String>) -> ArrowError {
    ArrowError::InvalidArgumentError(problem.into())
}
