//! The plugins' tables of one statement, each pinned once: current states, past ones and system tables.

use std::collections::HashMap;
use std::sync::Arc;

use datafusion::common::ResolvedTableReference as Name;
use parking_lot::Mutex;

use super::pass_through;
use crate::api::Sunda;
use crate::catalog::{Table, Version};
use crate::error::{Error, ErrorKind, Result};
use crate::sql::definitions::{Definitions, Relation, expand, plugin_name};
use crate::sql::tables::find_table;

pub(super) struct Pins {
    definitions: Arc<Definitions>,
    /// With the statement's query.
    sunda: Sunda,
    pinned: Mutex<HashMap<Name, Table>>,
    /// For the name of a past state, the table and the version.
    versions: Mutex<HashMap<Name, (Name, Version)>>,
}

impl Pins {
    pub(super) fn new(definitions: Arc<Definitions>, sunda: Sunda) -> Self {
        Self { definitions, sunda, pinned: Mutex::default(), versions: Mutex::default() }
    }

    pub(super) fn name_version(&self, past: Name, current: Name, version: Version) {
        self.versions.lock().insert(past, (current, version));
    }

    /// Whether a name is for [`Self::pin`] to resolve.
    pub(super) fn serves(&self, name: &Name) -> bool {
        self.versions.lock().contains_key(name) || self.is_defined(name) || self.system_table(name).is_some()
    }

    fn is_defined(&self, name: &Name) -> bool {
        let relation = self.definitions.relations.get(name);
        relation.is_some_and(|entry| matches!(entry.relation, Relation::Table(_)))
            || self.definitions.catalogs.contains_key(&*name.catalog)
    }

    /// `t$snapshots` as `t` and `snapshots`.
    fn system_table<'a>(&self, name: &'a Name) -> Option<(Name, &'a str)> {
        let (table, system) = name.table.rsplit_once('$')?;
        Some((Name { table: table.into(), ..name.clone() }, system)).filter(|(table, _)| self.is_defined(table))
    }

    /// Blocks.
    pub(super) fn pin(&self, name: &Name) -> Result<Table> {
        if let Some(table) = self.pinned.lock().get(name) {
            return Ok(table.clone());
        }
        let version = self.versions.lock().get(name).cloned();
        let in_table = |table: &Name, error: Error| error.context(format_args!("table {}", table.table));
        let table = match (version, self.system_table(name)) {
            (Some((current, _)), _) if !self.serves(&current) => {
                let message =
                    format!("{} is not a plugin's table, so it has no versions; leave AS OF out", current.table);
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            (Some((current, version)), _) => {
                self.pin(&current)?.as_of(&version).map_err(|it| in_table(&current, it))?
            }
            // A table may have a `$` in its own name.
            (None, Some((table, system))) => match self.open(name) {
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    self.pin(&table)?.system_table(system).map_err(|it| in_table(&table, it))?
                }
                found => found?,
            },
            (None, None) => self.open(name)?,
        };
        Ok(self.keep(name.clone(), table))
    }

    /// The first state that was pinned under a name stays.
    fn keep(&self, name: Name, table: Table) -> Table {
        self.pinned.lock().entry(name).or_insert(table).clone()
    }

    fn open(&self, name: &Name) -> Result<Table> {
        let sunda = &self.sunda;
        if let Some(Relation::Table(table)) = self.definitions.relations.get(name).map(|entry| &entry.relation) {
            let open = || sunda.table(&plugin_name(sunda, &table.plugin), expand(&table.options)?, &table.columns);
            return open().map_err(|error| error.context(format_args!("table {}", name.table)));
        }
        let catalog = self.definitions.catalog(&name.catalog)?.open(sunda)?;
        if &*name.schema == pass_through::SCHEMA {
            return catalog.query(&name.table);
        }
        // Under the catalog's own spelling too, which the statement may also use.
        find_table(&catalog, name).map(|(exact, table)| self.keep(exact, table))
    }
}
