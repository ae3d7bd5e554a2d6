//! Plugins' tables as DataFusion sees them.

mod exec;
mod filters;
mod memo;
mod names;
mod provider;
mod reader;
mod sink;
mod splits;

pub(super) use exec::JavaScanExec;
pub(super) use memo::ScanMemo;
pub(super) use names::{Listing, exact_name, find_table, list_tables, spelling_of};
pub(super) use provider::PluginTable;
#[cfg(feature = "server")]
pub(super) use reader::{SplitSource, read_partition};
pub(super) use sink::JavaSink;
pub(super) use splits::SplitQueue;
