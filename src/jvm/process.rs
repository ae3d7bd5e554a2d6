//! What a JVM asks of the process around it: signals, forks and threads.

use std::ffi::c_int;
use std::ptr;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use super::unavailable;
use crate::error::Result;

static FORKED: AtomicBool = AtomicBool::new(false);

extern "C" fn do_nothing(_signal: c_int) {}

fn handler_of(signal: c_int) -> libc::sighandler_t {
    // SAFETY: all zeroes is a valid sigaction, and a null new action only reads the old one.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut current);
        current.sa_sigaction
    }
}

fn set_handler(signal: c_int, handler: libc::sighandler_t) {
    // SAFETY: callers pass SIG_DFL or a handler that does nothing, which is safe in any context.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler;
        action.sa_flags = libc::SA_RESTART;
        libc::sigaction(signal, &action, ptr::null_mut());
    }
}

/// A handler rather than `SIG_IGN`, which child processes would inherit.
fn survive_sigquit() {
    set_handler(libc::SIGQUIT, do_nothing as *const () as libc::sighandler_t);
}

/// `jcmd` and habit both send SIGQUIT to a JVM, and under `-Xrs` its default action would dump core.
pub(super) fn survive_sigquit_if_default() {
    if handler_of(libc::SIGQUIT) == libc::SIG_DFL {
        survive_sigquit();
    }
}

/// What only the `sunda` program may do to its process. Must run first in `main`, while there is one thread.
#[cfg(feature = "cli")]
pub(crate) fn prepare_program() {
    survive_sigquit();
    // Rust's stack overflow handler would be chained, and would turn a native crash into a silent one, without the
    // JVM's report. A preloaded crash handler is left alone.
    for signal in [libc::SIGSEGV, libc::SIGBUS] {
        if object_at(handler_of(signal)) == object_at(do_nothing as *const () as usize) {
            set_handler(signal, libc::SIG_DFL);
        }
    }
    // Java takes the encoding of file names from the locale, and in the C locale it can name only ASCII files.
    // SAFETY: there is one thread, so nothing else reads the locale or the environment. The strings are C strings.
    unsafe {
        libc::setlocale(libc::LC_ALL, c"".as_ptr());
        let is_utf8 = std::ffi::CStr::from_ptr(libc::nl_langinfo(libc::CODESET)) == c"UTF-8";
        libc::setlocale(libc::LC_ALL, c"C".as_ptr());
        if !is_utf8 {
            std::env::set_var("LC_ALL", "C.UTF-8");
        }
    }
}

/// The base address of the executable or library that holds some code.
#[cfg(feature = "cli")]
fn object_at(address: usize) -> usize {
    // SAFETY: dladdr only looks the address up, and all zeroes is a valid Dl_info.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(address as *const _, &mut info);
        info.dli_fbase as usize
    }
}

pub(super) fn watch_forks() {
    extern "C" fn in_child() {
        FORKED.store(true, Ordering::Relaxed);
    }
    static WATCH: Once = Once::new();
    // SAFETY: the handler only stores an atomic, which is allowed after a fork.
    WATCH.call_once(|| unsafe {
        libc::pthread_atfork(None, None, Some(in_child));
    });
}

/// A forked child has the JVM's memory but none of its threads, so any call might hang.
pub(crate) fn require_unforked() -> Result<()> {
    if FORKED.load(Ordering::Relaxed) {
        return Err(unavailable("a JVM does not survive fork; fork before the first Java use, or exec in the child"));
    }
    Ok(())
}

pub(super) fn thread_id() -> libc::pid_t {
    // SAFETY: gettid has no preconditions.
    unsafe { libc::gettid() }
}

pub(super) fn is_main_thread() -> bool {
    thread_local!(static IS_MAIN: bool = thread_id() as u32 == std::process::id());
    IS_MAIN.with(|is_main| *is_main)
}
