//! One signature of a function that SQL has defined.

use std::fmt::Write;
use std::sync::OnceLock;
use std::time::Instant;

use datafusion::logical_expr::Volatility;

use super::{Origin, expand, plugin_name};
use crate::api::Sunda;
use crate::error::{Error, Result, listing};
use crate::exchange::sql_name;
use crate::function::{DEFAULT_PLUGIN, Function, FunctionKind};
use crate::secrets::mask_value;
use crate::sql::syntax::{FunctionDefinition, Parameters, Place, quote};

/// The properties that the statement itself consumes. The rest reach the plugin.
const HOST_PROPERTIES: [&str; 4] = ["type", "always_nullable", "volatility", "expiration_time"];

pub(in crate::sql) struct FunctionEntry {
    pub(in crate::sql) place: Place,
    pub(in crate::sql) definition: FunctionDefinition,
    #[cfg_attr(not(feature = "server"), expect(dead_code))]
    pub(super) origin: Origin,
    /// When it was created, or loaded from a server's store.
    pub(in crate::sql) defined: Instant,
    pub(in crate::sql) nullable: bool,
    pub(in crate::sql) volatility: Volatility,
    /// Its identity: a function that is created again gets a new entry, and so new code.
    function: OnceLock<Function>,
    kind: OnceLock<FunctionKind>,
}

impl FunctionEntry {
    /// Checks the statement's own properties. Uses no Java.
    pub(in crate::sql) fn new(place: Place, definition: FunctionDefinition, origin: Origin) -> Result<Self> {
        let volatilities =
            [("volatile", Volatility::Volatile), ("stable", Volatility::Stable), ("immutable", Volatility::Immutable)];
        let nullable = choice(&definition, "always_nullable", &[("true", true), ("false", false)])?;
        let volatility = choice(&definition, "volatility", &volatilities)?;
        if property(&definition, "expiration_time").is_some_and(|minutes| !minutes.parse().is_ok_and(|it: u64| it > 0))
        {
            return Err(Error::invalid("property \"expiration_time\" must be a positive number of minutes"));
        }
        let kind = definition.kind.map(OnceLock::from).unwrap_or_default();
        Ok(Self {
            place,
            definition,
            kind,
            origin,
            defined: Instant::now(),
            nullable,
            volatility,
            function: OnceLock::new(),
        })
    }

    /// The function, under the query of `sunda` if that has one. Loads nothing.
    pub(in crate::sql) fn function(&self, sunda: &Sunda) -> Result<Function> {
        let function = match self.function.get() {
            Some(function) => function,
            None => self.build(sunda).map(|function| self.function.get_or_init(|| function))?,
        };
        Ok(sunda.context.query.as_ref().map_or_else(|| function.clone(), |query| function.with_query(query)))
    }

    fn build(&self, sunda: &Sunda) -> Result<Function> {
        let mut properties = expand(&self.definition.properties)?;
        properties.retain(|(key, _)| !HOST_PROPERTIES.contains(&key.as_str()));
        let plugin = match property(&self.definition, "type") {
            Some(kind) if !["java_udf", "starrocksjar"].contains(&kind.to_lowercase().as_str()) => {
                plugin_name(sunda, kind)
            }
            _ => DEFAULT_PLUGIN.to_owned(),
        };
        let mut function =
            Function::new(sunda.context.without_query(), &self.definition.name.name, properties).plugin(plugin);
        if let Some((_, result)) = &self.definition.signature {
            function = function.returns(result.clone());
        }
        Ok(if self.nullable { function } else { function.not_null() })
    }

    /// Blocks the first time, if the class is to say.
    pub(in crate::sql) fn kind(&self, sunda: &Sunda) -> Result<FunctionKind> {
        match self.known_kind() {
            Some(kind) => Ok(kind),
            None => self.function(sunda)?.kind().map(|kind| *self.kind.get_or_init(|| kind)),
        }
    }

    pub(in crate::sql) fn known_kind(&self) -> Option<FunctionKind> {
        self.kind.get().copied()
    }

    pub(in crate::sql) fn usage(&self) -> crate::Usage {
        self.function.get().map(Function::usage).unwrap_or_default()
    }

    pub(in crate::sql) fn parameters(&self) -> Option<&Parameters> {
        self.definition.signature.as_ref().map(|(parameters, _)| parameters)
    }

    /// Such as `mask(STRING, ...)`; only the name when the class gives the types.
    pub(in crate::sql) fn signature(&self) -> String {
        let name = &self.definition.name.name;
        self.parameters().map_or_else(|| name.clone(), |parameters| format!("{name}{parameters}"))
    }

    /// The properties, without their secrets.
    pub(in crate::sql) fn shown_properties(&self) -> impl Iterator<Item = (&str, String)> {
        self.definition.properties.iter().map(|(key, value)| (key.as_str(), mask_value(key, value)))
    }

    /// The statement that would create it, without its secrets.
    pub(in crate::sql) fn create_statement(&self) -> String {
        let name = datafusion::common::utils::quote_identifier(&self.definition.name.name);
        let kind = match self.definition.kind {
            Some(FunctionKind::Aggregate) => "AGGREGATE ",
            Some(FunctionKind::Table) => "TABLE ",
            _ => "",
        };
        let mut sql = match &self.place {
            Place::Global => format!("CREATE GLOBAL {kind}FUNCTION {name}"),
            Place::Database(database) => {
                format!("CREATE {kind}FUNCTION {}.{name}", datafusion::common::utils::quote_identifier(database))
            }
        };
        let mut properties: Vec<(&str, String)> = self.shown_properties().collect();
        let _ = match &self.definition.signature {
            Some((parameters, result)) => write!(sql, "{parameters} RETURNS {}", sql_name(result)),
            None => write!(sql, " AS '{}'", properties.remove(0).1.replace('\'', "''")),
        };
        let pairs: Vec<String> =
            properties.iter().map(|(key, value)| format!("{} = {}", quote(key), quote(value))).collect();
        if pairs.is_empty() { sql } else { format!("{sql} PROPERTIES ({})", pairs.join(", ")) }
    }
}

impl std::fmt::Display for Parameters {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names = self.types.iter().map(sql_name).chain(self.variadic.then(|| "...".to_owned()));
        write!(f, "({})", names.collect::<Vec<_>>().join(", "))
    }
}

fn property<'a>(definition: &'a FunctionDefinition, key: &str) -> Option<&'a str> {
    definition.properties.iter().find(|(other, _)| other == key).map(|(_, value)| value.as_str())
}

/// The first choice is the default.
fn choice<T: Copy>(definition: &FunctionDefinition, key: &str, choices: &[(&str, T)]) -> Result<T> {
    let Some(value) = property(definition, key) else { return Ok(choices[0].1) };
    choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value)).map(|(_, choice)| *choice).ok_or_else(|| {
        Error::invalid(format!("property {key:?} is {value:?}; use one of: {}", listing(choices.iter().map(|it| it.0))))
    })
}
