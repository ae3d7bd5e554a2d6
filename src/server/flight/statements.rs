//! Plans and runs clients' statements.

use std::sync::Arc;

use arrow::array::{AsArray, RecordBatch};
use arrow::datatypes::{Schema, SchemaRef, UInt64Type};
use arrow_flight::sql::{ProstMessageExt, TicketStatementQuery};
use arrow_flight::{FlightDescriptor, FlightEndpoint, FlightInfo, Ticket};
use datafusion::error::Result as SqlResult;
use futures::{StreamExt, TryStreamExt, stream};
use prost::Message;
use tokio::sync::mpsc;
use tonic::Response;

use super::Flight;
use super::ticket::{Handle, from_ipc, to_ipc};
use super::wire::{DataStream, respond, to_wire, wire_schema};
use crate::error::{Error, Result};
use crate::query::Query;
use crate::server::queries::Request;
use crate::sql::{Access, Planned, Session};

/// With what the network holds, the most batches by which a query runs ahead of its client.
const BATCHES_AHEAD: usize = 2;

/// What a statement with an effect gave back.
#[derive(Default)]
pub(super) struct Effect {
    batches: Vec<RecordBatch>,
    notice: Option<String>,
}

impl Effect {
    /// The rows that were changed, which DataFusion reports as a column `count`.
    pub(super) fn changed_rows(&self) -> i64 {
        let counts =
            self.batches.iter().filter_map(|batch| batch.column_by_name("count")?.as_primitive_opt::<UInt64Type>());
        counts.flat_map(|counts| counts.iter().flatten()).sum::<u64>() as i64
    }
}

impl Flight {
    /// The columns, if it is a query, and the parameters. Has no effect.
    pub(super) async fn describe(&self, sql: &str, access: Access) -> Result<(Option<SchemaRef>, SchemaRef)> {
        let text = sql.to_owned();
        let work = move |session: Session, query| async move {
            let planned = session.plan_as(&text, &query, access).await?;
            Ok((planned.query_schema(&session)?.map(|it| wire_schema(&it)), wire_schema(&planned.parameters()?)))
        };
        self.0.queries.start(&Request { text: sql, ticket: None, preliminary: true }, work)?.await
    }

    /// A query is only planned. Anything else runs now, since a client need not fetch a result that it has no use for.
    pub(super) async fn flight_info(
        &self,
        handle: Handle,
        access: Access,
        descriptor: FlightDescriptor,
    ) -> Result<FlightInfo> {
        let planning = handle.clone();
        let work = move |session: Session, query| async move {
            let executions = planning.executions()?;
            let planned = session.plan_as(&planning.sql, &query, access).await?;
            match planned.query_schema(&session)? {
                Some(_) => planned.with_parameters(only_execution(&executions)?)?.query_schema(&session),
                None => Ok(None),
            }
        };
        let request = Request { text: &handle.sql, ticket: None, preliminary: true };
        let (schema, ticket, notice) = match self.0.queries.start(&request, work)?.await? {
            Some(schema) => (wire_schema(&schema), Handle { id: crate::hex::random()?, ..handle }, None),
            None => {
                let Effect { mut batches, notice } = self.update(handle, access).await?;
                if batches.is_empty() {
                    batches.push(RecordBatch::new_empty(Arc::new(Schema::empty())));
                }
                (batches[0].schema(), Handle { result: Some(to_ipc(&batches)?), ..Handle::default() }, notice)
            }
        };
        let ticket = TicketStatementQuery { statement_handle: ticket.encode_to_vec().into() };
        Ok(info_with(&schema, &ticket, descriptor)?.with_app_metadata(notice.unwrap_or_default()))
    }

    /// Runs a statement to its end, once for each row of parameters.
    pub(super) async fn update(&self, handle: Handle, access: Access) -> Result<Effect> {
        let text = handle.sql.clone();
        let work = move |session: Session, query: Query| async move {
            let mut effect = Effect::default();
            for values in handle.executions()? {
                let planned = session.plan_as(&handle.sql, &query, access).await?.with_parameters(&values)?;
                // Nobody will read a query's rows.
                let keeps_rows = planned.query_schema(&session)?.is_none();
                let answer = planned.execute(&session).await?;
                effect.notice = answer.notice;
                let mut batches = answer.frame.execute_stream().await?;
                while let Some(batch) = batches.try_next().await? {
                    if keeps_rows && batch.num_columns() > 0 {
                        effect.batches.push(to_wire(&batch, &wire_schema(batch.schema_ref()))?);
                    }
                }
            }
            Ok(effect)
        };
        self.0.queries.start(&Request { text: &text, ticket: None, preliminary: false }, work)?.await
    }

    /// Streams a ticket's rows. The stream ends without an error only when the query did, so rows are never lost unseen.
    pub(super) fn fetch(&self, ticket: Handle, access: Access) -> Result<Response<DataStream>> {
        if let Some(result) = &ticket.result {
            return Ok(respond(stream::iter(from_ipc(result)?).map(Ok)));
        }
        let (sender, mut receiver) = mpsc::channel(BATCHES_AHEAD);
        let running = ticket.clone();
        let work = move |session: Session, query: Query| async move {
            let planned = session.plan_as(&running.sql, &query, access).await?;
            send_rows(planned.with_parameters(only_execution(&running.executions()?)?)?, &session, &sender).await
        };
        let ended =
            self.0.queries.start(&Request { text: &ticket.sql, ticket: Some(&ticket.id), preliminary: false }, work)?;
        let rows = stream::poll_fn(move |context| receiver.poll_recv(context)).map(Ok);
        let failure = stream::once(ended).filter_map(|ended| async { ended.err().map(Err) });
        Ok(respond(stream::select(rows, failure)))
    }
}

async fn send_rows(planned: Planned, session: &Session, sender: &mpsc::Sender<RecordBatch>) -> SqlResult<()> {
    let not_a_query = || Error::invalid("a ticket cannot run a statement that has an effect; send it as a statement");
    let schema = wire_schema(&*planned.query_schema(session)?.ok_or_else(not_a_query)?);
    let batches = planned.execute(session).await?.frame.execute_stream().await?;
    // The first batch carries the schema, also of an empty result.
    let mut batches = stream::iter([Ok(RecordBatch::new_empty(Arc::clone(&schema)))]).chain(batches);
    while let Some(batch) = batches.try_next().await? {
        let left = |_| Error::new(crate::ErrorKind::Cancelled, "the client has left");
        sender.send(to_wire(&batch, &schema)?).await.map_err(left)?;
    }
    Ok(())
}

fn only_execution<T>(executions: &[T]) -> Result<&T> {
    match executions {
        [only] => Ok(only),
        _ => Err(Error::invalid(format!("a query takes one row of parameters, but got {}", executions.len()))),
    }
}

/// One endpoint, on this connection, whose ticket is a Flight SQL message.
pub(super) fn info_with(
    schema: &Schema,
    ticket: &impl ProstMessageExt,
    descriptor: FlightDescriptor,
) -> Result<FlightInfo> {
    let endpoint = FlightEndpoint::new().with_ticket(Ticket::new(ticket.as_any().encode_to_vec()));
    let info = FlightInfo::new().try_with_schema(schema).map_err(Error::internal)?;
    Ok(info.with_endpoint(endpoint).with_descriptor(descriptor).with_ordered(true))
}
