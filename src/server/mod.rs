//! The backend: HTTP for operators, and Flight SQL for clients.

mod auth;
mod clients;
mod data_dir;
mod flight;
mod health;
mod http;
mod presence;
mod queries;
mod shared;
mod socket;
mod tls;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

#[cfg(feature = "cli")]
pub(crate) use {
    data_dir::stored_admin_token,
    shared::{PROGRESS_ACTION, RELOAD_ACTION},
};

use crate::cluster::{Worker, cluster_token};
use crate::error::{Error, ErrorKind, Result};
use crate::sql::Session;
use auth::Tokens;
use clients::Clients;
use data_dir::DataDir;
use queries::Queries;
use shared::Shared;

/// How long cancelled queries get to tell their clients.
const CANCELLED_QUERY_GRACE: Duration = Duration::from_secs(1);

/// A backend that is listening. It keeps a session's definitions in `data_dir`, and gives each client a session that
/// shares them.
///
/// ```no_run
/// # async fn example(session: sunda::Session, queries: &tokio::runtime::Runtime) -> Result<(), Box<dyn std::error::Error>> {
/// let server = sunda::Server::bind(session, queries.handle().clone()).await?;
/// println!("Flight SQL is at {}", server.flight_addr()?);
/// server.run(async { drop(tokio::signal::ctrl_c().await) }).await?;
/// # Ok(())
/// # }
/// ```
pub struct Server {
    shared: Arc<Shared>,
    http: TcpListener,
    flight: TcpListener,
    tls: Option<tls::Identity>,
    _data_dir: DataDir,
}

impl Server {
    /// Locks `data_dir`, loads its definitions into the session, and listens. Starts no JVM.
    ///
    /// Queries run on `query_runtime`. That should be a multi-thread runtime with stacks of 32 MiB, and not the one
    /// that runs the server, so that neither Java nor a busy query holds up the network.
    pub async fn bind(session: Session, query_runtime: Handle) -> Result<Self> {
        let sunda = session.sunda().clone();
        let config = sunda.config();
        let tls = tls::Identity::load(config)?;
        let data_dir = DataDir::lock(&config.data_dir)?;
        let admin_token = data_dir.admin_token(config)?;
        let tokens = Tokens::new(admin_token.clone(), config.query_token.clone())?;
        if !config.workers.is_empty() {
            cluster_token(config)?;
        }
        let worker = Worker::new(&sunda, admin_token);
        let stages = worker.stages(&session);
        session.store_definitions_in(&config.data_dir)?;
        let (http, flight) =
            (listen("http_addr", &config.http_addr).await?, listen("flight_addr", &config.flight_addr).await?);

        let metrics = prometheus::Registry::new();
        let clients = Clients::new(session.clone());
        let queries = Queries::new(session, query_runtime, &metrics).map_err(Error::internal)?;
        metrics.register(sunda.collector()).map_err(Error::internal)?;
        metrics
            .register(Box::new(prometheus::process_collector::ProcessCollector::for_self()))
            .map_err(Error::internal)?;
        Ok(Self {
            shared: Arc::new(Shared { sunda, tokens, clients, queries, worker, stages, metrics }),
            http,
            flight,
            tls,
            _data_dir: data_dir,
        })
    }

    /// Where HTTP listens, which tells the port when the setting asks for any.
    pub fn http_addr(&self) -> std::io::Result<SocketAddr> {
        self.http.local_addr()
    }

    /// Where Flight SQL listens.
    pub fn flight_addr(&self) -> std::io::Result<SocketAddr> {
        self.flight.local_addr()
    }

    /// Serves until `shutdown` ends. Then it refuses new queries, gives running ones `shutdown_timeout` to finish, and
    /// cancels the rest.
    pub async fn run(self, shutdown: impl Future<Output = ()>) -> Result<()> {
        let Self { shared, http, flight, tls, _data_dir } = self;
        let (stop_flight, stopped) = oneshot::channel();
        let mut flight = std::pin::pin!(flight::serve(Arc::clone(&shared), flight, tls.as_ref(), stopped));
        let drain = async {
            shutdown.await;
            let timeout = shared.sunda.config().shutdown_timeout;
            tracing::info!("draining, for at most {timeout:?}");
            shared.queries.drain(timeout).await;
        };
        tokio::select! {
            result = &mut flight => return result,
            result = http::serve(Arc::clone(&shared), http, tls.as_ref()) => return result,
            () = drain => {}
        }
        let _ = stop_flight.send(());
        let _ = tokio::time::timeout(CANCELLED_QUERY_GRACE, flight).await;
        tracing::info!("stopped");
        Ok(())
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("http", &self.http).field("flight", &self.flight).finish_non_exhaustive()
    }
}

/// Whether the certificate and its key can be used, if they are set.
#[cfg(feature = "cli")]
pub(crate) fn check_tls(config: &crate::Config) -> Result<()> {
    tls::Identity::load(config).map(drop)
}

async fn listen(key: &str, address: &str) -> Result<TcpListener> {
    TcpListener::bind(address).await.map_err(|error| {
        Error::new(
            ErrorKind::Config,
            format!("cannot listen on {address}: {error}; stop what is there, or change {key}"),
        )
    })
}
