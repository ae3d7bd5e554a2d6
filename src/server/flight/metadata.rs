//! Flight SQL's catalog metadata.

use std::sync::Arc;

use arrow::array::{RecordBatch, StringArray};
use arrow::compute::kernels::comparison::like;
use arrow::datatypes::{DataType, Field, Schema, SchemaRef};
use arrow_flight::error::FlightError;
use arrow_flight::sql::metadata::{SqlInfoData, SqlInfoDataBuilder};
use arrow_flight::sql::{CommandGetCatalogs, CommandGetDbSchemas, CommandGetTableTypes, CommandGetTables, SqlInfo};
use datafusion::common::TableReference;
use datafusion::error::{DataFusionError, Result};
use futures::stream;
use tonic::{Response, Status};

use super::Flight;
use super::wire::{DataStream, respond, wire_schema};
use crate::error::{Error, ErrorKind};
use crate::query::Query;
use crate::server::queries::Request;
use crate::sql::{Session, to_sunda};

impl Flight {
    /// Listings open catalogs, so they are admitted, run and cancelled as queries are.
    pub(super) async fn list<F>(
        &self,
        what: &str,
        work: impl FnOnce(Session, Query) -> F,
    ) -> Result<Response<DataStream>, Status>
    where
        F: Future<Output = Result<RecordBatch>> + Send + 'static,
    {
        let batch = self.0.queries.start(&Request { text: what, ticket: None, preliminary: true }, work)?.await?;
        Ok(respond(stream::iter([Ok(batch)])))
    }
}

fn built(batch: Result<RecordBatch, FlightError>) -> Result<RecordBatch> {
    batch.map_err(|error| DataFusionError::External(Box::new(error)))
}

pub(super) async fn catalogs(command: CommandGetCatalogs, session: Session) -> Result<RecordBatch> {
    let mut builder = command.into_builder();
    session.catalog_names().into_iter().for_each(|name| builder.append(name));
    built(builder.build())
}

pub(super) async fn schemas(command: CommandGetDbSchemas, session: Session, query: Query) -> Result<RecordBatch> {
    let found = find_schemas(&session, &query, command.catalog.as_deref(), None).await?;
    let mut builder = command.into_builder();
    found.iter().for_each(|(catalog, schema)| builder.append(catalog, schema));
    built(builder.build())
}

pub(super) async fn tables(command: CommandGetTables, session: Session, query: Query) -> Result<RecordBatch> {
    let schemas =
        find_schemas(&session, &query, command.catalog.as_deref(), command.db_schema_filter_pattern.as_deref()).await?;
    let mut builder = command.clone().into_builder();
    for (catalog, schema) in schemas {
        for (name, is_view) in session.table_names(&catalog, &schema, &query).await? {
            // Columns cost a call for each table, so the pattern is applied first.
            let columns = match command.include_schema && matches(&name, command.table_name_filter_pattern.as_deref())?
            {
                true => {
                    let columns = session.table_schema(TableReference::full(&*catalog, &*schema, &*name), &query).await;
                    let is_named = command.table_name_filter_pattern.as_ref() == Some(&name);
                    wire_schema(&*unless_browsing(columns, is_named, &name, Arc::new(Schema::empty()))?)
                }
                false => Arc::new(Schema::empty()),
            };
            let appended = builder.append(&catalog, &schema, &name, if is_view { "VIEW" } else { "TABLE" }, &columns);
            appended.map_err(|error| DataFusionError::External(Box::new(error)))?;
        }
    }
    built(builder.build())
}

pub(super) async fn table_types(command: CommandGetTableTypes) -> Result<RecordBatch> {
    let mut builder = command.into_builder();
    ["TABLE", "VIEW"].into_iter().for_each(|kind| builder.append(kind));
    built(builder.build())
}

async fn find_schemas(
    session: &Session,
    query: &Query,
    catalog: Option<&str>,
    pattern: Option<&str>,
) -> Result<Vec<(String, String)>> {
    let mut found = Vec::new();
    for name in session.catalog_names().into_iter().filter(|name| catalog.is_none_or(|wanted| wanted == name)) {
        for schema in unless_browsing(session.schema_names(&name, query).await, catalog.is_some(), &name, Vec::new())? {
            found.extend(matches(&schema, pattern)?.then(|| (name.clone(), schema)));
        }
    }
    Ok(found)
}

/// A broken definition fails a request that names it, and is shown as empty in one that browses past it.
fn unless_browsing<T>(result: Result<T>, is_named: bool, name: &str, empty: T) -> Result<T> {
    result.or_else(|error| {
        let ends_the_request =
            Error::find_in(&error).is_some_and(|it| matches!(it.kind(), ErrorKind::Cancelled | ErrorKind::TimedOut));
        if is_named || ends_the_request {
            return Err(error);
        }
        tracing::warn!(name, error = ?to_sunda(&error).to_string(), "listed as empty");
        Ok(empty)
    })
}

fn matches(name: &str, pattern: Option<&str>) -> Result<bool> {
    Ok(like(&StringArray::from(vec![name]), &StringArray::new_scalar(pattern.unwrap_or("%")))?.value(0))
}

pub(super) fn sql_info() -> Result<SqlInfoData, FlightError> {
    let mut info = SqlInfoDataBuilder::new();
    info.append(SqlInfo::FlightSqlServerName, "Sunda");
    info.append(SqlInfo::FlightSqlServerVersion, env!("CARGO_PKG_VERSION"));
    info.append(SqlInfo::FlightSqlServerArrowVersion, arrow::ARROW_VERSION);
    info.append(SqlInfo::FlightSqlServerReadOnly, false);
    info.append(SqlInfo::FlightSqlServerSql, true);
    info.append(SqlInfo::FlightSqlServerSubstrait, false);
    info.append(SqlInfo::FlightSqlServerTransaction, 0);
    info.append(SqlInfo::FlightSqlServerCancel, true);
    info.append(SqlInfo::SqlIdentifierQuoteChar, "\"");
    info.append(SqlInfo::SqlSearchStringEscape, "\\");
    info.append(SqlInfo::SqlCatalogTerm, "catalog");
    info.append(SqlInfo::SqlSchemaTerm, "schema");
    info.append(SqlInfo::SqlCatalogAtStart, true);
    info.append(SqlInfo::SqlTransactionsSupported, false);
    info.build()
}

/// Tables have no keys that Sunda knows of, but browsers ask, and expect the protocol's columns.
pub(super) fn primary_keys_schema() -> SchemaRef {
    let text = |name, nullable| Field::new(name, DataType::Utf8, nullable);
    let names = [
        text("catalog_name", true),
        text("db_schema_name", true),
        text("table_name", false),
        text("column_name", false),
    ];
    Arc::new(Schema::new(
        [&names[..], &[text("key_name", true), Field::new("key_sequence", DataType::Int32, false)]].concat(),
    ))
}

pub(super) fn foreign_keys_schema() -> SchemaRef {
    let parts = [("catalog_name", true), ("db_schema_name", true), ("table_name", false), ("column_name", false)];
    let side = |side| parts.map(|(name, nullable)| Field::new(format!("{side}_{name}"), DataType::Utf8, nullable));
    let rest = [
        Field::new("key_sequence", DataType::Int32, false),
        Field::new("fk_key_name", DataType::Utf8, true),
        Field::new("pk_key_name", DataType::Utf8, true),
        Field::new("update_rule", DataType::UInt8, false),
        Field::new("delete_rule", DataType::UInt8, false),
    ];
    Arc::new(Schema::new([&side("pk")[..], &side("fk"), &rest].concat()))
}
