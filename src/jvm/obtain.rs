//! Chooses between the JVM that something else in the process made and one of our own.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use jni::JavaVM;

use super::library::Library;
use super::{launch, locate, log, options, preflight, process, signals};
use crate::config::Config;
use crate::error::{Error, Result};

/// A process gets one attempt to create a JVM, whose failure is kept: a second would inherit the first's options, or
/// abort.
static CREATION: OnceLock<Result<JavaVM>> = OnceLock::new();
/// This is set before the attempt, so that our own JVM is not taken for another's while it starts.
static CREATION_BEGUN: AtomicBool = AtomicBool::new(false);

/// Gives the process's JVM, and whether something else created it. The caller makes one such call at a time.
pub(crate) fn adopt_or_create(config: &Config) -> Result<(JavaVM, bool)> {
    process::watch_forks();
    log::open(config);
    let _only_start = process::lock_start();
    let obtained = match (CREATION.get(), running_vm()) {
        (Some(creation), _) => (creation.clone()?, false),
        (None, Some(vm)) => (vm, true),
        (None, None) => (create(config)?, false),
    };
    process::survive_sigquit_if_default();
    signals::remember();
    Ok(obtained)
}

/// Tells whether something else has made a JVM that these settings let us use.
pub(crate) fn is_adoptable(config: &Config) -> bool {
    config.enable_java_support && running_vm().is_some() && !CREATION_BEGUN.load(Ordering::SeqCst)
}

pub(crate) fn require_java_support(config: &Config) -> Result<()> {
    if config.enable_java_support {
        return Ok(());
    }
    Err(Error::unavailable("this needs Java, which is switched off; set enable_java_support = true"))
}

fn running_vm() -> Option<JavaVM> {
    Library::loaded().and_then(Library::running_vm)
}

/// A failure before the creation itself leaves the process clean, so a later call tries again.
fn create(config: &Config) -> Result<JavaVM> {
    let java = locate::find(config)?;
    let mut options = options::build(config)?;
    if options::may_fail(config) {
        preflight::run(&java, &options)?;
    }
    // The GC log is added after the trial run, which would rotate it.
    options.splice(0..0, options::gc_log(config));
    // A second libjvm beside one that is already mapped would end the process.
    let library = Library::loaded().map_or_else(|| Library::open(&java.library), Ok)?;
    CREATION_BEGUN.store(true, Ordering::SeqCst);
    CREATION.get_or_init(|| process::keeping_locale(|| launch::create(library, options))).clone()
}
