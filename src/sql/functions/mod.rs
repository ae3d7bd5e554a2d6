//! Java functions as DataFusion sees them.

mod aggregate;
mod assign;
mod call_site;
mod coercion;
mod expand;
mod lateral;
mod literals;
mod per_types;
mod scalar;

pub(super) use aggregate::JavaAggregate;
pub(super) use assign::{Assign, assign};
use call_site::types_of;
pub(super) use call_site::{CallSite, Resolution};
pub(super) use expand::Expander;
#[cfg(feature = "server")]
pub(super) use lateral::ExpandExec;
pub(super) use lateral::LateralTable;
pub(super) use literals::beyond_double;
use per_types::PerTypes;
pub(super) use scalar::JavaScalar;
