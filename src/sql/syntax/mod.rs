//! Parses the statements that DataFusion's parser would reject, change or partly drop.

mod catalogs;
mod cursor;
mod depth;
mod functions;
mod resources;
mod respell;
mod script;
mod types;

use arrow::datatypes::{DataType, Fields};
use datafusion::common::TableReference;

pub(super) use resources::{ResourceKind, push_numbered};
pub(super) use respell::{NO_COLUMNS, TIME_AS_OF, VERSION_AS_OF, respell};
#[cfg(feature = "cli")]
pub(crate) use script::split_script;
pub(super) use script::{Mentions, Tokens};

use crate::error::Result;
use crate::function::FunctionKind;
use crate::plugin::Properties;
use cursor::Cursor;
pub(super) use cursor::require_distinct;

/// A statement of our own.
pub(super) enum Command {
    CreateFunction(Creation, FunctionDefinition),
    DropFunction {
        name: FunctionName,
        parameters: Option<Parameters>,
        if_exists: bool,
    },
    AddResources(ResourceKind, Vec<String>),
    DeleteResources(ResourceKind, Vec<String>),
    CreateCatalog(Creation, CatalogDefinition),
    /// Without changes it is `REFRESH CATALOG`.
    AlterCatalog {
        name: String,
        changes: Properties,
    },
    RefreshTable(TableReference),
    DropCatalog {
        name: String,
        if_exists: bool,
    },
    CreateTable(Creation, TableDefinition),
    Show(Show),
    Kill(u64),
}

/// A statement of our own that only lists.
pub(super) enum Show {
    Functions { full: bool, place: Option<Place>, pattern: Option<String> },
    CreateFunction { name: FunctionName, parameters: Option<Parameters> },
    Resources(ResourceKind),
    Catalogs,
    CreateCatalog(String),
    Browse(Browse),
    Queries,
    FunctionStats,
}

/// `SHOW SCHEMAS`, or `SHOW TABLES` of one place.
pub(super) struct Browse {
    pub(super) tables: bool,
    pub(super) place: Vec<String>,
    pub(super) pattern: Option<String>,
}

/// What to do about a definition that is already there.
#[derive(Clone, Copy, Default)]
pub(super) struct Creation {
    pub(super) or_replace: bool,
    pub(super) if_not_exists: bool,
    /// A server does not store it.
    pub(super) temporary: bool,
}

/// Where a function lives.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Database(String),
    Global,
}

/// In lower case, since function names ignore it.
#[derive(Clone, Debug)]
pub(super) struct FunctionName {
    /// Absent when the statement does not say.
    pub(super) place: Option<Place>,
    pub(super) name: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Parameters {
    pub(super) types: Vec<DataType>,
    /// The last type may repeat, any number of times from none.
    pub(super) variadic: bool,
}

#[derive(Clone)]
pub(super) struct FunctionDefinition {
    pub(super) name: FunctionName,
    /// Absent when the class is to say.
    pub(super) kind: Option<FunctionKind>,
    /// Absent in Hive's form, where the class gives the types. A table function's result is the type of one row.
    pub(super) signature: Option<(Parameters, DataType)>,
    /// With keys in lower case.
    pub(super) properties: Properties,
}

#[derive(Clone)]
pub(super) struct CatalogDefinition {
    pub(super) name: String,
    pub(super) plugin: String,
    pub(super) properties: Properties,
}

#[derive(Clone)]
pub(super) struct TableDefinition {
    pub(super) name: TableReference,
    pub(super) columns: Fields,
    pub(super) plugin: String,
    /// With `LOCATION` as `location`.
    pub(super) options: Properties,
}

/// `None` for a statement that is DataFusion's. `is_native_format` says whether DataFusion reads a `STORED AS` name.
pub(super) fn parse(tokens: &Tokens, is_native_format: &dyn Fn(&str) -> bool) -> Result<Option<Command>> {
    let mut cursor = Cursor::new(tokens);
    let command = if cursor.take("CREATE") {
        create(&mut cursor, is_native_format)?
    } else if cursor.take("DROP") {
        if cursor.take("CATALOG") { Some(catalogs::drop_catalog(&mut cursor)?) } else { functions::drop(&mut cursor)? }
    } else if let Some(command) = catalogs::statement(&mut cursor)? {
        Some(command)
    } else if cursor.take("SHOW QUERIES") {
        Some(Command::Show(Show::Queries))
    } else if cursor.take("SHOW FUNCTION STATS") {
        Some(Command::Show(Show::FunctionStats))
    } else if cursor.take("KILL") {
        cursor.expect("QUERY")?;
        Some(Command::Kill(cursor.number("a query's id")?))
    } else if cursor.take("SHOW") {
        functions::show(&mut cursor)?.map(Command::Show)
    } else {
        resources::statement(&mut cursor)?
    };
    command.map(|command| cursor.expect_end().map(|()| command)).transpose()
}

fn create(cursor: &mut Cursor<'_>, is_native_format: &dyn Fn(&str) -> bool) -> Result<Option<Command>> {
    let or_replace = cursor.take("OR REPLACE");
    let temporary = cursor.take("TEMPORARY") || cursor.take("TEMP");
    let creation = Creation { or_replace, temporary, if_not_exists: false };
    if cursor.take("CATALOG") {
        catalogs::create_catalog(cursor, creation).map(Some)
    } else if cursor.take("EXTERNAL TABLE") {
        let is_ours = cursor.stored_as().is_some_and(|format| !is_native_format(&format));
        is_ours.then(|| catalogs::create_table(cursor, creation)).transpose()
    } else {
        functions::create(cursor, creation)
    }
}

impl Creation {
    fn with_guard(self, cursor: &mut Cursor<'_>) -> Result<Self> {
        let if_not_exists = cursor.take("IF NOT EXISTS");
        if if_not_exists && self.or_replace {
            return Err(crate::Error::invalid("OR REPLACE and IF NOT EXISTS contradict each other; keep one"));
        }
        Ok(Self { if_not_exists, ..self })
    }
}

/// ` PROPERTIES (...)`, or nothing when there are none.
fn properties_clause(properties: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> String {
    let quote = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
    let pairs: Vec<String> =
        properties.into_iter().map(|(key, value)| format!("{} = {}", quote(key.as_ref()), quote(&value))).collect();
    if pairs.is_empty() { String::new() } else { format!(" PROPERTIES ({})", pairs.join(", ")) }
}
