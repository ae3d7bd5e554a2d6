//! Runs our own statements.

mod activity;
mod functions;
mod relations;
mod resources;
mod show;

use std::sync::Arc;

use datafusion::error::Result;

pub(super) use relations::{RelationChange, apply_relation_change};
pub(super) use show::listing_for;

use super::Session;
use super::answer::Answer;
use super::definitions::{CatalogEntry, Origin, Relation, RelationEntry, should_create};
use super::syntax::{Command, Creation, FunctionName, Place};
use crate::api::Sunda;
use crate::error::{Error, ErrorKind, listing};

impl Session {
    /// `sunda` carries the statement's query.
    pub(super) async fn run_command(&self, command: Command, sql: String, sunda: &Sunda) -> Result<Answer> {
        let origin = |creation: Creation| Origin { sql, temporary: creation.temporary };
        let mut notice = None;
        match command {
            Command::Show(show) => return Ok(self.context.read_batch(listing_for(self, &show)?)?.into()),
            Command::CreateFunction(creation, definition) => {
                notice = self.create_function(creation, definition, origin(creation), sunda).await?
            }
            Command::DropFunction { name, parameters, if_exists } => {
                self.drop_function(&name, parameters.as_ref(), if_exists)?
            }
            Command::AddResources(kind, paths) => self.add_resources(kind, &paths)?,
            Command::DeleteResources(kind, paths) => self.delete_resources(kind, &paths)?,
            Command::CreateCatalog(creation, definition) => {
                self.create_catalog(creation, CatalogEntry::new(definition, origin(creation)), sunda).await?
            }
            Command::Kill(id) => self.kill_query(id)?,
            Command::DropCatalog { name, if_exists } => self.drop_catalog(&name, if_exists)?,
            Command::CreateTable(creation, definition) => {
                let name = self.resolve_name(definition.name.clone());
                let entry = RelationEntry { relation: Relation::Table(definition), origin: origin(creation) };
                apply_relation_change(self, RelationChange::Create(creation, name, entry), sunda).await?;
            }
        }
        Answer::nothing(&self.context, notice)
    }

    async fn create_catalog(&self, creation: Creation, entry: CatalogEntry, sunda: &Sunda) -> crate::Result<()> {
        let name = entry.definition.name.clone();
        let what = format!("catalog {name}");
        if self.context.catalog(&name).is_some() {
            return Err(Error::invalid(format!("{what} is the engine's own; choose another name")));
        }
        if !should_create(creation, self.definitions.snapshot().catalogs.contains_key(&name), &what)? {
            return Ok(());
        }
        let entry = Arc::new(entry);
        let (opening, under_query) = (Arc::clone(&entry), sunda.clone());
        sunda.spawn(move || opening.open(&under_query).map(drop)).await?;
        self.definitions.update(|definitions| {
            if should_create(creation, definitions.catalogs.contains_key(&name), &what)? {
                definitions.catalogs.insert(name, entry);
            }
            Ok(())
        })
    }

    fn drop_catalog(&self, name: &str, if_exists: bool) -> crate::Result<()> {
        self.definitions.update(|definitions| {
            if definitions.catalogs.remove(name).is_some() || if_exists {
                return Ok(());
            }
            let known = listing(definitions.catalogs.keys());
            Err(Error::new(ErrorKind::NotFound, format!("there is no catalog {name} to drop; there are: {known}")))
        })
    }

    /// Where a function goes when its statement does not say.
    pub(super) fn default_place(&self) -> Place {
        Place::Database(self.context.state_ref().read().config_options().catalog.default_schema.to_lowercase())
    }

    /// Where a name may mean a function, nearest first.
    pub(super) fn places_of(&self, name: &FunctionName) -> Vec<Place> {
        name.place.clone().map_or_else(|| vec![self.default_place(), Place::Global], |place| vec![place])
    }
}
