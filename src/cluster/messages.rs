//! What a coordinator and a worker send each other. Both are of one release, so none of it is kept compatible.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use arrow::array::{ArrayRef, RecordBatch, RecordBatchOptions, new_null_array};
use arrow::datatypes::{DataType, Field, Fields, Schema};
use arrow::ipc::reader::StreamReader;
use arrow::ipc::writer::StreamWriter;
use arrow_flight::FlightData;
use prost::{Enumeration, Message, Oneof};

use crate::error::{Error, Result};

/// The first message of a lease. Its first field keeps its place in every release, so that a mismatch can be named.
#[derive(Clone, Message)]
pub(super) struct LeaseTerms {
    #[prost(string, tag = "1")]
    pub(super) release: String,
    #[prost(string, tag = "2")]
    pub(super) lease: String,
    #[prost(string, tag = "3")]
    pub(super) time_zone: String,
    /// These are DataFusion's options for execution.
    #[prost(btree_map = "string, string", tag = "4")]
    pub(super) options: BTreeMap<String, String>,
    /// Each plugin's name leads to its version.
    #[prost(btree_map = "string, string", tag = "5")]
    pub(super) plugins: BTreeMap<String, String>,
    /// Each file's SHA-256 leads to its size.
    #[prost(btree_map = "string, uint64", tag = "6")]
    pub(super) files: BTreeMap<String, u64>,
    #[prost(message, repeated, tag = "7")]
    pub(super) sites: Vec<Site>,
    /// The columns that an `INSERT` converts its values for.
    #[prost(bytes = "vec", tag = "8")]
    pub(super) assigned: Vec<u8>,
    /// The plan knows each store of files by its URL.
    #[prost(btree_map = "string, message", tag = "9")]
    pub(super) stores: BTreeMap<String, Store>,
    #[prost(string, tag = "10")]
    pub(super) session_zone: String,
    /// This worker numbers its tasks from here, for functions that ask for a task's id.
    #[prost(uint32, tag = "11")]
    pub(super) first_task: u32,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Store {
    /// The local disk has none.
    #[prost(message, optional, tag = "1")]
    pub(super) code: Option<Code>,
    #[prost(string, tag = "2")]
    pub(super) location: String,
    /// These are the files that the statement reads, by path.
    #[prost(btree_map = "string, message", tag = "3")]
    pub(super) files: BTreeMap<String, FileVersion>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct FileVersion {
    #[prost(uint64, tag = "1")]
    pub(super) size: u64,
    /// This counts nanoseconds since 1970.
    #[prost(int64, tag = "2")]
    pub(super) modified: i64,
    #[prost(string, optional, tag = "3")]
    pub(super) e_tag: Option<String>,
}

/// A `Portable`, with the hashes of its files. It holds secrets, so it has no `Debug` of its fields.
#[derive(Clone, PartialEq, Message)]
#[prost(skip_debug)]
pub(super) struct Code {
    #[prost(string, tag = "1")]
    pub(super) plugin: String,
    #[prost(btree_map = "string, string", tag = "2")]
    pub(super) properties: BTreeMap<String, String>,
    #[prost(btree_map = "string, string", tag = "3")]
    pub(super) files: BTreeMap<String, String>,
}

impl std::fmt::Debug for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Code").field("plugin", &self.plugin).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Enumeration)]
pub(super) enum Role {
    Scalar = 0,
    Aggregate = 1,
    Window = 2,
    Table = 3,
}

/// A call site of a function.
#[derive(Clone, Message)]
pub(super) struct Site {
    #[prost(enumeration = "Role", tag = "1")]
    pub(super) role: i32,
    /// The plan knows the site by this name.
    #[prost(string, tag = "2")]
    pub(super) key: String,
    #[prost(string, tag = "3")]
    pub(super) name: String,
    #[prost(bool, tag = "4")]
    pub(super) volatile: bool,
    #[prost(message, repeated, tag = "5")]
    pub(super) calls: Vec<ResolvedCall>,
}

/// What a site resolved to for one list of argument types.
#[derive(Clone, Message)]
pub(super) struct ResolvedCall {
    #[prost(bytes = "vec", tag = "1")]
    pub(super) types: Vec<u8>,
    /// No two loads of any code have the same identity.
    #[prost(string, tag = "2")]
    pub(super) identity: String,
    #[prost(string, tag = "3")]
    pub(super) name: String,
    #[prost(message, required, tag = "4")]
    pub(super) code: Code,
    /// This is one row, which has each constant's value and a null for each argument that varies.
    #[prost(bytes = "vec", tag = "5")]
    pub(super) parameters: Vec<u8>,
    #[prost(bool, repeated, tag = "6")]
    pub(super) constant: Vec<bool>,
    /// The function is bound with this result type, if there is one.
    #[prost(bytes = "vec", tag = "7")]
    pub(super) bound_result: Vec<u8>,
    /// Planning goes by this result type, if there is one.
    #[prost(bytes = "vec", tag = "8")]
    pub(super) planned_result: Vec<u8>,
    #[prost(bool, tag = "9")]
    pub(super) nullable: bool,
    /// A call in a view has that view's zone.
    #[prost(string, tag = "10")]
    pub(super) time_zone: String,
    #[prost(btree_map = "string, string", tag = "11")]
    pub(super) settings: BTreeMap<String, String>,
    #[prost(bool, tag = "12")]
    pub(super) immutable: bool,
}

/// What a worker sends on a lease.
#[derive(Clone, Message)]
pub(super) struct Reply {
    #[prost(oneof = "ReplyKind", tags = "1, 2, 3, 4")]
    pub(super) kind: Option<ReplyKind>,
}

#[derive(Clone, Oneof)]
pub(super) enum ReplyKind {
    /// The worker accepts the terms, and needs the bytes of these files, in this order.
    #[prost(message, tag = "1")]
    MissingFiles(Hashes),
    #[prost(bool, tag = "2")]
    Ready(bool),
    #[prost(message, tag = "3")]
    SplitsWanted(SplitRequest),
    /// The worker takes no part, since it does not have this local file as the coordinator does.
    #[prost(string, tag = "4")]
    UnsharedFile(String),
}

#[derive(Clone, Message)]
pub(super) struct Hashes {
    #[prost(string, repeated, tag = "1")]
    pub(super) all: Vec<String>,
}

#[derive(Clone, Message)]
pub(super) struct SplitRequest {
    #[prost(uint64, tag = "1")]
    pub(super) feed: u64,
    #[prost(uint32, tag = "2")]
    pub(super) splits: u32,
}

/// What the library's feed of one partition carries.
#[derive(Clone, Message)]
pub(super) struct Unit {
    #[prost(oneof = "FeedItem", tags = "1, 2, 3")]
    pub(super) item: Option<FeedItem>,
}

#[derive(Clone, Oneof)]
pub(super) enum FeedItem {
    /// The first item gives the number under which to ask for splits.
    #[prost(uint64, tag = "1")]
    Feed(u64),
    #[prost(bytes = "vec", tag = "2")]
    Split(Vec<u8>),
    /// The library ends a feed that has failed just as one that is complete, so a complete one ends with this.
    #[prost(bool, tag = "3")]
    End(bool),
}

pub(super) fn frame(body: Vec<u8>) -> FlightData {
    FlightData::new().with_data_body(body)
}

pub(super) fn decode<M: Message + Default>(bytes: &[u8]) -> Result<M> {
    M::decode(bytes).map_err(|_| malformed())
}

pub(super) fn malformed() -> Error {
    Error::invalid("a cluster's message is malformed; run one release of Sunda on every machine")
}

/// Encodes batches as Arrow's IPC stream. No batches give no bytes.
pub(crate) fn to_ipc(batches: &[RecordBatch]) -> Result<Vec<u8>> {
    let Some(first) = batches.first() else { return Ok(Vec::new()) };
    let mut writer = StreamWriter::try_new(Vec::new(), first.schema_ref()).map_err(Error::internal)?;
    batches.iter().try_for_each(|batch| writer.write(batch)).and_then(|()| writer.into_inner()).map_err(Error::internal)
}

pub(crate) fn from_ipc(bytes: &[u8]) -> Option<Vec<RecordBatch>> {
    StreamReader::try_new(Cursor::new(bytes), None).and_then(Iterator::collect).ok()
}

/// Encodes arrays of one value each as a row.
pub(super) fn pack_row(values: Vec<ArrayRef>) -> Result<Vec<u8>> {
    let fields: Fields = values.iter().map(|value| Field::new("", value.data_type().clone(), true)).collect();
    let one_row = RecordBatchOptions::new().with_row_count(Some(1));
    to_ipc(&[
        RecordBatch::try_new_with_options(Arc::new(Schema::new(fields)), values, &one_row).map_err(Error::internal)?
    ])
}

pub(super) fn unpack(bytes: &[u8]) -> Result<RecordBatch> {
    from_ipc(bytes).and_then(|mut batches| batches.pop()).ok_or_else(malformed)
}

pub(super) fn pack_fields(fields: &Fields) -> Result<Vec<u8>> {
    to_ipc(&[RecordBatch::new_empty(Arc::new(Schema::new(fields.clone())))])
}

pub(super) fn pack_types<'a>(types: impl IntoIterator<Item = &'a DataType>) -> Result<Vec<u8>> {
    pack_row(types.into_iter().map(|data_type| new_null_array(data_type, 1)).collect())
}

pub(super) fn unpack_types(bytes: &[u8]) -> Result<Vec<DataType>> {
    Ok(unpack(bytes)?.columns().iter().map(|column| column.data_type().clone()).collect())
}
