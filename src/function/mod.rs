//! Users' Java functions: Arrow in, Arrow out.

mod binding;
mod instances;
mod scalar;

use std::fmt;
use std::sync::Arc;

use arrow::array::Datum;
use arrow::datatypes::DataType;
use parking_lot::Mutex;

pub(crate) use binding::{Binding, Parameter};
pub use scalar::ScalarFunction;

use crate::error::Result;
use crate::jvm::{Encoder, Operation};
use crate::plugin::{Context, FactoryKind, Handle, Properties};
use crate::query::Query;
use crate::usage::{Meter, Usage};

/// The plugin that runs users' jars unless another is named.
pub(crate) const DEFAULT_PLUGIN: &str = "java-udf";

/// A function in a user's jar. Nothing is loaded until it is bound to types, as by [`scalar`](Self::scalar).
///
/// Its code is loaded once, and shared by its clones and by all that is bound from them, which keeps running that
/// code even if the jar changes. To pick up a new jar, make a new `Function`.
#[derive(Clone)]
#[must_use]
pub struct Function {
    context: Context,
    plugin: String,
    name: String,
    properties: Properties,
    result: Option<DataType>,
    nullable: bool,
    code: Arc<Code>,
}

/// What a definition has loaded, for each factory that it was used through.
#[derive(Default)]
struct Code {
    loaded: Mutex<Vec<(&'static str, Arc<Handle>)>>,
    meter: Arc<Meter>,
}

impl Function {
    pub(crate) fn new(context: Context, name: &str, properties: Properties) -> Self {
        let (plugin, name) = (DEFAULT_PLUGIN.to_owned(), name.to_owned());
        Self { context, plugin, name, properties, result: None, nullable: true, code: Arc::default() }
    }

    /// Sets a property of the plugin's, such as `static_load`. The result is a new definition, with its own code.
    pub fn property(mut self, key: &str, value: impl Into<String>) -> Self {
        let key = key.to_lowercase();
        self.properties.retain(|(other, _)| *other != key);
        self.properties.push((key, value.into()));
        Self { code: Arc::default(), ..self }
    }

    /// Runs it in another plugin than `java-udf`.
    pub fn plugin(self, name: impl Into<String>) -> Self {
        Self { plugin: name.into(), code: Arc::default(), ..self }
    }

    /// Declares the result's type, which is otherwise taken from the class.
    pub fn returns(self, result: DataType) -> Self {
        Self { result: Some(result), ..self }
    }

    /// Declares that the result is never null, which makes a null an error.
    pub fn not_null(self) -> Self {
        Self { nullable: false, ..self }
    }

    /// The same function, with the same loaded code, running under a query.
    pub fn with_query(&self, query: &Query) -> Self {
        Self { context: self.context.with_query(query), ..self.clone() }
    }

    /// Binds it as a scalar function of these arguments. This is a Java use, and blocks.
    pub fn scalar(&self, arguments: &[DataType]) -> Result<ScalarFunction> {
        self.scalar_of(&arguments.iter().cloned().map(Parameter::Varying).collect::<Vec<_>>())
    }

    /// As [`scalar`](Self::scalar), with an example of each argument. A [`Scalar`](arrow::array::Scalar) is a
    /// constant, which the function may use in choosing its types, so every call must pass that same value.
    pub fn scalar_for(&self, examples: &[&dyn Datum]) -> Result<ScalarFunction> {
        self.scalar_of(&examples.iter().map(|example| Parameter::like(*example)).collect::<Vec<_>>())
    }

    pub(crate) fn scalar_of(&self, parameters: &[Parameter]) -> Result<ScalarFunction> {
        Ok(ScalarFunction::new(self.bind("scalar", parameters)?))
    }

    /// What this definition's calls have used.
    pub fn usage(&self) -> Usage {
        self.code.meter.read()
    }

    fn bind(&self, factory: &'static str, parameters: &[Parameter]) -> Result<Binding> {
        self.context.query.iter().for_each(|query| query.note_function(&self.name));
        Binding::new(&self.load(factory)?, self.context.clone(), parameters, self.result.as_ref(), self.nullable)
    }

    /// A failure is not kept: the jar may be there next time.
    pub(crate) fn load(&self, factory_name: &'static str) -> Result<Arc<Handle>> {
        let mut loaded = self.code.loaded.lock();
        if let Some((_, code)) = loaded.iter().find(|(name, _)| *name == factory_name) {
            return Ok(Arc::clone(code));
        }
        let factory = self.context.registry.factory(&self.plugin, factory_name, FactoryKind::Function)?;
        let factory = factory.about(format!("function {}", self.name), Arc::clone(&self.code.meter));
        let query = self.context.query.as_ref();
        let code =
            factory.call(Operation::LoadFunction, &self.properties, &Encoder::default(), query).run()?.handle()?;
        loaded.push((factory_name, Arc::clone(&code)));
        Ok(code)
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Function").field("plugin", &self.plugin).field("name", &self.name).finish_non_exhaustive()
    }
}
