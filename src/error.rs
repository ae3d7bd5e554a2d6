//! Failures as plain data.

use std::fmt;

use arrow::datatypes::Field;
use arrow::error::ArrowError;

/// The result of anything in Sunda that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in terms that a caller can act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A setting is wrong, or conflicts with the process's JVM.
    Config,
    /// Java is switched off, missing or failed to start.
    JavaUnavailable,
    /// A plugin is deployed but cannot load.
    PluginFailed,
    /// A property, signature or statement is wrong.
    InvalidInput,
    /// A plugin, factory, file, class or table does not exist.
    NotFound,
    /// The request is valid, but cannot be served.
    Unsupported,
    /// A value has no exact form in the type that it must take.
    InvalidValue,
    /// A database, file system or service failed.
    External,
    /// A commit got no answer, so its rows may or may not have been kept.
    UnknownOutcome,
    /// Java code threw an exception that its plugin did not explain.
    JavaException,
    /// The query was cancelled.
    Cancelled,
    /// The query passed its deadline.
    TimedOut,
    /// A limit of memory, size or concurrency was reached.
    ResourceExhausted,
    /// The client's token does not allow it.
    PermissionDenied,
    /// The server takes no more work.
    ShuttingDown,
    /// A fault in Sunda, or a plugin that broke the SPI's rules.
    Internal,
}

/// One Java exception of a chain of causes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JavaException {
    /// The binary name of its class, such as `java.lang.IllegalStateException`.
    pub class: String,
    /// Its message; empty when it has none.
    pub message: String,
    /// The five characters by which a database classes its failure, if this is an `SQLException` that has them.
    pub sql_state: Option<String>,
}

impl fmt::Display for JavaException {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.message.as_str() {
            "" => f.write_str(&self.class),
            message => write!(f, "{}: {message}", self.class),
        }
    }
}

/// A failure. It holds no Java object and no secret, so it can be kept, logged and sent anywhere.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    address: Option<(String, String)>,
    exceptions: Vec<JavaException>,
    stack: Option<String>,
    query_id: Option<u64>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { kind, message, address: None, exceptions: Vec::new(), stack: None, query_id: None }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    pub(crate) fn unavailable(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::JavaUnavailable, message)
    }

    pub(crate) fn config(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Config, message)
    }

    pub(crate) fn internal(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Internal, message.to_string())
    }

    pub(crate) fn with_java(mut self, exceptions: Vec<JavaException>, stack: String) -> Self {
        self.0.exceptions = exceptions;
        self.0.stack = Some(stack);
        self
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Says where the failure arose. The factory is empty for a failure of the plugin as a whole.
    pub(crate) fn at(mut self, plugin: &str, factory: &str) -> Self {
        self.0.address = Some((plugin.to_owned(), factory.to_owned()));
        self
    }

    pub(crate) fn in_query(mut self, id: u64) -> Self {
        self.0.query_id = Some(id);
        self
    }

    /// Puts what was being done, or to what, before the message.
    pub(crate) fn context(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    pub(crate) fn in_column(self, column: &Field) -> Self {
        self.context(format_args!("column {}", column.name()))
    }

    pub(crate) fn followed_by(mut self, more: impl fmt::Display) -> Self {
        self.0.message = format!("{}; {more}", self.0.message);
        self
    }

    /// Gives the same failure in words that already name its plugin.
    pub(crate) fn reworded(mut self, message: String) -> Self {
        (self.0.message, self.0.address) = (message, None);
        self
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "the query was cancelled")
    }

    /// The Sunda error inside another, such as one that has passed through Arrow or DataFusion.
    ///
    /// ```
    /// use sunda::arrow::error::ArrowError;
    /// use sunda::{Config, Error, ErrorKind};
    ///
    /// let wrapped = ArrowError::ExternalError(Box::new(Config::new("/opt/sunda").set("batch_rows", "many").unwrap_err()));
    /// assert_eq!(Error::find_in(&wrapped).map(Error::kind), Some(ErrorKind::Config));
    /// ```
    pub fn find_in<'a>(error: &'a (dyn std::error::Error + 'static)) -> Option<&'a Self> {
        std::iter::successors(Some(error), |error| error.source()).find_map(|error| error.downcast_ref())
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause and, where one is known, the remedy.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The plugin in which the failure arose.
    pub fn plugin(&self) -> Option<&str> {
        self.0.address.as_ref().map(|(plugin, _)| plugin.as_str())
    }

    /// The factory in which the failure arose.
    pub fn factory(&self) -> Option<&str> {
        self.0.address.as_ref().map(|(_, factory)| factory.as_str()).filter(|factory| !factory.is_empty())
    }

    /// What Java threw.
    pub fn java_exception(&self) -> Option<&JavaException> {
        self.0.exceptions.first()
    }

    /// The causes of what Java threw, outermost first.
    pub fn java_causes(&self) -> &[JavaException] {
        self.0.exceptions.get(1..).unwrap_or_default()
    }

    /// The Java stack trace, with those of the causes.
    pub fn java_stack(&self) -> Option<&str> {
        self.0.stack.as_deref()
    }

    /// The id of the [`Query`](crate::Query) that failed.
    pub fn query_id(&self) -> Option<u64> {
        self.0.query_id
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        match (self.plugin(), self.factory()) {
            (Some(plugin), Some(factory)) => write!(f, " [{plugin}:{factory}]"),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())?;
        self.java_stack().map_or(Ok(()), |stack| write!(f, "\n{stack}"))
    }
}

impl std::error::Error for Error {}

impl From<Error> for ArrowError {
    fn from(error: Error) -> Self {
        ArrowError::ExternalError(Box::new(error))
    }
}

/// Lists names for a message.
pub(crate) fn listing<T: fmt::Display>(names: impl IntoIterator<Item = T>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
    if names.is_empty() { "(none)".to_owned() } else { names.join(", ") }
}
