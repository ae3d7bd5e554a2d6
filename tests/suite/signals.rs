//! The host keeps its signals.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::process::Command;
use std::sync::atomic::{AtomicI32, Ordering};

use sunda::ErrorKind;
use sunda::arrow::array::create_array;

use crate::support::*;

static RECEIVED: AtomicI32 = AtomicI32::new(0);

extern "C" fn record(signal: c_int) {
    RECEIVED.store(signal, Ordering::SeqCst);
}

extern "C" fn crash_handler(_: c_int) {
    // SAFETY: _exit is allowed in a signal handler.
    unsafe { libc::_exit(42) }
}

fn handle(signal: c_int, handler: extern "C" fn(c_int)) {
    // SAFETY: both handlers do only what a signal handler may.
    unsafe { libc::signal(signal, handler as libc::sighandler_t) };
}

/// Returns after the handler has run.
fn raise(signal: c_int) {
    // SAFETY: raise has no preconditions.
    unsafe { libc::raise(signal) };
}

#[test]
fn the_hosts_handlers_run_and_no_shutdown_hook_does() {
    let children = in_own_process(&[()], &[], |()| {
        let signals = [libc::SIGTERM, libc::SIGINT, libc::SIGHUP, libc::SIGQUIT];
        signals.iter().for_each(|signal| handle(*signal, record));
        let sunda = sunda();
        call(&udf(&sunda, "Hostile$Linger"), &[create_array!(Utf8, [text(scratch().join("hook ran"))])]).unwrap();
        for signal in signals {
            raise(signal);
            assert_eq!(RECEIVED.load(Ordering::SeqCst), signal);
            assert_java_works(&sunda);
        }
        std::process::exit(9);
    });
    for child in children {
        assert_eq!(child.status.code(), Some(9), "{}", child.output);
        assert!(!child.folder.join("hook ran").exists());
    }
}

#[test]
fn sigquit_does_nothing_and_the_jdks_tools_attach() {
    isolated(|| {
        let sunda = sunda();
        assert_java_works(&sunda);
        raise(libc::SIGQUIT);
        let pid = std::process::id().to_string();
        for (tool, arguments) in [("jcmd", &[&*pid, "Thread.print"][..]), ("jstack", &[&pid])] {
            let output = Command::new(java_home().join("bin").join(tool)).args(arguments).output().unwrap();
            assert_says(String::from_utf8_lossy(&output.stdout), &["Full thread dump", "Reference Handler"]);
        }
        assert_java_works(&sunda);
    });
}

#[test]
fn an_earlier_crash_handler_gets_the_hosts_faults_and_none_of_javas() {
    let children = in_own_process(&[()], &[], |()| {
        handle(libc::SIGSEGV, crash_handler);
        let sunda = sunda();
        assert_eq!(shown(&call(&udf(&sunda, "Hostile$CatchNulls"), &[]).unwrap()), ["1000000"]);
        let error = call(&udf(&sunda, "Hostile$Recurse"), &[]).unwrap_err();
        assert_eq!(
            (error.kind(), &*error.java_exception().unwrap().class),
            (ErrorKind::ResourceExhausted, "java.lang.StackOverflowError")
        );
        assert_java_works(&sunda);
        println!("Java is done");
        raise(libc::SIGSEGV);
    });
    for child in children {
        assert!(child.status.code() == Some(42) && child.output.contains("Java is done"), "{child:?}");
    }
}
