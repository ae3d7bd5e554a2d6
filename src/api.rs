//! The entry point, which ties the layers together.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use arrow::datatypes::Fields;
use prometheus::core::Collector;

use crate::call::{Jvm, JvmInfo};
use crate::catalog::{Catalog, Table};
use crate::config::Config;
use crate::error::Result;
use crate::function::Function;
use crate::jvm::signals;
use crate::metrics::SundaCollector;
use crate::plugin::{Context, FactoryKind, PluginStatus, to_properties};
use crate::query::{Query, QueryBuilder};
use crate::scan::{ScanSpec, Scanner};
use crate::storage::Storage;
use crate::write::{WriteSpec, Writer};

/// A set of plugins, and the way to the process's JVM. Clones are cheap, and share everything.
///
/// Methods that use Java block, and run it on the calling thread; from async code, put them in
/// [`spawn`](Self::spawn).
///
/// ```no_run
/// # fn example() -> Result<(), Box<dyn std::error::Error>> {
/// let sunda = sunda::Sunda::new(sunda::Config::load("/opt/sunda")?)?;
/// for plugin in sunda.plugins() {
///     println!("{} is {:?}", plugin.name, plugin.state);
/// }
/// # Ok(())
/// # }
/// ```
///
/// # Errors
///
/// Any use of Java can fail with [`JavaUnavailable`](crate::ErrorKind::JavaUnavailable) or
/// [`PluginFailed`](crate::ErrorKind::PluginFailed), and under a query with [`Cancelled`](crate::ErrorKind::Cancelled) or
/// [`TimedOut`](crate::ErrorKind::TimedOut). Each method's own section names only what it adds to these.
#[derive(Clone)]
pub struct Sunda {
    pub(crate) context: Context,
}

impl Sunda {
    /// Starts nothing: no JVM, no thread, and libjvm is not mapped.
    pub fn new(config: Config) -> Result<Self> {
        Ok(Self { context: Context::new(config) })
    }

    /// The settings that it was made with.
    pub fn config(&self) -> &Config {
        self.context.config()
    }

    /// Starts or adopts the JVM now, rather than at the first need. Under `keep_java_signals`, it also gives a running
    /// JVM its signals back.
    ///
    /// # Errors
    ///
    /// The kind is [`JavaUnavailable`](crate::ErrorKind::JavaUnavailable) if no JDK is found or the JVM refuses an option,
    /// and [`Config`](crate::ErrorKind::Config) if the process's JVM runs under other settings.
    pub fn start_jvm(&self) -> Result<JvmInfo> {
        let info = self.context.registry.jvm()?.info().clone();
        signals::restore_if_wanted();
        Ok(info)
    }

    /// The JVM, if Sunda has started or adopted it. Only looks.
    pub fn jvm(&self) -> Option<JvmInfo> {
        Jvm::get().map(|jvm| jvm.info().clone())
    }

    /// Every plugin that is deployed or has been used, by name. Starts no JVM.
    pub fn plugins(&self) -> Vec<PluginStatus> {
        self.context.registry.statuses()
    }

    /// Loads a plugin now, rather than at its first use.
    ///
    /// # Errors
    ///
    /// The kind is [`NotFound`](crate::ErrorKind::NotFound) if `jni_plugin_dir` has no folder of that name.
    pub fn load_plugin(&self, name: &str) -> Result<()> {
        self.context.registry.plugin(name).map(drop)
    }

    /// Replaces a plugin with what its folder holds now. Whatever is open finishes on the old code; functions and a
    /// session's catalogs move to the new at their next use. A failure leaves a working plugin in place.
    pub fn reload_plugin(&self, name: &str) -> Result<()> {
        self.context.registry.reload(name)
    }

    /// The JVM's and the plugins' metrics, for the host's own Prometheus registry.
    ///
    /// Collecting never starts a JVM, and waits at most two seconds for one that does not answer.
    ///
    /// ```no_run
    /// # fn example(sunda: &sunda::Sunda) -> Result<(), Box<dyn std::error::Error>> {
    /// let registry = sunda::prometheus::Registry::new();
    /// registry.register(sunda.collector())?;
    /// println!("{}", sunda::prometheus::TextEncoder::new().encode_to_string(&registry.gather())?);
    /// # Ok(())
    /// # }
    /// ```
    pub fn collector(&self) -> Box<dyn Collector> {
        Box::new(SundaCollector::new(Arc::clone(&self.context.registry)))
    }

    /// A builder for a query, with the `query_timeout` setting as its timeout.
    pub fn query(&self) -> QueryBuilder {
        self.config().query_timeout.into_iter().fold(Query::builder(), QueryBuilder::timeout)
    }

    /// The same plugins, with all that is made from the result running under a query. Without one, work has no
    /// deadline and no budget.
    #[must_use]
    pub fn with_query(&self, query: &Query) -> Self {
        Self { context: self.context.with_query(query) }
    }

    /// A class in a user's jar, or a method as `Class.method`. The jar may also be a list, a folder, a URL, or
    /// coordinates such as `maven:org.apache.commons:commons-text:1.12.0`. An empty path means the JDK, Hive's own
    /// functions, and the jars of `plugins/java_extensions` and `custom_lib`.
    pub fn function(&self, jar: impl AsRef<Path>, class: &str) -> Function {
        let jar = jar.as_ref().to_string_lossy();
        let file = Some(("file", &*jar)).filter(|_| !jar.is_empty());
        Function::new(self.context.clone(), class, to_properties(file.into_iter().chain([("symbol", class)])))
    }

    /// A function whose class is compiled from Java source, against the jars in its property `file`.
    ///
    /// ```no_run
    /// # fn example(sunda: &sunda::Sunda) -> Result<(), Box<dyn std::error::Error>> {
    /// let source = "public class Next { public long evaluate(long x) { return x + 1; } }";
    /// let next = sunda.function_from_source("next", source).scalar(&[sunda::arrow::datatypes::DataType::Int64])?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn function_from_source(&self, name: &str, source: &str) -> Function {
        Function::new(self.context.clone(), name, to_properties([("source", source)]))
    }

    /// Opens a plugin's scanner directly, without a catalog or a plan.
    ///
    /// # Errors
    ///
    /// The kind is [`NotFound`](crate::ErrorKind::NotFound) for an unknown plugin or factory,
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for a wrong property, and [`External`](crate::ErrorKind::External) if
    /// the source refuses.
    pub fn scanner(
        &self,
        plugin: &str,
        factory: &str,
        properties: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Scanner> {
        let factory = self.context.registry.factory(plugin, factory, FactoryKind::Scanner)?;
        Scanner::open(&self.context, &ScanSpec::whole(&factory, &to_properties(properties)))
    }

    /// Opens a plugin's writer directly, for batches of these columns.
    pub fn writer(
        &self,
        plugin: &str,
        factory: &str,
        properties: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
        columns: &Fields,
    ) -> Result<Writer> {
        let factory = self.context.registry.factory(plugin, factory, FactoryKind::Writer)?;
        WriteSpec::new(&self.context, factory, to_properties(properties), columns)?.open()
    }

    /// Opens the files under a location such as `s3://bucket` or `hdfs://namenode/data`. The plugin `storage` serves
    /// all of Hadoop's file systems.
    ///
    /// ```no_run
    /// # async fn example(sunda: &sunda::Sunda, key: &str, secret: &str) -> Result<(), Box<dyn std::error::Error>> {
    /// use sunda::object_store::ObjectStoreExt;
    ///
    /// let keys = [("s3.region", "us-east-1"), ("s3.access_key", key), ("s3.secret_key", secret)];
    /// let store = sunda.storage("storage", "s3://bucket", keys)?;
    /// let bytes = store.get(&"orders/0.parquet".into()).await?.bytes().await?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn storage(
        &self,
        plugin: &str,
        location: &str,
        properties: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Storage> {
        Storage::open(&self.context, plugin, location, &to_properties(properties))
    }

    /// Opens a plugin's catalog.
    ///
    /// # Errors
    ///
    /// The kind is [`NotFound`](crate::ErrorKind::NotFound) for an unknown plugin or factory,
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for a wrong property, and [`External`](crate::ErrorKind::External) if
    /// the source refuses.
    pub fn catalog(
        &self,
        plugin: &str,
        properties: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Catalog> {
        Catalog::open(&self.context, plugin, None, &to_properties(properties))
    }

    /// Pins one table outside any catalog, as `CREATE EXTERNAL TABLE` defines it. With no `columns`, the source gives
    /// them.
    ///
    /// ```no_run
    /// # fn example(sunda: &sunda::Sunda) -> Result<(), Box<dyn std::error::Error>> {
    /// let orders = sunda.table("paimon", [("location", "/data/warehouse/shop.db/orders")], &Default::default())?;
    /// let first = orders.as_of(&sunda::Version::Named("1".into()))?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn table(
        &self,
        plugin: &str,
        options: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
        columns: &Fields,
    ) -> Result<Table> {
        Table::open(&self.context, plugin, to_properties(options), columns)
    }

    /// Runs blocking work on Sunda's own threads, at most `java_threads` at once: the async form of any method here.
    /// It starts at once, and works under any runtime. Work that has begun goes on if the future is dropped.
    ///
    /// ```no_run
    /// # async fn example(sunda: &sunda::Sunda) -> Result<(), Box<dyn std::error::Error>> {
    /// let opener = sunda.clone();
    /// let schemas = sunda.spawn(move || opener.catalog("paimon", [("warehouse", "/data/warehouse")])?.schemas()).await?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn spawn<T, F>(&self, work: F) -> impl Future<Output = Result<T>> + Send + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce() -> Result<T> + Send + 'static,
    {
        self.context.pool.run(work)
    }
}

impl fmt::Debug for Sunda {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sunda").field("config", self.config()).field("query", &self.context.query).finish()
    }
}
