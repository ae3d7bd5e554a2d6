//! Functions, tables and catalogs as plain DataFusion objects, for engines with their own SQL.

use std::sync::Arc;

use datafusion::catalog::{CatalogProvider, MemoryCatalogProvider, SchemaProvider, TableProvider};
use datafusion::error::Result;
use datafusion::logical_expr::{AggregateUDF, ScalarUDF, WindowUDF};

use super::functions::{CallSite, JavaAggregate, JavaScalar};
use super::tables::{PluginTable, list_tables};
use crate::catalog::{Catalog, Table};
use crate::function::Function;
use crate::sql::async_methods;

impl Function {
    /// A volatile scalar function, which binds to the argument types of each call. Its instances serve every query that
    /// uses it, one thread at a time.
    ///
    /// ```no_run
    /// # async fn example(sunda: &sunda::Sunda) -> Result<(), Box<dyn std::error::Error>> {
    /// let context = sunda::datafusion::prelude::SessionContext::new();
    /// context.register_udf(sunda.function("udfs.jar", "com.acme.Mask").to_scalar_udf("mask"));
    /// let batches = context.sql("SELECT mask('0812345')").await?.collect().await?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn to_scalar_udf(&self, name: &str) -> ScalarUDF {
        JavaScalar::new(Arc::new(CallSite::given(name, self.clone())), name).into()
    }

    /// An aggregate for `GROUP BY` and whole tables. For `OVER`, use [`to_window_udf`](Self::to_window_udf) under
    /// another name.
    pub fn to_aggregate_udf(&self, name: &str) -> AggregateUDF {
        JavaAggregate::new(Arc::new(CallSite::given(name, self.clone())), name).into()
    }

    /// An aggregate as a window function, for any frame.
    pub fn to_window_udf(&self, name: &str) -> WindowUDF {
        JavaAggregate::new(Arc::new(CallSite::given(name, self.clone())), name).into()
    }
}

impl Table {
    /// A table that pushes projections, filters and limits down to the plugin.
    pub fn to_provider(&self) -> Arc<dyn TableProvider> {
        Arc::new(PluginTable::new(self.clone()))
    }
}

impl Catalog {
    /// A catalog that pins a table at each look-up. Its listings are those of now, so this blocks to make them.
    pub fn to_provider(&self) -> Result<Arc<dyn CatalogProvider>> {
        let provider = MemoryCatalogProvider::new();
        for (name, tables) in list_tables(self)? {
            provider.register_schema(&name.clone(), Arc::new(PluginSchema { catalog: self.clone(), name, tables }))?;
        }
        Ok(Arc::new(provider))
    }
}

#[derive(Debug)]
struct PluginSchema {
    catalog: Catalog,
    name: String,
    tables: Vec<String>,
}

impl SchemaProvider for PluginSchema {
    fn table_names(&self) -> Vec<String> {
        self.tables.clone()
    }

    async_methods!(
        async fn table(&self, name: &str) -> Result<Option<Arc<dyn TableProvider>>> {
            let (catalog, schema, name) = (self.catalog.clone(), self.name.clone(), name.to_owned());
            let table = self.catalog.context().pool.run(move || catalog.table(&schema, &name)).await?;
            Ok(table.as_ref().map(Table::to_provider))
        }
    );

    fn table_exist(&self, name: &str) -> bool {
        self.tables.iter().any(|other| other == name)
    }
}
