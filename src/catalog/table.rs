//! A table as one statement sees it.

use std::fmt;
use std::sync::Arc;

use arrow::datatypes::{Field, Fields, Schema, SchemaRef};

use super::Version;
use crate::call::{Decoder, Encoder, Operation};
use crate::error::{Error, ErrorKind, Result};
use crate::exchange::{canonical, decode_fields, encode_fields, require_supported};
use crate::plugin::{Context, Factory, FactoryKind, Handle, Properties, Reply};
use crate::query::Query;
use crate::scan::{ScanSpec, find_column};
use crate::storage::with_local_jars;

/// The names that a plugin's catalog and scanner factories go by, unless it has only one of the kind.
pub(super) const CATALOG_FACTORY: &str = "catalog";
const SCANNER_FACTORY: &str = "reader";

/// A pinned table: every plan of it reads the same version, where the source has versions.
#[derive(Clone)]
pub struct Table {
    pub(super) context: Context,
    pub(super) factory: Factory,
    pub(super) source: Source,
    pub(super) schema: SchemaRef,
    /// For each column of the schema, the source's own. They differ where columns were declared.
    pub(super) source_columns: Fields,
    /// Empty when the source gives the columns.
    pub(super) declared: Fields,
    hidden: Fields,
    estimated_rows: Option<u64>,
    estimated_bytes: Option<u64>,
}

#[derive(Clone)]
pub(super) enum Source {
    /// The plugin plans it.
    Planned(Arc<Handle>),
    /// One scan with these properties reads all of it.
    Scanned(Properties),
}

impl Table {
    pub(super) fn from_reply(context: &Context, factory: &Factory, mut reply: Reply) -> Result<Option<Self>> {
        let Some(handle) = reply.created else { return Ok(None) };
        let table = Self::new(context, factory, Source::Planned(handle), decode_fields(&mut reply.data)?);
        let (estimated_rows, estimated_bytes) = (reply.data.optional_number()?, reply.data.optional_number()?);
        Ok(Some(Self { estimated_rows, estimated_bytes, hidden: decode_fields(&mut reply.data)?, ..table }))
    }

    fn new(context: &Context, factory: &Factory, source: Source, columns: Fields) -> Self {
        Self {
            context: context.clone(),
            factory: factory.clone(),
            source,
            schema: Arc::new(Schema::new(columns.clone())),
            source_columns: columns,
            declared: Fields::empty(),
            hidden: Fields::empty(),
            estimated_rows: None,
            estimated_bytes: None,
        }
    }

    /// A table outside any catalog. The option `factory` names a scanner to read it through; without that, the
    /// plugin's catalog factory is asked first.
    pub(crate) fn open(context: &Context, plugin: &str, mut options: Properties, declared: &Fields) -> Result<Self> {
        let plugin = context.registry.plugin(plugin)?;
        let named = options.extract_if(.., |(key, _)| key.eq_ignore_ascii_case("factory")).last().map(|(_, name)| name);
        let options = with_local_jars(context, &plugin, &options)?.into_owned();
        let catalog = plugin.usual_factory(CATALOG_FACTORY, FactoryKind::Catalog).ok();
        let catalog = catalog.map(|factory| factory.for_source(None, &options));
        if let Some(factory) = catalog.filter(|factory| named.as_deref().is_none_or(|name| name == factory.name())) {
            let mut more = Encoder::default();
            encode_fields(&mut more, declared)?;
            let reply = factory.call(Operation::OpenTable, &options, &more, context.query.as_ref()).run()?;
            if let Some(table) = Self::from_reply(context, &factory, reply)? {
                return table.declared_as(declared);
            }
        }
        let factory = match named {
            Some(name) => plugin.factory(&name, FactoryKind::Scanner)?,
            None => plugin.usual_factory(SCANNER_FACTORY, FactoryKind::Scanner)?,
        };
        let factory = factory.for_source(None, &options);
        let columns = match declared.is_empty() {
            true => ScanSpec::whole(&factory, &options).open(context)?.1,
            false => declared.clone(),
        };
        Self::new(context, &factory, Source::Scanned(options), columns).declared_as(declared)
    }

    /// Declared columns are picked from the source's by name, and converted exactly as they are read.
    pub(super) fn declared_as(self, declared: &Fields) -> Result<Self> {
        if declared.is_empty() {
            return Ok(self);
        }
        let all = self.with_hidden_columns(|_| true).source_columns;
        let source_column =
            |field: &Arc<Field>| find_column(&all, field.name()).map(|position| Arc::clone(&all[position]));
        let column =
            |field: &Arc<Field>| Ok(Field::new(field.name(), canonical(field.data_type())?, field.is_nullable()));
        Ok(Self {
            source_columns: declared.iter().map(source_column).collect::<Result<_>>()?,
            schema: Arc::new(Schema::new(declared.iter().map(column).collect::<Result<Fields>>()?)),
            declared: declared.clone(),
            hidden: Fields::empty(),
            ..self
        })
    }

    /// Gives the source's column for a name, when the plugin sees the same values in it as the engine does.
    pub(super) fn unconverted_column(&self, name: &str) -> Option<&Field> {
        let position = find_column(self.schema.fields(), name).ok()?;
        let column = self.source_columns[position].as_ref();
        let is_unconverted = column.data_type() == self.schema.field(position).data_type();
        (is_unconverted && require_supported(column).is_ok()).then_some(column)
    }

    #[cfg(feature = "sql")]
    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    /// Whether both are one pinned state that a plugin plans.
    #[cfg(feature = "sql")]
    pub(crate) fn is_same_pin(&self, other: &Self) -> bool {
        matches!((&self.source, &other.source), (Source::Planned(a), Source::Planned(b)) if Arc::ptr_eq(a, b))
    }

    /// The same pinned table, with its plans, scans and writers running under a query.
    #[must_use]
    pub fn with_query(&self, query: &Query) -> Self {
        Self { context: self.context.with_query(query), ..self.clone() }
    }

    /// The columns. One that the plugin cannot read has type `Null`, and fails only the plans that ask for it.
    pub fn schema(&self) -> SchemaRef {
        Arc::clone(&self.schema)
    }

    /// The same table with some of its hidden columns, such as MySQL's `INVISIBLE` ones, after the others.
    #[must_use]
    pub fn with_hidden_columns(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let (wanted, hidden): (Vec<_>, Vec<_>) = self.hidden.iter().cloned().partition(|it| is_wanted(it.name()));
        let widened = |columns: &Fields| columns.iter().chain(&wanted).cloned().collect::<Fields>();
        let schema = Arc::new(Schema::new(widened(self.schema.fields())));
        Self { schema, source_columns: widened(&self.source_columns), hidden: hidden.into(), ..self.clone() }
    }

    /// The plugin's estimate of the number of rows.
    pub fn estimated_rows(&self) -> Option<u64> {
        self.estimated_rows
    }

    /// The plugin's estimate of the size.
    pub fn estimated_bytes(&self) -> Option<u64> {
        self.estimated_bytes
    }

    /// The number of rows, where the source's metadata tells it exactly. Blocks.
    pub fn exact_rows(&self) -> Result<Option<u64>> {
        let Source::Planned(handle) = &self.source else { return Ok(None) };
        handle.call(Operation::CountRows, self.context.query.as_ref()).run()?.data.optional_number()
    }

    /// The columns of the primary key, in its order, if the source has one. Blocks.
    pub fn primary_key(&self) -> Result<Vec<String>> {
        let Source::Planned(handle) = &self.source else { return Ok(Vec::new()) };
        handle.call(Operation::ReadPrimaryKey, self.context.query.as_ref()).run()?.data.list(Decoder::text)
    }

    /// The plugin that serves it.
    pub fn plugin(&self) -> &str {
        self.factory.plugin().name()
    }

    /// The table as it was, with the columns that it had then. Blocks.
    ///
    /// # Errors
    ///
    /// The kind is [`Unsupported`](crate::ErrorKind::Unsupported) if the source keeps no versions.
    pub fn as_of(&self, version: &Version) -> Result<Self> {
        let past = self.related(Operation::ResolveVersion, version.encode(), "versions")?;
        past.declared_as(&self.declared)
    }

    /// A table about this one, such as `snapshots`. Blocks.
    pub fn system_table(&self, name: &str) -> Result<Self> {
        let mut request = Encoder::default();
        request.text(name);
        self.related(Operation::ResolveSystemTable, request, "system tables")
    }

    fn related(&self, operation: Operation, request: Encoder, what: &str) -> Result<Self> {
        let none =
            || Error::new(ErrorKind::Unsupported, format!("plugin {} has no {what} of this table", self.plugin()));
        let Source::Planned(handle) = &self.source else { return Err(none()) };
        let reply = handle.call(operation, self.context.query.as_ref()).request(request).run()?;
        Self::from_reply(&self.context, &self.factory, reply)?.ok_or_else(none)
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("plugin", &self.plugin()).field("schema", &self.schema).finish_non_exhaustive()
    }
}
