//! The process's one JVM: finding, launching or adopting it, and calling into it.

mod attach;
mod bootstrap;
mod bridge;
mod failure;
mod launch;
mod library;
mod locate;
mod log;
mod log_file;
pub(crate) mod manifest;
pub(crate) mod monitor;
mod natives;
mod options;
mod pool;
mod preflight;
pub(crate) mod process;
mod protocol;
mod running;
mod scratch;
mod stop;
mod wakeup;
mod watchdog;

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use jni::JavaVM;
use parking_lot::Mutex;

pub(crate) use bridge::{Invocation, Output};
pub(crate) use log::warn;
pub(crate) use options::file_system_jars;
pub(crate) use pool::Pool;
pub(crate) use protocol::{Decoder, Encoder, Operation};
pub(crate) use running::{CallOwner, RunningCall, stuck_calls};
#[cfg(feature = "sql")]
pub(crate) use running::{end_functions_of, running_cpu_time};
#[cfg(feature = "sql")]
pub(crate) use wakeup::Wakeup;

use crate::config::Config;
use crate::error::{Error, ErrorKind, Result};
use bootstrap::Bridge;
use library::Library;
use options::ProcessSettings;

/// Facts about the running JVM.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JvmInfo {
    /// Its `java.version` property.
    pub version: String,
    /// Its `java.home` property.
    pub java_home: PathBuf,
    /// Whether something else in the process created it.
    pub adopted: bool,
}

/// The JVM, with Sunda's classes loaded. It lives until the process ends.
pub(crate) struct Jvm {
    vm: JavaVM,
    bridge: Bridge,
    info: JvmInfo,
    settings: ProcessSettings,
}

static JVM: OnceLock<Jvm> = OnceLock::new();
/// Held for the whole of a start, so that racing threads wait for one.
static STARTING: Mutex<()> = Mutex::new(());
/// The one attempt to create a JVM. A second would inherit the first's options, or abort.
static CREATION: OnceLock<Result<JavaVM>> = OnceLock::new();

static START_FAILED: AtomicBool = AtomicBool::new(false);

impl Jvm {
    /// Only looks.
    pub(crate) fn get() -> Option<&'static Self> {
        JVM.get()
    }

    /// Whether the process has a JVM that is ready, or that something else made and we may adopt.
    fn exists(config: &Config) -> bool {
        let is_foreign = || CREATION.get().is_none() && Library::loaded().and_then(Library::running_vm).is_some();
        JVM.get().is_some() || (config.enable_java_support && !STARTING.is_locked() && is_foreign())
    }

    /// Whether there is no JVM because the last attempt to get one failed.
    #[cfg(feature = "server")]
    pub(crate) fn failed_to_start() -> bool {
        JVM.get().is_none() && START_FAILED.load(Ordering::Relaxed)
    }

    /// Adopts the process's JVM, or creates one.
    pub(crate) fn get_or_start(config: &Config) -> Result<&'static Self> {
        require_java_support(config)?;
        Self::start(config).inspect_err(|_| START_FAILED.store(true, Ordering::Relaxed))
    }

    fn start(config: &Config) -> Result<&'static Self> {
        process::require_unforked()?;
        let settings = ProcessSettings::of(config);
        let _one_at_a_time = STARTING.lock();
        if let Some(jvm) = JVM.get() {
            return jvm.settings.require_same(&settings, jvm.info.adopted).map(|()| jvm);
        }
        let jars = bootstrap::find_jars(config.home())?;
        process::watch_forks();
        log::open(config);
        let (vm, adopted) = match (CREATION.get(), Library::loaded().and_then(|library| library.running_vm())) {
            (Some(creation), _) => (creation.clone()?, false),
            (None, Some(vm)) => (vm, true),
            (None, None) => (create(config)?, false),
        };
        process::survive_sigquit_if_default();
        let (bridge, info) = bootstrap::load(&vm, &jars, adopted)?;
        let jvm = Self { vm, bridge, info, settings };
        let mut request = Encoder::default();
        request.flag(adopted).text(&config.log_dir.join(log::HADOOP_FILE).to_string_lossy());
        let scratch = scratch::folder();
        request.flag(scratch.is_some());
        scratch.map(|folder| request.text(&folder.to_string_lossy()));
        let started = jvm.invoke(Invocation::new(Operation::Start, 0).request(request)).reply;
        started
            .map_err(|error| error.with_kind(ErrorKind::JavaUnavailable).context("Sunda cannot start in the JVM"))?;
        let jvm = JVM.get_or_init(|| jvm);
        watchdog::start(jvm).unwrap_or_else(|error| warn("", &format!("running Java cannot be interrupted: {error}")));
        Ok(jvm)
    }

    pub(crate) fn info(&self) -> &JvmInfo {
        &self.info
    }
}

pub(crate) fn require_java_support(config: &Config) -> Result<()> {
    if config.enable_java_support {
        return Ok(());
    }
    Err(unavailable("this needs Java, which is switched off; set enable_java_support = true"))
}

/// A failure before the creation itself leaves the process clean, and can be retried.
fn create(config: &Config) -> Result<JavaVM> {
    let java = locate::find(config)?;
    let mut options = options::build(config)?;
    if options::are_customised(config) {
        preflight::run(&java, &options)?;
    }
    // After the trial, which would rotate it.
    options.splice(0..0, options::gc_log(config));
    // A second libjvm beside one that is already mapped would end the process.
    let library = Library::loaded().map_or_else(|| Library::open(&java.library), Ok)?;
    CREATION.get_or_init(|| launch::create(library, options)).clone()
}

fn unavailable(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::JavaUnavailable, message)
}
