//! Lends Arrow arrays to Java.

use arrow::array::{Array, ArrayRef, AsArray, RecordBatch};
use arrow::buffer::{BooleanBuffer, Buffer};
use arrow::datatypes::DataType;

use super::convert::convert;
use super::layout::{CONSTANT, DATA, DATA_CAPACITY, HEADER_WORDS, LENGTH, NODE_WORDS, ROWS, VALIDITY, VALUES};
use crate::error::{Error, ErrorKind, Result};

/// A column for Java to read.
#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub(crate) array: ArrayRef,
    /// The array has one value, which stands for every row.
    pub(crate) constant: bool,
}

impl Argument {
    pub(crate) fn column(array: ArrayRef) -> Self {
        Self { array, constant: false }
    }

    pub(crate) fn columns(batch: &RecordBatch) -> Vec<Self> {
        batch.columns().iter().cloned().map(Self::column).collect()
    }

    pub(crate) fn constant(array: ArrayRef) -> Self {
        Self { array, constant: true }
    }
}

/// A descriptor, and the buffers that it points to.
pub(crate) struct InputBatch {
    words: Vec<i64>,
    buffers: Vec<Buffer>,
}

impl InputBatch {
    /// Converts each argument to its canonical type. Values that are already in that layout are not copied.
    pub(crate) fn new(arguments: &[Argument], types: &[DataType], rows: usize) -> Result<Self> {
        if arguments.len() != types.len() {
            return Err(Error::invalid(format!("it takes {} arguments, but got {}", types.len(), arguments.len())));
        }
        if rows >= i32::MAX as usize {
            return Err(Error::new(ErrorKind::ResourceExhausted, "a batch has 2^31 rows or more; split it"));
        }
        let mut batch =
            Self { words: Vec::with_capacity(HEADER_WORDS + types.len() * NODE_WORDS), buffers: Vec::new() };
        batch.words.resize(HEADER_WORDS, 0);
        batch.words[ROWS] = rows as i64;
        for (position, (argument, data_type)) in arguments.iter().zip(types).enumerate() {
            let in_argument = |error: Error| error.context(format_args!("argument {}", position + 1));
            let (length, due) = (argument.array.len(), if argument.constant { 1 } else { rows });
            if length != due {
                return Err(in_argument(Error::invalid(format!("it has {length} values where {due} are due"))));
            }
            batch.add_node(&convert(&argument.array, data_type).map_err(in_argument)?, argument.constant);
        }
        Ok(batch)
    }

    /// Lends plain bytes, as of a file. Their descriptor is their address alone.
    pub(crate) fn of_bytes(bytes: bytes::Bytes) -> Self {
        Self { words: vec![bytes.as_ptr() as i64], buffers: vec![bytes.into()] }
    }

    pub(crate) fn descriptor(&self) -> &[i64] {
        &self.words
    }

    /// The bytes that Java can read.
    pub(crate) fn bytes(&self) -> usize {
        self.buffers.iter().map(Buffer::len).sum()
    }

    fn add_node(&mut self, array: &ArrayRef, constant: bool) {
        let mut node = [0; NODE_WORDS];
        node[LENGTH] = array.len() as i64;
        node[CONSTANT] = constant.into();
        if let Some(nulls) = array.logical_nulls().filter(|nulls| nulls.null_count() > 0) {
            node[VALIDITY] = self.lend(whole_words(nulls.inner()));
        }
        let mut children: Vec<&ArrayRef> = Vec::new();
        match array.data_type() {
            DataType::Null => {}
            DataType::Boolean => node[VALUES] = self.lend(whole_words(array.as_boolean().values())),
            DataType::Utf8 | DataType::Binary => {
                let (offsets, data) = match array.as_string_opt::<i32>() {
                    Some(strings) => (strings.offsets(), strings.values()),
                    None => (array.as_binary::<i32>().offsets(), array.as_binary::<i32>().values()),
                };
                let (first, end) = (offsets[0] as usize, offsets[array.len()] as usize);
                node[VALUES] = self.lend(offsets.inner().inner().clone());
                node[DATA] = self.lend(data.slice_with_length(first, end - first)) - first as i64;
                node[DATA_CAPACITY] = end as i64;
            }
            DataType::List(_) => {
                node[VALUES] = self.lend(array.as_list::<i32>().offsets().inner().inner().clone());
                children.push(array.as_list::<i32>().values());
            }
            DataType::Map(..) => {
                node[VALUES] = self.lend(array.as_map().offsets().inner().inner().clone());
                children.extend(array.as_map().entries().columns());
            }
            DataType::Struct(_) => children.extend(array.as_struct().columns()),
            // A primitive array's one buffer starts at its first row, even when it is a slice.
            _ => node[VALUES] = self.lend(array.to_data().buffers()[0].clone()),
        }
        self.words.extend(node);
        let members_are_constant = constant && matches!(array.data_type(), DataType::Struct(_));
        children.into_iter().for_each(|child| self.add_node(child, members_are_constant));
    }

    fn lend(&mut self, buffer: Buffer) -> i64 {
        let address = buffer.as_ptr() as i64;
        self.buffers.push(buffer);
        address
    }
}

/// A copy that starts at bit 0 and ends on a whole word, so that Java needs neither an offset nor a tail case.
fn whole_words(bits: &BooleanBuffer) -> Buffer {
    Buffer::from_vec(bits.bit_chunks().iter_padded().collect::<Vec<u64>>())
}
