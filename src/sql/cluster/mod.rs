//! Runs a statement's stages on other processes, through datafusion-distributed.
//!
//! That library cuts the plan into stages and moves their rows. What is ours travels on a lease: one stream from the
//! coordinator to each worker, for as long as the statement runs. It carries definitions and jars one way and requests for
//! splits the other, and its end is how each side learns that the other has gone.

mod channel;
mod codec;
mod coordinator;
mod feed;
mod functions;
mod jar_cache;
mod lease;
mod messages;
mod run;
mod scan;
mod shipment;
mod statistics;
mod worker;

#[cfg(feature = "cli")]
pub(crate) use channel::{cause_of, endpoint};
pub(crate) use coordinator::cluster_token;
pub(super) use coordinator::distribute;
pub(crate) use messages::{from_ipc, to_ipc};
pub(crate) use worker::Worker;
