//! One call into Java: its protocol, the threads that it runs on, and how it ends.

mod bootstrap;
mod bridge;
mod cpu_clock;
mod failure;
mod frame;
#[cfg(test)]
pub(crate) mod java_source;
mod jvmti;
pub(crate) mod monitor;
mod natives;
mod pool;
mod protocol;
mod running;
mod start;
mod state;
mod threads;
mod wakeup;
mod watchdog;

pub use bootstrap::JvmInfo;
pub(crate) use bridge::{Invocation, Jvm};
pub(crate) use frame::Output;
pub(crate) use pool::Pool;
pub(crate) use protocol::{Decoder, Encoder, Operation};
pub(crate) use running::{CallOwner, RunningCall, stuck_calls, wait_for_forced_calls};
#[cfg(feature = "sql")]
pub(crate) use running::{leave_functions_of, running_cpu_time};
#[cfg(feature = "sql")]
pub(crate) use wakeup::Wakeup;
