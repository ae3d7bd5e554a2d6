//! Plugins' tables as DataFusion sees them.

mod exec;
mod filters;
mod late;
mod memo;
mod names;
mod provider;
mod reader;
mod sink;
mod splits;
mod write_only;

pub(crate) use exec::JavaScanExec;
pub(crate) use filters::comparison;
pub(crate) use late::LateCondition;
pub(crate) use memo::ScanMemo;
pub(crate) use names::{Listing, exact_name, find_table, list_tables, spelling_of};
pub(crate) use provider::PluginTable;
#[cfg(feature = "server")]
pub(crate) use reader::{SplitSource, read_partition};
pub(crate) use sink::JavaSink;
pub(crate) use splits::SplitQueue;
pub(crate) use write_only::Destination;
