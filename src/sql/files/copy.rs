//! `COPY` to a file or a folder in one of DataFusion's formats.

use std::sync::Arc;

use datafusion::catalog::Session;
use datafusion::common::TableReference;
use datafusion::datasource::file_format::file_type_to_format;
use datafusion::error::Result;
use datafusion::execution::SessionState;
use datafusion::logical_expr::LogicalPlan;
use datafusion::logical_expr::dml::CopyTo;
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties};

use super::keys::Keys;
use super::listing::{Selection, cannot_write, for_writing, local_path};
use super::mode::Mode;
use super::sink::FileTarget;
use super::stores::remote_for;
use crate::error::{Error, ErrorKind};
use crate::sql::exact::analyzed;
use crate::sql::tables::Destination;

/// Gives a plan that writes all or nothing.
pub(in crate::sql) fn staged_copy(mut copy: CopyTo, state: &SessionState) -> Result<LogicalPlan> {
    let remote = remote_for(&copy.output_url, &mut copy.options, state)?;
    let location = remote.as_ref().map_or_else(|| for_writing(&copy.output_url), |it| it.place_of(&copy.output_url))?;
    let mut flag = |key: &str| {
        let invalid = |_| Error::invalid(format!("the option {} is true or false", key.trim_start_matches("format.")));
        copy.options.remove(key).map(|value| value.to_lowercase().parse::<bool>().map_err(invalid)).transpose()
    };
    let (overwrites, appends) = (flag("format.overwrite")?, flag("format.append")? == Some(true));
    let stay_in_files = flag("execution.keep_partition_by_columns")?
        .unwrap_or(state.config_options().execution.keep_partition_by_columns);
    let format = file_type_to_format(&copy.file_type)?.create(state, &copy.options)?;
    let selection = Selection { extension: Some(format.get_ext()) };
    let is_named_as_file =
        location.prefix().extension().is_some() || local_path(&location).is_some_and(|it| it.exists());
    let is_folder = location.is_collection() || !copy.partition_by.is_empty() || !is_named_as_file;
    let refusal = |reason: &str| Err(cannot_write(&location, reason).with_kind(ErrorKind::InvalidInput).into());
    let mode = match (is_folder, overwrites, appends) {
        (_, Some(true), true) => return refusal("the options overwrite and append exclude each other; keep one"),
        (false, _, true) => return refusal("a file cannot be appended to; write to a folder"),
        (false, Some(false), _) => Mode::NewFile,
        (false, ..) => Mode::File,
        (true, Some(true), _) => Mode::Overwrite(selection),
        (true, _, true) => Mode::Append,
        (true, ..) => Mode::Create,
    };
    let rows = analyzed(&copy.input, state)?;
    let target = FileTarget { location, remote, mode, format, keys: Keys { names: copy.partition_by, stay_in_files } };
    target.fed_by(rows, TableReference::bare(copy.output_url))
}

impl Destination for FileTarget {
    fn plan_write(&self, rows: Arc<dyn ExecutionPlan>, state: &dyn Session) -> Result<Arc<dyn ExecutionPlan>> {
        let order = rows.output_ordering().cloned();
        self.clone().plan(rows, order, state)
    }
}
