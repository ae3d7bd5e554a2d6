//! Flight SQL. The server keeps nothing for a client between calls: tickets and handles carry what they stand for.

mod metadata;
mod service;
mod stages;
mod statements;
mod ticket;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use arrow_flight::flight_service_server::FlightServiceServer;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::server::{Server, TcpIncoming};
use tonic::{Code, Request, Status};

use super::auth::HOW_TO_LOG_IN;
use super::{Shared, tls};
use crate::error::{Error, ErrorKind, Result};
use crate::sql::Access;

/// A client that vanishes without closing its connection is noticed within twice this time.
const KEEP_ALIVE: Duration = Duration::from_secs(20);
/// The message travels in a header, of which clients accept 8 KiB, with most bytes escaped as three.
const MAX_MESSAGE_BYTES: usize = 2_000;

struct Flight(Arc<Shared>);

pub(super) async fn serve(
    shared: Arc<Shared>,
    listener: TcpListener,
    tls: Option<&tls::Identity>,
    stop: oneshot::Receiver<()>,
) -> Result<()> {
    let max_bytes = shared.sunda.config().max_request_size as usize;
    let service = FlightServiceServer::new(Flight(Arc::clone(&shared))).max_decoding_message_size(max_bytes);
    let stages = stages::OnRuntime(shared.stages.clone().into_worker_server(), shared.queries.runtime.clone());
    let for_stages = Arc::clone(&shared);
    let require_admin = move |request: Request<()>| match access_of(&for_stages, &request) {
        Some(Access::Full) => Ok(request),
        _ => Err(Status::unauthenticated(HOW_TO_LOG_IN)),
    };
    let authenticate = move |mut request: Request<()>| {
        let access = access_of(&shared, &request).ok_or_else(|| Status::unauthenticated(HOW_TO_LOG_IN))?;
        request.extensions_mut().insert(access);
        Ok(request)
    };
    let mut server =
        Server::builder().http2_keepalive_interval(Some(KEEP_ALIVE)).http2_keepalive_timeout(Some(KEEP_ALIVE));
    if let Some(identity) = tls {
        server = server.tls_config(identity.for_flight.clone()).map_err(Error::internal)?;
    }
    let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
    let router = server.add_service(InterceptedService::new(service, authenticate));
    let router = router.add_service(InterceptedService::new(stages, require_admin));
    router.serve_with_incoming_shutdown(incoming, async { drop(stop.await) }).await.map_err(Error::internal)
}

fn access_of(shared: &Shared, request: &Request<()>) -> Option<Access> {
    shared.tokens.check(request.metadata().get("authorization").map(|value| value.as_bytes()))
}

/// Not part of the API, which has no type of tonic's.
#[doc(hidden)]
impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let code = match error.kind() {
            ErrorKind::InvalidInput | ErrorKind::InvalidValue => Code::InvalidArgument,
            ErrorKind::NotFound => Code::NotFound,
            ErrorKind::Unsupported => Code::Unimplemented,
            ErrorKind::PermissionDenied => Code::PermissionDenied,
            ErrorKind::Cancelled => Code::Cancelled,
            ErrorKind::TimedOut => Code::DeadlineExceeded,
            ErrorKind::ResourceExhausted => Code::ResourceExhausted,
            ErrorKind::ShuttingDown => Code::Unavailable,
            ErrorKind::Config | ErrorKind::JavaUnavailable | ErrorKind::PluginFailed => Code::FailedPrecondition,
            ErrorKind::External | ErrorKind::JavaException | ErrorKind::UnknownOutcome => Code::Unknown,
            ErrorKind::Internal => Code::Internal,
        };
        let text = error.to_string();
        let end = text.floor_char_boundary(MAX_MESSAGE_BYTES);
        let cut = if end < text.len() { "... (the server's log has the rest)" } else { "" };
        let query = error.query_id().map(|id| format!(" (query {id})")).unwrap_or_default();
        Status::new(code, format!("{}{cut}{query}", &text[..end]))
    }
}
