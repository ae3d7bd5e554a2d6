//! Results in the form that ordinary clients read.

use std::sync::Arc;

use arrow::array::{RecordBatch, RecordBatchOptions};
use arrow::datatypes::{DataType, Field, Schema, SchemaRef};
use arrow_flight::FlightData;
use arrow_flight::encode::FlightDataEncoderBuilder;
use arrow_flight::error::FlightError;
use futures::stream::BoxStream;
use futures::{Stream, StreamExt, TryStreamExt};
use tonic::{Response, Status};

use crate::error::{Error, Result};
use crate::exchange::{canonical, convert};

pub(super) type DataStream = BoxStream<'static, Result<FlightData, Status>>;

/// Without views and dictionaries, which the JDBC driver cannot read. Every column is nullable, since clients insist
/// that the schema which they were promised is the one that comes, and optimising a plan can change nullability.
pub(super) fn wire_schema(schema: &Schema) -> SchemaRef {
    let field = |field: &Arc<Field>| {
        let plain = canonical(field.data_type()).ok().filter(|_| needs_unpacking(field.data_type()));
        Field::new(field.name(), plain.unwrap_or_else(|| field.data_type().clone()), true)
    };
    Arc::new(Schema::new(schema.fields().iter().map(field).collect::<Vec<_>>()))
}

fn needs_unpacking(data_type: &DataType) -> bool {
    use DataType::*;
    match data_type {
        Utf8View | BinaryView | ListView(_) | LargeListView(_) | Dictionary(..) | RunEndEncoded(..) => true,
        List(child) | LargeList(child) | FixedSizeList(child, _) | Map(child, _) => needs_unpacking(child.data_type()),
        Struct(members) => members.iter().any(|member| needs_unpacking(member.data_type())),
        _ => false,
    }
}

pub(super) fn to_wire(batch: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch> {
    let columns = batch.columns().iter().zip(schema.fields()).map(|(column, field)| {
        match column.data_type() == field.data_type() {
            true => Ok(Arc::clone(column)),
            false => convert(column, field.data_type()),
        }
    });
    let rows = RecordBatchOptions::new().with_row_count(Some(batch.num_rows()));
    RecordBatch::try_new_with_options(Arc::clone(schema), columns.collect::<Result<_>>()?, &rows)
        .map_err(Error::internal)
}

/// The stream takes its schema from its first batch.
pub(super) fn respond(batches: impl Stream<Item = Result<RecordBatch>> + Send + 'static) -> Response<DataStream> {
    let batches = batches.map_err(|error| FlightError::from(Status::from(error)));
    Response::new(FlightDataEncoderBuilder::new().build(batches).map_err(Status::from).boxed())
}
