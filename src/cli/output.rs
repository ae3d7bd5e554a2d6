//! Prints results, batch by batch, so that memory does not grow with them.

use std::fs::File;
use std::io::{self, IsTerminal, Seek, Write};
use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, RecordBatch, StringArray};
use arrow::datatypes::{DataType, FieldRef, SchemaRef};
use arrow::error::ArrowError;
use arrow::ipc::writer::StreamWriter;
use arrow::json::writer::{
    Encoder, EncoderFactory, EncoderOptions, LineDelimited, NullableEncoder, WriterBuilder, make_encoder,
};
use arrow::util::display::{ArrayFormatter, FormatOptions};
use arrow::util::pretty::pretty_format_batches_with_options;
use clap::ValueEnum;

use super::io_error;
use crate::error::{Error, ErrorKind, Result};

/// Column widths need all of a table's rows, so a longer result is printed as several tables.
const ROWS_PER_TABLE: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    /// Aligned columns
    Table,
    /// With a header; NULL is an empty field, and an empty string is ""
    Csv,
    /// An object a line, with nulls written
    Json,
    /// An Arrow IPC stream of the last result
    Arrow,
}

pub(super) struct Printer {
    format: Format,
    /// Of the result that is being printed; absent for a statement without one.
    schema: Option<SchemaRef>,
    unprinted: Vec<RecordBatch>,
    rows: usize,
    /// The latest result, until it is known to be the last.
    spool: Option<StreamWriter<File>>,
    reader_left: bool,
}

impl Printer {
    pub(super) fn new(format: Format) -> Self {
        Self { format, schema: None, unprinted: Vec::new(), rows: 0, spool: None, reader_left: false }
    }

    pub(super) fn begin(&mut self, schema: &SchemaRef) -> Result<()> {
        self.schema = Some(Arc::clone(schema)).filter(|schema| !schema.fields().is_empty());
        (self.unprinted, self.rows) = (Vec::new(), 0);
        match self.format {
            _ if self.schema.is_none() => Ok(()),
            Format::Csv => {
                self.print(csv_line(schema.fields().iter().map(|field| Some(field.name().clone()))).as_bytes())
            }
            Format::Arrow if io::stdout().is_terminal() => {
                Err(Error::invalid("--format arrow is binary; redirect it to a file or a pipe"))
            }
            Format::Arrow => {
                self.spool =
                    Some(StreamWriter::try_new(tempfile::tempfile().map_err(io_error)?, schema).map_err(unprintable)?);
                Ok(())
            }
            Format::Table | Format::Json => Ok(()),
        }
    }

    /// False when nobody reads the output any more.
    pub(super) fn write(&mut self, batch: &RecordBatch) -> Result<bool> {
        self.rows += batch.num_rows();
        match self.format {
            _ if self.schema.is_none() => {}
            Format::Csv => self.print(csv(batch).map_err(unprintable)?.as_bytes())?,
            Format::Json => self.print(&json(batch).map_err(unprintable)?)?,
            Format::Arrow => self.spool.iter_mut().try_for_each(|spool| spool.write(batch)).map_err(unprintable)?,
            Format::Table => {
                self.unprinted.push(batch.clone());
                if self.unprinted.iter().map(RecordBatch::num_rows).sum::<usize>() >= ROWS_PER_TABLE {
                    self.print_table()?;
                }
            }
        }
        Ok(!self.reader_left)
    }

    pub(super) fn end(&mut self) -> Result<()> {
        let Some(schema) = self.schema.take().filter(|_| self.format == Format::Table) else { return Ok(()) };
        if self.rows == 0 {
            self.unprinted = vec![RecordBatch::new_empty(schema)];
        }
        if self.unprinted.is_empty() { Ok(()) } else { self.print_table() }
    }

    /// After the last statement has succeeded.
    pub(super) fn finish(mut self) -> Result<()> {
        let Some(spool) = self.spool.take() else { return Ok(()) };
        let mut file = spool.into_inner().map_err(unprintable)?;
        self.check(
            file.rewind().and_then(|()| io::copy(&mut file, &mut io::stdout())).and_then(|_| io::stdout().flush()),
        )
    }

    fn print_table(&mut self) -> Result<()> {
        let options = FormatOptions::new().with_null("NULL").with_display_error(false);
        let table =
            pretty_format_batches_with_options(&std::mem::take(&mut self.unprinted), &options).map_err(unprintable)?;
        self.print(format!("{table}\n").as_bytes())
    }

    fn print(&mut self, bytes: &[u8]) -> Result<()> {
        self.check(io::stdout().write_all(bytes))
    }

    fn check(&mut self, written: io::Result<()>) -> Result<()> {
        self.reader_left |= written.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        if self.reader_left { Ok(()) } else { written.map_err(io_error) }
    }
}

fn unprintable(error: ArrowError) -> Error {
    Error::new(
        ErrorKind::Unsupported,
        format!("the result cannot be printed: {error}; cast the column, or use --format arrow"),
    )
}

/// Arrow's own writer gives NULL and the empty string alike, and refuses nested values, which here are JSON.
fn csv(batch: &RecordBatch) -> Result<String, ArrowError> {
    let columns = batch.schema_ref().fields().iter().zip(batch.columns()).map(|(field, column)| texts(field, column));
    let columns = columns.collect::<Result<Vec<_>, _>>()?;
    let line = |row| csv_line(columns.iter().map(|column| column.is_valid(row).then(|| column.value(row).to_owned())));
    Ok((0..batch.num_rows()).map(line).collect())
}

fn csv_line(cells: impl Iterator<Item = Option<String>>) -> String {
    let quoted = cells.map(|cell| match cell {
        Some(text) if text.is_empty() || text.contains([',', '"', '\n', '\r']) => {
            format!("\"{}\"", text.replace('"', "\"\""))
        }
        other => other.unwrap_or_default(),
    });
    quoted.collect::<Vec<_>>().join(",") + "\n"
}

/// Each value as text; a nested one as JSON.
fn texts(field: &FieldRef, column: &ArrayRef) -> Result<StringArray, ArrowError> {
    let nulls = column.logical_nulls();
    let rows = (0..column.len()).map(|row| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)).then_some(row));
    if column.data_type().is_nested() {
        let options = EncoderOptions::default().with_explicit_nulls(true).with_encoder_factory(Arc::new(JsonGaps));
        let mut encoder = make_encoder(field, column, &options)?;
        let mut encode = |row| {
            let mut bytes = Vec::new();
            encoder.encode(row, &mut bytes);
            String::from_utf8_lossy(&bytes).into_owned()
        };
        return Ok(rows.map(|row| row.map(&mut encode)).collect());
    }
    let formatter = ArrayFormatter::try_new(column, &FormatOptions::new())?;
    rows.map(|row| row.map(|row| formatter.value(row).try_to_string()).transpose()).collect()
}

fn json(batch: &RecordBatch) -> Result<Vec<u8>, ArrowError> {
    let builder = WriterBuilder::new().with_explicit_nulls(true).with_encoder_factory(Arc::new(JsonGaps));
    let mut writer = builder.build::<_, LineDelimited>(Vec::new());
    writer.write(batch)?;
    Ok(writer.into_inner())
}

/// What Arrow's JSON writer would turn into null or refuse: NaN and infinity, and maps whose keys are not strings.
#[derive(Debug)]
struct JsonGaps;

struct EncodeWith<F>(F);

impl<F: FnMut(usize, &mut Vec<u8>)> Encoder for EncodeWith<F> {
    fn encode(&mut self, row: usize, out: &mut Vec<u8>) {
        self.0(row, out);
    }
}

impl EncoderFactory for JsonGaps {
    fn make_default_encoder<'a>(
        &self,
        field: &'a FieldRef,
        array: &'a dyn Array,
        options: &'a EncoderOptions,
    ) -> Result<Option<NullableEncoder<'a>>, ArrowError> {
        let encoder: Box<dyn Encoder + 'a> = match array.data_type() {
            DataType::Float32 | DataType::Float64 => {
                let numbers = texts(field, &array.slice(0, array.len()))?;
                Box::new(EncodeWith(move |row, out: &mut Vec<u8>| match numbers.value(row) {
                    word @ ("NaN" | "inf" | "-inf") => {
                        out.extend(format!("\"{}\"", word.replace("inf", "Infinity")).bytes())
                    }
                    number => out.extend(number.bytes()),
                }))
            }
            DataType::Map(..) if !array.as_map().key_type().is_string() => {
                let map = array.as_map();
                let entry = map.entries().fields();
                let (keys, mut values) =
                    (texts(&entry[0], map.keys())?, make_encoder(&entry[1], map.values(), options)?);
                Box::new(EncodeWith(move |row: usize, out: &mut Vec<u8>| {
                    let first = map.value_offsets()[row] as usize;
                    out.push(b'{');
                    for index in first..map.value_offsets()[row + 1] as usize {
                        let comma = if index > first { "," } else { "" };
                        out.extend(format!("{comma}{}:", serde_json::Value::from(keys.value(index))).bytes());
                        if values.is_null(index) { out.extend(b"null") } else { values.encode(index, out) }
                    }
                    out.push(b'}');
                }))
            }
            _ => return Ok(None),
        };
        Ok(Some(NullableEncoder::new(encoder, array.nulls().cloned())))
    }
}
