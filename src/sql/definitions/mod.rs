//! What a session's statements have defined.

mod function;
#[cfg(feature = "server")]
mod store;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use datafusion::catalog::TableProvider;
use datafusion::common::ResolvedTableReference;
use parking_lot::Mutex;

pub(super) use function::FunctionEntry;

use super::syntax::{CatalogDefinition, Creation, Place, TableDefinition};
use crate::api::Sunda;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::plugin::{Properties, UntilReload};

/// A snapshot. A statement keeps the one that it began with, so it finishes on the old code whatever is dropped.
#[derive(Clone, Default)]
pub(super) struct Definitions {
    /// A name holds several signatures.
    pub(super) functions: BTreeMap<(Place, String), Vec<Arc<FunctionEntry>>>,
    pub(super) catalogs: BTreeMap<String, Arc<CatalogEntry>>,
    pub(super) relations: BTreeMap<ResolvedTableReference, Arc<RelationEntry>>,
}

#[derive(Default)]
pub(super) struct Registry {
    current: Mutex<Arc<Definitions>>,
    /// Held through a change and its saving, which readers need not wait for.
    changing: Mutex<()>,
    save: OnceLock<Save>,
}

type Save = Box<dyn Fn(&Definitions) -> Result<()> + Send + Sync>;

/// The statement that made a definition.
#[derive(Clone)]
#[cfg_attr(not(feature = "server"), expect(dead_code))]
pub(super) struct Origin {
    pub(super) sql: String,
    pub(super) temporary: bool,
}

impl Registry {
    pub(super) fn snapshot(&self) -> Arc<Definitions> {
        Arc::clone(&self.current.lock())
    }

    /// From now on a change counts only once this has stored it.
    #[cfg(feature = "server")]
    fn save_with(&self, save: Save) {
        self.save.get_or_init(|| save);
    }

    pub(super) fn is_stored(&self) -> bool {
        self.save.get().is_some()
    }

    /// Applies all of a change, or none of it.
    pub(super) fn update<T>(&self, change: impl FnOnce(&mut Definitions) -> Result<T>) -> Result<T> {
        let changing = self.changing.lock();
        let replaced = self.snapshot();
        let mut next = Definitions::clone(&replaced);
        let result = change(&mut next)?;
        self.save.get().map_or(Ok(()), |save| save(&next))?;
        *self.current.lock() = Arc::new(next);
        // Closing what was dropped may call Java, which must not hold up other statements.
        drop(changing);
        drop(replaced);
        Ok(result)
    }
}

pub(super) struct CatalogEntry {
    pub(super) definition: CatalogDefinition,
    pub(super) origin: Origin,
    opening: Mutex<()>,
    opened: UntilReload<Catalog>,
}

impl CatalogEntry {
    pub(super) fn new(definition: CatalogDefinition, origin: Origin) -> Self {
        Self { definition, origin, opening: Mutex::default(), opened: UntilReload::default() }
    }

    /// Opens it at its first use, and again after a failure or a reload. Blocks.
    pub(super) fn open(&self, sunda: &Sunda) -> Result<Catalog> {
        let _opening = sunda.context.lock(&self.opening)?;
        let catalog = match self.opened.get() {
            Some(catalog) => catalog,
            None => {
                let CatalogDefinition { name, plugin, properties } = &self.definition;
                let catalog = expand(properties).and_then(|it| sunda.catalog(&plugin_name(sunda, plugin), it));
                let catalog = catalog.map_err(|error| error.context(format_args!("catalog {name}")))?.without_query();
                catalog.keep_in(&self.opened);
                catalog
            }
        };
        Ok(sunda.context.query.as_ref().map_or_else(|| catalog.clone(), |query| catalog.with_query(query)))
    }
}

/// A name for rows, which each statement resolves anew, so that it reads a fresh snapshot with current functions.
pub(super) struct RelationEntry {
    pub(super) relation: Relation,
    pub(super) origin: Origin,
}

pub(super) enum Relation {
    Table(TableDefinition),
    /// A view that uses a definition, or any view of a server's; with the default catalog and schema that its names mean.
    View([String; 2]),
    /// A server's external table in one of DataFusion's own formats, which is opened at its first use.
    Files(tokio::sync::OnceCell<Arc<dyn TableProvider>>),
}

/// Whether a creation should go ahead, given whether its name is taken.
pub(super) fn should_create(creation: Creation, exists: bool, what: impl std::fmt::Display) -> Result<bool> {
    if exists && !creation.or_replace && !creation.if_not_exists {
        return Err(Error::invalid(format!("{what} already exists; drop it, or use CREATE OR REPLACE")));
    }
    Ok(!exists || creation.or_replace)
}

/// SQL writes `STORED AS JDBC` as readily as `jdbc`.
pub(super) fn plugin_name(sunda: &Sunda, written: &str) -> String {
    let deployed = sunda.context.registry.deployed();
    let exact = deployed.iter().find(|name| *name == written);
    exact
        .or_else(|| deployed.iter().find(|name| name.eq_ignore_ascii_case(written)))
        .map_or(written, |it| it)
        .to_owned()
}

/// Replaces each `${env:NAME}` in the values. It happens at each use, so a secret is never part of a definition.
pub(super) fn expand(properties: &Properties) -> Result<Properties> {
    let expand_value = |key: &str, mut rest: &str| {
        let mut expanded = String::new();
        while let Some((before, after)) = rest.split_once("${env:") {
            let (name, after) = after
                .split_once('}')
                .ok_or_else(|| Error::invalid(format!("property {key:?}: ${{env: lacks its }}")))?;
            let value = Some(name)
                .filter(|name| !name.is_empty() && !name.contains(['=', '\0']))
                .and_then(|name| std::env::var(name).ok());
            let unset = || {
                Error::invalid(format!(
                    "property {key:?} needs the environment variable {name:?}; set it for this process"
                ))
            };
            expanded.extend([before, &value.ok_or_else(unset)?]);
            rest = after;
        }
        Ok(expanded + rest)
    };
    properties.iter().map(|(key, value)| Ok((key.clone(), expand_value(key, value)?))).collect()
}
