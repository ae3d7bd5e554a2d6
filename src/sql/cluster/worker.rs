//! A server's part in other servers' statements.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_flight::FlightData;
use datafusion::error::Result;
use datafusion::execution::SessionState;
use datafusion_distributed::{DistributedExt, WorkerQueryContext};
use futures::channel::mpsc;
use parking_lot::Mutex;
use prost::Message;
use tokio::io::AsyncWriteExt;
use tonic::Streaming;

use super::channel::{LEASE_HEADER, Peers};
use super::codec::Codec;
use super::functions::{Calls, KeptFunctions};
use super::jar_cache::JarCache;
use super::messages::{Code, Hashes, Offer, Reply, Said, Want, decode, frame, malformed};
use crate::api::Sunda;
use crate::error::{Error, ErrorKind};
use crate::jvm::manifest::RELEASE;
use crate::plugin::Properties;
use crate::query::Query;
use crate::sql::{Session, blocking};

pub(crate) struct Worker {
    token: String,
    jars: Arc<JarCache>,
    functions: KeptFunctions,
    leases: Mutex<HashMap<String, Arc<Leased>>>,
}

/// What a stage's scans and functions run under.
pub(super) struct Stage {
    /// With the query.
    pub(super) sunda: Sunda,
    pub(super) query: Query,
    jars: Arc<JarCache>,
    replies: mpsc::UnboundedSender<FlightData>,
}

struct Leased {
    stage: Arc<Stage>,
    offer: Offer,
    calls: Calls,
    peers: Peers,
}

/// Withdraws a lease, however its task ends.
struct Registration<'a>(&'a Worker, String);

impl Drop for Registration<'_> {
    fn drop(&mut self) {
        self.0.leases.lock().remove(&self.1);
        self.0.functions.forget_idle_and_failed();
    }
}

impl Stage {
    /// With the paths of this process's copies.
    pub(super) fn properties(&self, code: &Code) -> Properties {
        let files =
            code.files.iter().map(|(key, hash)| (key.clone(), self.jars.path(hash).to_string_lossy().into_owned()));
        code.properties.clone().into_iter().chain(files).collect()
    }

    pub(super) fn ask(&self, want: Want) {
        self.say(Said::Wants(want));
    }

    fn say(&self, said: Said) {
        let _ = self.replies.unbounded_send(frame(Reply { said: Some(said) }.encode_to_vec()));
    }
}

impl Worker {
    /// The token is what this worker shows to the others. Starts no JVM.
    pub(crate) fn new(sunda: &Sunda, token: String) -> Arc<Self> {
        let jars = Arc::new(JarCache::open(sunda.config().data_dir.join("jars"), sunda.config().worker_jar_cache_size));
        Arc::new(Self { token, jars, functions: KeptFunctions::default(), leases: Mutex::default() })
    }

    /// The library's service, which runs the stages of whoever holds a lease here.
    pub(crate) fn stages(self: &Arc<Self>, session: &Session) -> datafusion_distributed::Worker {
        let worker = Arc::clone(self);
        let stages = datafusion_distributed::Worker::from_session_builder(move |context| {
            std::future::ready(worker.state_for(context))
        });
        stages.with_runtime_env(session.context().runtime_env())
    }

    fn state_for(&self, WorkerQueryContext { mut builder, headers }: WorkerQueryContext) -> Result<SessionState> {
        let leased = headers.get(LEASE_HEADER).and_then(|name| self.leases.lock().get(name.to_str().ok()?).cloned());
        let leased = leased.ok_or_else(|| Error::new(ErrorKind::Cancelled, "the query has ended"))?;
        let config = builder.config().get_or_insert_default();
        leased.offer.options.iter().try_for_each(|(key, value)| config.options_mut().set(key, value))?;
        config.set_extension(Arc::clone(&leased.stage));
        let mut state = builder
            .with_distributed_user_codec(Codec(leased.calls.tables()))
            .with_distributed_channel_resolver(leased.peers.clone())
            .with_distributed_passthrough_headers(leased.peers.headers.clone())?
            .build();
        leased.calls.register(&mut state, &leased.offer.time_zone)?;
        Ok(state)
    }

    /// Serves a lease until its coordinator lets go of it. The caller then cancels the query.
    pub(crate) async fn serve_lease(
        self: Arc<Self>,
        (session, query): (Session, Query),
        mut requests: Streaming<FlightData>,
        replies: mpsc::UnboundedSender<FlightData>,
    ) -> Result<()> {
        session.activity.track(&query, "(stages of a coordinator's query)");
        session.activity.mark_executing(&query);
        let offer: Offer = decode(&receive(&mut requests).await?)?;
        let sunda = session.sunda.with_query(&query);
        blocking(|| require_alike(&sunda, &offer))?;
        let stage = Arc::new(Stage { sunda, query, jars: Arc::clone(&self.jars), replies });
        let _files = self.fetch_files(&offer, &stage, &mut requests).await?;
        let calls = Calls::from_offer(&offer, &stage, &self.functions)?;
        let peers = Peers::new(&stage.sunda, &self.token, &offer.lease)?;
        let registration = Registration(&self, offer.lease.clone());
        self.leases
            .lock()
            .insert(registration.1.clone(), Arc::new(Leased { stage: Arc::clone(&stage), offer, calls, peers }));
        stage.say(Said::Ready(true));
        // Nothing more is sent, so this is the end, in good order or not.
        let _ = requests.message().await;
        Ok(())
    }

    /// The files stay while the result lives.
    async fn fetch_files(
        &self,
        offer: &Offer,
        stage: &Stage,
        requests: &mut Streaming<FlightData>,
    ) -> Result<Vec<Arc<()>>> {
        let (mut held, mut lacking) = (Vec::new(), Vec::new());
        for (hash, size) in &offer.files {
            let (holder, is_present) = blocking(|| self.jars.hold(hash, *size))?;
            held.push(holder);
            lacking.extend((!is_present).then(|| hash.clone()));
        }
        stage.say(Said::Lacks(Hashes { all: lacking.clone() }));
        let unwritable = |error| self.jars.unwritable(&error);
        for hash in lacking {
            let (partial, mut left) = (self.jars.new_partial()?, offer.files[&hash]);
            let mut file = tokio::fs::File::create(&partial.0).await.map_err(unwritable)?;
            while left > 0 {
                let chunk = receive(requests).await?;
                left = left.checked_sub(chunk.len() as u64).ok_or_else(malformed)?;
                file.write_all(&chunk).await.map_err(unwritable)?;
            }
            file.flush().await.map_err(unwritable)?;
            blocking(|| self.jars.accept(&partial, &hash))?;
        }
        Ok(held)
    }
}

async fn receive(requests: &mut Streaming<FlightData>) -> crate::Result<prost::bytes::Bytes> {
    match requests.message().await {
        Ok(Some(data)) => Ok(data.data_body),
        Err(status) if status.code() == tonic::Code::OutOfRange => {
            Err(Error::new(ErrorKind::Config, "a coordinator's message is too large; raise max_request_size"))
        }
        _ => Err(Error::cancelled()),
    }
}

/// Anything that differs could change an answer. Starts no JVM.
fn require_alike(sunda: &Sunda, offer: &Offer) -> crate::Result<()> {
    let require = |what: &str, here: &str, there: &str| match here == there {
        true => Ok(()),
        false => Err(Error::new(
            ErrorKind::Config,
            format!("its {what} is {here}, and the coordinator's is {there}; make them alike"),
        )),
    };
    require("release of Sunda", RELEASE, &offer.release)?;
    require("time_zone", &sunda.config().time_zone, &offer.time_zone)?;
    crate::jvm::require_java_support(sunda.config())?;
    offer.plugins.iter().try_for_each(|(plugin, release)| {
        require(&format!("version of plugin {plugin}"), &sunda.context.registry.release_of(plugin)?, release)
    })
}
