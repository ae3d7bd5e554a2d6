//! Java functions as DataFusion sees them.

mod aggregate;
mod assign;
mod coercion;
mod expand;
mod lateral;
mod literals;
mod scalar;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use arrow::array::ArrayRef;
use arrow::datatypes::{DataType, FieldRef};
use datafusion::common::ScalarValue;
use datafusion::logical_expr::{Expr, Signature, TypeSignature, Volatility};

pub(super) use aggregate::JavaAggregate;
pub(super) use assign::{Assign, assign};
pub(super) use expand::Expander;
#[cfg(feature = "server")]
pub(super) use lateral::ExpandExec;
pub(super) use lateral::LateralTable;
pub(super) use literals::beyond_double;
pub(super) use scalar::JavaScalar;

use super::definitions::FunctionEntry;
use crate::api::Sunda;
use crate::error::Result;
use crate::exchange::{Argument, canonical, convert};
use crate::function::{Function, Parameter};

/// A function as some calls write it: its name, its signatures, and the arguments that are literals.
pub(super) struct CallSite {
    pub(super) name: String,
    target: Target,
    constants: Vec<Option<ArrayRef>>,
    resolved: PerTypes<Resolution>,
}

enum Target {
    Defined(Vec<Arc<FunctionEntry>>, Sunda),
    /// From the Rust API, for an engine with its own SQL.
    Given(Function),
    /// On a worker, which has only what its coordinator resolved.
    #[cfg(feature = "server")]
    Resolved(Volatility),
}

/// A call whose argument types are known.
#[derive(Clone, Debug)]
pub(super) struct Resolution {
    pub(super) function: Function,
    pub(super) parameters: Vec<Parameter>,
    pub(super) declared_result: Option<DataType>,
    pub(super) nullable: bool,
}

#[cfg(feature = "server")]
impl CallSite {
    pub(super) fn resolved(name: String, is_volatile: bool, resolutions: Vec<(Vec<DataType>, Resolution)>) -> Self {
        let volatility = if is_volatile { Volatility::Volatile } else { Volatility::Stable };
        Self {
            name,
            target: Target::Resolved(volatility),
            constants: Vec::new(),
            resolved: PerTypes(resolutions.into()),
        }
    }

    /// For each list of argument types that planning has met.
    pub(super) fn resolutions(&self) -> Vec<(Vec<DataType>, Resolution)> {
        self.resolved.0.lock().clone()
    }

    pub(super) fn is_volatile(&self) -> bool {
        self.signature().volatility == Volatility::Volatile
    }
}

impl CallSite {
    pub(super) fn new(
        name: String,
        candidates: Vec<Arc<FunctionEntry>>,
        constants: Vec<Option<ArrayRef>>,
        sunda: Sunda,
    ) -> Self {
        Self { name, target: Target::Defined(candidates, sunda), constants, resolved: PerTypes::default() }
    }

    pub(super) fn given(name: &str, function: Function) -> Self {
        Self {
            name: name.to_owned(),
            target: Target::Given(function),
            constants: Vec::new(),
            resolved: PerTypes::default(),
        }
    }

    /// Within one statement, a name always means the same function.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.name == other.name && self.constants == other.constants
    }

    /// It takes any arguments as they are, since [`Self::resolve`] chooses and converts without losing anything.
    fn signature(&self) -> Signature {
        let volatility = match &self.target {
            Target::Defined(candidates, _) => {
                candidates.iter().map(|it| it.volatility()).max().unwrap_or(Volatility::Volatile)
            }
            Target::Given(_) => Volatility::Volatile,
            #[cfg(feature = "server")]
            Target::Resolved(volatility) => *volatility,
        };
        Signature::one_of(vec![TypeSignature::Nullary, TypeSignature::VariadicAny], volatility)
    }

    /// A literal is named as it is bound, so that calls of different overloads get different names.
    fn column_name(&self, arguments: &[Expr]) -> String {
        let name = |(position, argument): (usize, &Expr)| {
            let literal = self.constants.get(position).and_then(|it| ScalarValue::try_from_array(it.as_ref()?, 0).ok());
            literal.map_or_else(|| argument.schema_name().to_string(), |literal| format!("{literal:?}"))
        };
        format!("{}({})", self.name, arguments.iter().enumerate().map(name).collect::<Vec<_>>().join(","))
    }

    /// Chooses the signature. Uses no Java.
    fn resolve(&self, types: &[DataType]) -> Result<Resolution> {
        self.resolved.get_or_make(types, || self.choose(types))
    }

    fn choose(&self, types: &[DataType]) -> Result<Resolution> {
        let argument = |(position, data_type): (usize, &DataType)| match self.constants.get(position) {
            Some(Some(value)) => Ok(Parameter::Constant(Arc::clone(value))),
            _ => canonical(data_type).map(Parameter::Varying),
        };
        let in_function = |error: crate::Error| error.context(format_args!("function {}", self.name));
        let arguments = types.iter().enumerate().map(argument).collect::<Result<Vec<_>>>().map_err(in_function)?;
        match &self.target {
            #[cfg(feature = "server")]
            Target::Resolved(_) => {
                Err(in_function(crate::Error::internal("the coordinator planned other argument types")))
            }
            Target::Given(function) => Ok(Resolution {
                function: function.clone(),
                parameters: arguments,
                declared_result: None,
                nullable: true,
            }),
            Target::Defined(candidates, sunda) => {
                let (entry, parameters) =
                    coercion::choose(candidates, &arguments, &sunda.config().time_zone).map_err(in_function)?;
                let declared_result = entry.definition.signature.as_ref().map(|(_, result)| result.clone());
                Ok(Resolution {
                    function: entry.function(sunda)?,
                    parameters,
                    declared_result,
                    nullable: entry.nullable,
                })
            }
        }
    }
}

impl Resolution {
    /// The arguments in the signature's types. A literal is passed as it was bound, whatever DataFusion made of it.
    fn arguments(&self, site: &CallSite, values: impl IntoIterator<Item = Argument>) -> Result<Vec<Argument>> {
        let argument = |(position, (parameter, value)): (usize, (&Parameter, Argument))| match parameter {
            Parameter::Constant(literal) => Ok(Argument::constant(Arc::clone(literal))),
            Parameter::Varying(data_type) => {
                let in_argument = |error: crate::Error| {
                    error.context(format_args!("function {}: argument {}", site.name, position + 1))
                };
                Ok(Argument { array: convert(&value.array, data_type).map_err(in_argument)?, ..value })
            }
        };
        self.parameters.iter().zip(values).enumerate().map(argument).collect()
    }
}

fn types_of(fields: &[FieldRef]) -> Vec<DataType> {
    fields.iter().map(|field| field.data_type().clone()).collect()
}

// DataFusion compares and hashes functions to find equal expressions. A site equals only itself.
impl PartialEq for CallSite {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for CallSite {}

impl Hash for CallSite {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for CallSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// What a site has made for each list of argument types. It is no part of the function's identity.
struct PerTypes<T>(parking_lot::Mutex<Vec<(Vec<DataType>, T)>>);

impl<T: Clone> PerTypes<T> {
    fn get_or_make(&self, types: &[DataType], make: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut made = self.0.lock();
        if let Some((_, value)) = made.iter().find(|(other, _)| other == types) {
            return Ok(value.clone());
        }
        let value = make()?;
        made.push((types.to_vec(), value.clone()));
        Ok(value)
    }
}

impl<T> Default for PerTypes<T> {
    fn default() -> Self {
        Self(parking_lot::Mutex::default())
    }
}

impl<T> PartialEq for PerTypes<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for PerTypes<T> {}

impl<T> Hash for PerTypes<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T> fmt::Debug for PerTypes<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
