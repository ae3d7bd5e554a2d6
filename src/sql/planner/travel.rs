//! `FOR VERSION AS OF` and `FOR TIME AS OF`. Each state of a table gets a name of its own within the statement.

use std::ops::ControlFlow;
use std::time::{Duration, UNIX_EPOCH};

use arrow::array::{ArrayRef, AsArray};
use arrow::compute::cast;
use arrow::datatypes::{DataType, TimeUnit, TimestampMicrosecondType};
use arrow::util::display::array_value_to_string;
use datafusion::common::{ResolvedTableReference, ScalarValue};
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::SessionState;
use datafusion::sql::sqlparser::ast::{
    Expr, FunctionArg, FunctionArgExpr, Ident, ObjectNamePart, TableFactor, VisitorMut,
};

use super::Scope;
use super::calls::constant_value;
use super::dialect::{alias_of, flow};
use crate::catalog::Version;
use crate::error::Error;
use crate::sql::functions::assign;
use crate::sql::syntax::{TIME_AS_OF, VERSION_AS_OF};

pub(super) struct Travel<'a> {
    pub(super) scope: &'a Scope,
    pub(super) state: &'a SessionState,
}

impl VisitorMut for Travel<'_> {
    type Break = Box<DataFusionError>;

    fn pre_visit_table_factor(&mut self, table: &mut TableFactor) -> ControlFlow<Self::Break> {
        flow(self.rewrite(table))
    }
}

impl Travel<'_> {
    fn rewrite(&self, table: &mut TableFactor) -> Result<()> {
        let TableFactor::Table { name, args, alias, .. } = table else { return Ok(()) };
        let Some([FunctionArg::Named { name: clause, arg: FunctionArgExpr::Expr(value), .. }]) =
            args.as_ref().map(|call| &call.args[..])
        else {
            return Ok(());
        };
        let clause = clause.value.as_str();
        if ![VERSION_AS_OF, TIME_AS_OF].contains(&clause) {
            return Ok(());
        }
        let (version, shown) = self.version(clause, value).map_err(|error| error.context(clause))?;
        let current = Scope::resolve_object(self.state, name)?;
        let past =
            ResolvedTableReference { table: format!("{} {clause} {shown}", current.table).into(), ..current.clone() };
        name.0.pop();
        name.0.push(ObjectNamePart::Identifier(Ident::with_quote('"', &*past.table)));
        alias.get_or_insert_with(|| alias_of(&current.table));
        *args = None;
        self.scope.name_version(past, current, version);
        Ok(())
    }

    /// With text that tells it from every other.
    fn version(&self, clause: &str, expr: &Expr) -> crate::Result<(Version, String)> {
        let value = match expr {
            // Doris writes strings in double quotes.
            Expr::Identifier(word) if word.quote_style == Some('"') => {
                ScalarValue::from(word.value.as_str()).to_array().ok()
            }
            _ => constant_value(self.state, expr),
        };
        let value = value.filter(|value| value.logical_null_count() == 0);
        let kind = value.as_ref().map_or(&DataType::Null, |value| value.data_type());
        let text = |value: &ArrayRef| array_value_to_string(value, 0).map_err(Error::internal);
        match &value {
            Some(value) if clause == VERSION_AS_OF && (kind.is_integer() || kind.is_string()) => {
                text(value).map(|name| (Version::Named(name.clone()), name))
            }
            Some(value) if clause == TIME_AS_OF && (kind.is_temporal() || kind.is_string()) => {
                let instant = self.instant(value)?;
                let micros = instant.as_primitive::<TimestampMicrosecondType>().value(0);
                let distance = Duration::from_micros(micros.unsigned_abs());
                Ok((
                    Version::At(if micros < 0 { UNIX_EPOCH - distance } else { UNIX_EPOCH + distance }),
                    text(&instant)?,
                ))
            }
            _ if clause == VERSION_AS_OF => Err(Error::invalid("give a snapshot's number, or a name in quotes")),
            _ => Err(Error::invalid("give a constant time, such as '2024-01-31 23:59:59'")),
        }
    }

    /// No format commits at finer times than microseconds.
    fn instant(&self, value: &ArrayRef) -> crate::Result<ArrayRef> {
        let coarse = match value.data_type() {
            DataType::Timestamp(_, zone) => DataType::Timestamp(TimeUnit::Microsecond, zone.clone()),
            _ => DataType::Utf8,
        };
        let instant = DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into()));
        assign(&cast(value, &coarse).map_err(Error::internal)?, &instant, &self.scope.sunda().config().time_zone)
    }
}
