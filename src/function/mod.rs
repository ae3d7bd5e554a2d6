//! Users' Java functions: Arrow in, Arrow out.

mod aggregate;
mod binding;
mod distinct;
#[cfg(feature = "server")]
mod export;
mod instances;
mod scalar;
mod table;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use arrow::array::Datum;
use arrow::datatypes::DataType;
use parking_lot::Mutex;

pub use aggregate::{AggregateFunction, Groups, Window};
pub(crate) use binding::{Binding, Parameter, TRY};
pub use scalar::ScalarFunction;
pub use table::{Expansion, TableFunction};

use crate::call::{Decoder, Encoder, Operation};
use crate::error::Result;
use crate::plugin::{Context, FactoryKind, Handle, Properties, UntilReload};
use crate::query::Query;
use crate::storage::with_local_jars;
use crate::usage::{Meter, Usage};

/// The plugin that runs users' jars unless another is named.
pub(crate) const DEFAULT_PLUGIN: &str = "java-udf";

static LOADS: AtomicU64 = AtomicU64::new(0);

/// What a function does with rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FunctionKind {
    /// One value a row.
    Scalar,
    /// One value a group, or a window frame.
    Aggregate,
    /// Any number of rows for each row.
    Table,
}

impl FunctionKind {
    /// Java names a kind by its position here.
    const ALL: [Self; 3] = [Self::Scalar, Self::Aggregate, Self::Table];

    fn factory(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Aggregate => "aggregate",
            Self::Table => "table",
        }
    }
}

/// A function in a user's jar. Nothing is loaded until it is bound to types, as by [`scalar`](Self::scalar).
///
/// Its code is loaded once, and shared by its clones and by all that is bound from them, which keeps running that
/// code even if the jar changes. To pick up a new jar, make a new `Function`. A reload of its plugin takes
/// the jar anew too.
///
/// ```no_run
/// # fn example(sunda: &sunda::Sunda, batch: &sunda::arrow::array::RecordBatch) -> Result<(), Box<dyn std::error::Error>> {
/// use sunda::arrow::datatypes::DataType;
///
/// let mask = sunda.function("udfs.jar", "com.acme.Mask").immutable().not_null();
/// let masked = mask.scalar(&[DataType::Utf8])?.call(batch)?;
/// println!("{} rows took {:?}", masked.len(), mask.usage().time);
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
#[must_use]
pub struct Function {
    context: Context,
    plugin: String,
    name: String,
    properties: Properties,
    result: Option<DataType>,
    nullable: bool,
    pub(crate) immutable: bool,
    /// These reach each binding. Unlike the properties, they are no part of what is loaded.
    settings: Properties,
    code: Arc<Code>,
}

/// What a definition has loaded, for each kind that it was used as.
#[derive(Default)]
struct Code {
    /// Held through a load, so that concurrent first uses load once, while looking never waits for Java.
    loading: Mutex<()>,
    loaded: [UntilReload<Arc<Loaded>>; 3],
    meter: Arc<Meter>,
}

struct Loaded {
    /// Unique in this process.
    #[cfg_attr(not(feature = "server"), expect(dead_code))]
    number: u64,
    handle: Arc<Handle>,
    /// What the class says it is.
    kind: FunctionKind,
    inferred: Properties,
}

impl Function {
    pub(crate) fn new(context: Context, name: &str, properties: Properties) -> Self {
        let (plugin, name) = (DEFAULT_PLUGIN.to_owned(), name.to_owned());
        Self {
            context,
            plugin,
            name,
            properties,
            result: None,
            nullable: true,
            immutable: false,
            settings: Properties::new(),
            code: Arc::default(),
        }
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

    /// Makes a scalar function give null for a row on which it throws an exception, as SQL's `try` does. Such rows are
    /// counted in [`Usage::caught_rows`].
    pub fn null_on_exception(mut self) -> Self {
        self.settings.push((TRY.to_owned(), String::new()));
        self
    }

    /// Declares that equal arguments give equal results, so that a costly scalar function runs once for the equal rows of
    /// a batch.
    pub fn immutable(self) -> Self {
        Self { immutable: true, ..self }
    }

    /// The same function, with the same loaded code, running under a query.
    pub fn with_query(&self, query: &Query) -> Self {
        Self { context: self.context.with_query(query), ..self.clone() }
    }

    #[cfg(feature = "sql")]
    pub(crate) fn with_settings(mut self, settings: Properties) -> Self {
        self.settings.extend(settings);
        self
    }

    #[cfg(feature = "server")]
    pub(crate) fn settings(&self) -> &Properties {
        &self.settings
    }

    #[cfg(feature = "server")]
    pub(crate) fn time_zone(&self) -> &str {
        self.context.time_zone()
    }

    /// Binds it as a scalar function of these arguments. This is a Java use, and blocks.
    ///
    /// # Errors
    ///
    /// The kind is [`NotFound`](crate::ErrorKind::NotFound) for a missing jar or class, and
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) if no single method is the best for these types.
    pub fn scalar(&self, arguments: &[DataType]) -> Result<ScalarFunction> {
        self.scalar_of(&Parameter::varying(arguments))
    }

    /// As [`scalar`](Self::scalar), with an example of each argument. A [`Scalar`](arrow::array::Scalar) is a
    /// constant, which the function may use in choosing its types, so every call must pass that same value.
    ///
    /// ```no_run
    /// # fn example(sunda: &sunda::Sunda) -> Result<(), Box<dyn std::error::Error>> {
    /// use sunda::arrow::array::{Int32Array, StringArray};
    ///
    /// let (names, length) = (StringArray::from(vec!["Selat Sunda"]), Int32Array::new_scalar(5));
    /// let left = sunda.function("maven:org.apache.commons:commons-lang3:3.17.0", "org.apache.commons.lang3.StringUtils.left");
    /// let starts = left.scalar_for(&[&names, &length])?.call_with(&[&names, &length], 1)?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn scalar_for(&self, examples: &[&dyn Datum]) -> Result<ScalarFunction> {
        self.scalar_of(&Parameter::like(examples))
    }

    pub(crate) fn scalar_of(&self, parameters: &[Parameter]) -> Result<ScalarFunction> {
        Ok(ScalarFunction::new(self.bind(FunctionKind::Scalar, parameters)?))
    }

    /// Gives the types in which the code that is chosen for these arguments takes them. It blocks.
    #[cfg(feature = "sql")]
    pub(crate) fn parameter_types(&self, kind: FunctionKind, parameters: &[Parameter]) -> Result<Vec<DataType>> {
        Ok(self.bind(kind, parameters)?.parameters)
    }

    /// Gives the result's type, and what else the plugin says of the result. It blocks.
    #[cfg(feature = "sql")]
    pub(crate) fn result_of(&self, kind: FunctionKind, parameters: &[Parameter]) -> Result<(DataType, Properties)> {
        self.bind(kind, parameters).map(|binding| (binding.result_type().clone(), binding.result_properties))
    }

    /// Binds it as an aggregate or window function of these arguments. Blocks.
    pub fn aggregate(&self, arguments: &[DataType]) -> Result<AggregateFunction> {
        self.aggregate_of(&Parameter::varying(arguments))
    }

    /// As [`aggregate`](Self::aggregate), with examples as [`scalar_for`](Self::scalar_for) takes them.
    pub fn aggregate_for(&self, examples: &[&dyn Datum]) -> Result<AggregateFunction> {
        self.aggregate_of(&Parameter::like(examples))
    }

    pub(crate) fn aggregate_of(&self, parameters: &[Parameter]) -> Result<AggregateFunction> {
        Ok(AggregateFunction::new(self.bind(FunctionKind::Aggregate, parameters)?))
    }

    /// Binds it as a table function of these arguments. A declared result is a struct of its columns. Blocks.
    pub fn table(&self, arguments: &[DataType]) -> Result<TableFunction> {
        self.table_of(&Parameter::varying(arguments))
    }

    /// As [`table`](Self::table), with examples as [`scalar_for`](Self::scalar_for) takes them.
    pub fn table_for(&self, examples: &[&dyn Datum]) -> Result<TableFunction> {
        self.table_of(&Parameter::like(examples))
    }

    pub(crate) fn table_of(&self, parameters: &[Parameter]) -> Result<TableFunction> {
        TableFunction::new(self.bind(FunctionKind::Table, parameters)?)
    }

    /// What its class is. A class that could be a table function or a scalar one counts as scalar. Blocks.
    pub fn kind(&self) -> Result<FunctionKind> {
        Ok(self.load(FunctionKind::Scalar)?.kind)
    }

    /// The properties that its class settles, such as a Hive function's `volatility` and `hive_version`. Blocks.
    pub fn inferred_properties(&self) -> Result<Vec<(String, String)>> {
        Ok(self.load(FunctionKind::Scalar)?.inferred.clone())
    }

    /// As [`inferred_properties`](Self::inferred_properties), but only looks.
    #[cfg(feature = "sql")]
    pub(crate) fn loaded_properties(&self) -> Properties {
        self.code.loaded.iter().find_map(UntilReload::get).map(|loaded| loaded.inferred.clone()).unwrap_or_default()
    }

    /// Takes its jars as they are now. Blocks.
    #[cfg(feature = "sql")]
    pub(crate) fn load_as(&self, kind: FunctionKind) -> Result<()> {
        self.load(kind).map(drop)
    }

    /// What this definition's calls have used.
    pub fn usage(&self) -> Usage {
        self.code.meter.read()
    }

    fn bind(&self, kind: FunctionKind, parameters: &[Parameter]) -> Result<Binding> {
        if let Some(query) = &self.context.query {
            query.note_function(&self.name);
        }
        let call = (parameters, self.result.as_ref(), &self.settings);
        Binding::new(&self.load(kind)?.handle, self.context.clone(), call, (self.nullable, self.immutable))
    }

    /// A failure is not kept: the jar may be there next time.
    fn load(&self, used_as: FunctionKind) -> Result<Arc<Loaded>> {
        let (_loading, kept) = (self.context.lock(&self.code.loading)?, &self.code.loaded[used_as as usize]);
        if let Some(loaded) = kept.get() {
            return Ok(loaded);
        }
        let factory = self.context.registry.factory(&self.plugin, used_as.factory(), FactoryKind::Function)?;
        let factory = factory.for_function(&self.name, Arc::clone(&self.code.meter));
        let query = self.context.query.as_ref();
        let properties = with_local_jars(&self.context, factory.plugin(), &self.properties)?;
        let mut reply = factory.call(Operation::LoadFunction, &properties, &Encoder::default(), query).run()?;
        let (handle, kind) =
            (reply.handle()?, *FunctionKind::ALL.get(reply.data.count()?).ok_or_else(Decoder::malformed)?);
        let loaded = Arc::new(Loaded {
            number: LOADS.fetch_add(1, Ordering::Relaxed),
            handle,
            kind,
            inferred: reply.data.properties()?,
        });
        kept.put(factory.plugin(), Arc::clone(&loaded));
        Ok(loaded)
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Function").field("plugin", &self.plugin).field("name", &self.name).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::call::java_source::{SPI, assert_ordinals};

    #[test]
    fn java_numbers_the_kinds_alike() {
        assert_ordinals(SPI, "FunctionKind", FunctionKind::ALL.into_iter().zip(0..));
    }
}
