//! From a catalog to a pinned table, a plan, its splits and their scanners.

mod connection;
mod filter;
mod plan;
mod reduce;
mod table;
mod version;
mod writes;

use std::fmt;
use std::sync::Arc;

pub use connection::{Connection, IngestMode, TableDetails, TableKey};
pub use filter::FilterSupport;
pub use plan::{ScanPlan, ScanRequest, Split};
pub use reduce::{Measure, SortKey};
pub use table::Table;
pub use version::Version;
pub use writes::WriteMode;

use crate::call::{Decoder, Encoder, Operation};
use crate::error::{Error, ErrorKind, Result};
use crate::plugin::{Context, Factory, FactoryKind, Handle};
use crate::query::Query;
pub use crate::scan::{Comparison, Filter};
use crate::storage::with_local_jars;
use table::CATALOG_FACTORY;

/// Schemas of tables, served by a plugin. Every method blocks. It stays open while a clone or a table of it lives.
///
/// ```no_run
/// # fn example(sunda: &sunda::Sunda) -> Result<(), Box<dyn std::error::Error>> {
/// let shop = sunda.catalog("jdbc", [("jdbc_url", "jdbc:sqlite:shop.db"), ("driver_url", "sqlite-jdbc.jar")])?;
/// let customers = shop.table("main", "customers")?.ok_or("there is no such table")?;
/// println!("{}", customers.schema());
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Catalog {
    context: Context,
    factory: Factory,
    handle: Arc<Handle>,
}

impl Catalog {
    /// Its errors give its name, if it has one.
    pub(crate) fn open(
        context: &Context,
        plugin: &str,
        name: Option<&str>,
        properties: &[(String, String)],
    ) -> Result<Self> {
        let factory = context.registry.plugin(plugin)?.usual_factory(CATALOG_FACTORY, FactoryKind::Catalog)?;
        let factory = factory.for_source(name, properties);
        let properties = with_local_jars(context, factory.plugin(), properties)?;
        let call = factory.call(Operation::OpenCatalog, &properties, &Encoder::default(), context.query.as_ref());
        Ok(Self { handle: call.run()?.handle()?, context: context.clone(), factory })
    }

    #[cfg(feature = "sql")]
    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    #[cfg(feature = "sql")]
    pub(crate) fn keep_in(&self, place: &crate::plugin::UntilReload<Self>) {
        place.put(self.factory.plugin(), self.clone());
    }

    /// For keeping beyond the query that opened it.
    #[cfg(feature = "sql")]
    pub(crate) fn without_query(self) -> Self {
        Self { context: self.context.without_query(), ..self }
    }

    /// The same open catalog, with its calls and its tables running under a query.
    #[must_use]
    pub fn with_query(&self, query: &Query) -> Self {
        Self { context: self.context.with_query(query), ..self.clone() }
    }

    /// The names of the schemas. A source without schemas has the one schema `main`.
    pub fn schemas(&self) -> Result<Vec<String>> {
        self.handle.call(Operation::ListSchemas, self.context.query.as_ref()).run()?.data.list(Decoder::text)
    }

    /// The names of a schema's tables and views.
    pub fn tables(&self, schema: &str) -> Result<Vec<String>> {
        let mut request = Encoder::default();
        request.text(schema);
        let call = self.handle.call(Operation::ListTables, self.context.query.as_ref());
        call.request(request).run()?.data.list(Decoder::text)
    }

    /// Pins a table as it is now. Names match exactly; `None` when there is no such table.
    pub fn table(&self, schema: &str, name: &str) -> Result<Option<Table>> {
        let mut request = Encoder::default();
        request.text(schema).text(name);
        let reply = self.handle.call(Operation::ResolveTable, self.context.query.as_ref()).request(request).run()?;
        Table::from_reply(&self.context, &self.factory, reply)
    }

    /// The rows of a query in the source's own language, which is sent as it is.
    pub fn query(&self, text: &str) -> Result<Table> {
        let mut request = Encoder::default();
        request.text(text);
        let reply = self.handle.call(Operation::ResolveQuery, self.context.query.as_ref()).request(request).run()?;
        Table::from_reply(&self.context, &self.factory, reply)?.ok_or_else(|| {
            let message = format!("plugin {} takes no queries; name a table instead", self.factory.plugin().name());
            Error::new(ErrorKind::Unsupported, message)
        })
    }

    /// Runs a statement in the source's own language, which is sent as it is. Any rows that it gives are discarded.
    pub fn execute(&self, text: &str) -> Result<()> {
        let mut request = Encoder::default();
        request.text(text);
        let call = self.handle.call(Operation::RunStatement, self.context.query.as_ref()).request(request);
        if call.run()?.data.flag()? {
            return Ok(());
        }
        let message = format!("plugin {} runs no statements; use the source's own tools", self.factory.plugin().name());
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    /// Makes the plugin forget what it has cached of a table.
    pub fn refresh(&self, schema: &str, name: &str) -> Result<()> {
        let mut request = Encoder::default();
        request.text(schema).text(name);
        self.handle.call(Operation::RefreshTable, self.context.query.as_ref()).request(request).run().map(drop)
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Catalog").finish_non_exhaustive()
    }
}
