//! What a remote client needs to know of a statement before it runs, and its parameters.

use std::sync::Arc;

use arrow::datatypes::{DataType, Field, Schema, SchemaRef};
use datafusion::common::ScalarValue;
use datafusion::error::Result;
use datafusion::logical_expr::LogicalPlan;

use super::access::only_reads;
use super::{Action, Planned};
use crate::error::Error;
use crate::sql::Session;
use crate::sql::commands::listing_for;
use crate::sql::syntax::{self, Command, Show, Tokens};

impl Planned {
    /// The columns of a statement that only reads; `None` for one that has an effect.
    pub(crate) fn query_schema(&self, session: &Session) -> Result<Option<SchemaRef>> {
        Ok(match &self.action {
            Action::Command(Command::Show(show), _) => Some(listing_for(session, show)?.schema()),
            Action::Plan(_, plan, _) if only_reads(plan) || matches!(**plan, LogicalPlan::Explain(_)) => {
                Some(Arc::clone(plan.schema().inner()))
            }
            _ => None,
        })
    }

    /// A field for each of `$1`, `$2` and so on. One whose type the statement does not give is a string.
    pub(crate) fn parameters(&self) -> Result<Schema> {
        let Action::Plan(_, plan, _) = &self.action else { return Ok(Schema::empty()) };
        let types = plan.get_parameter_types()?;
        let field = |number: usize| {
            let name = format!("${number}");
            let gap =
                || Error::invalid(format!("the statement has no parameter {name}; write ?, or number them from $1 on"));
            let known = types.get(&name).ok_or_else(gap)?.clone().filter(|data_type| *data_type != DataType::Null);
            Ok(Field::new(name, known.unwrap_or(DataType::Utf8), true))
        };
        Ok(Schema::new((1..=types.len()).map(field).collect::<Result<Vec<_>>>()?))
    }

    /// Each value takes the type that the statement gives its parameter, if it has an exact form in that.
    pub(crate) fn with_parameters(mut self, values: &[ScalarValue]) -> Result<Self> {
        let expected = self.parameters()?.fields().len();
        if expected != values.len() {
            return Err(
                Error::invalid(format!("the statement has {expected} parameters, but got {}", values.len())).into()
            );
        }
        if let Action::Plan(_, plan, _) = &mut self.action
            && expected > 0
        {
            let types = plan.get_parameter_types()?;
            let fitted = |(position, value): (usize, &ScalarValue)| {
                let target = types.get(&format!("${}", position + 1))?.as_ref()?;
                let converted = crate::exchange::convert(&value.to_array().ok()?, target).ok()?;
                ScalarValue::try_from_array(&converted, 0).ok()
            };
            let values: Vec<_> =
                values.iter().enumerate().map(|it| fitted(it).unwrap_or_else(|| it.1.clone())).collect();
            **plan = std::mem::take(&mut **plan).with_param_values(values)?;
        }
        Ok(self)
    }
}

/// Whether a statement is one of those that mend an overloaded server, and so must never be turned away.
pub(crate) fn is_control(text: &str) -> bool {
    const MAX_BYTES: usize = 1_000;
    let tokens = Some(text).filter(|text| text.len() < MAX_BYTES).and_then(|text| Tokens::new(text).ok());
    let command = tokens.and_then(|tokens| syntax::parse(&tokens, &|_| true).ok()?);
    matches!(
        command,
        Some(Command::Kill(_) | Command::DropFunction { .. } | Command::Show(Show::Queries | Show::FunctionStats))
    )
}
