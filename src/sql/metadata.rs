//! Catalogs, schemas and tables, as a client's browser asks for them: only the catalogs that it names are opened.

use datafusion::datasource::TableType;
use datafusion::error::Result;

use super::Session;
use super::definitions::Relation;
use crate::query::Query;

impl Session {
    pub(crate) fn catalog_names(&self) -> Vec<String> {
        self.context.catalog_names().into_iter().chain(self.definitions.snapshot().catalogs.keys().cloned()).collect()
    }

    pub(crate) async fn schema_names(&self, catalog: &str, query: &Query) -> Result<Vec<String>> {
        let sunda = self.sunda.with_query(query);
        match self.definitions.snapshot().catalogs.get(catalog).cloned() {
            Some(entry) => Ok(self.sunda.spawn(move || entry.open(&sunda)?.schemas()).await?),
            None => Ok(self.context.catalog(catalog).map(|own| own.schema_names()).unwrap_or_default()),
        }
    }

    /// Each table's name, and whether it is a view.
    pub(crate) async fn table_names(&self, catalog: &str, schema: &str, query: &Query) -> Result<Vec<(String, bool)>> {
        let definitions = self.definitions.snapshot();
        if let Some(entry) = definitions.catalogs.get(catalog).cloned() {
            let (sunda, schema) = (self.sunda.with_query(query), schema.to_owned());
            let names = self.sunda.spawn(move || entry.open(&sunda)?.tables(&schema)).await?;
            return Ok(names.into_iter().map(|name| (name, false)).collect());
        }
        let defined =
            definitions.relations.iter().filter(|(name, _)| *name.catalog == *catalog && *name.schema == *schema);
        let mut tables: Vec<_> = defined
            .map(|(name, entry)| (name.table.to_string(), matches!(entry.relation, Relation::View(_))))
            .collect();
        if let Some(own) = self.context.catalog(catalog).and_then(|catalog| catalog.schema(schema)) {
            for name in own.table_names() {
                tables.push((name.clone(), own.table_type(&name).await? == Some(TableType::View)));
            }
        }
        Ok(tables)
    }

    #[cfg(feature = "server")]
    pub(crate) async fn table_schema(
        &self,
        name: datafusion::common::TableReference,
        query: &Query,
    ) -> Result<arrow::datatypes::SchemaRef> {
        let scope = super::planner::Scope::new(self, self.definitions.snapshot(), &self.sunda.with_query(query));
        match scope.columns_of(&self.resolve_name(name.clone())).await? {
            Some(columns) => Ok(columns),
            None => Ok(self.context.table_provider(name).await?.schema()),
        }
    }
}
