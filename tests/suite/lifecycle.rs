//! Starting, failing to start, and adopting the JVM.
#![allow(unsafe_code)]

use std::ffi::{CString, c_void};
use std::sync::Barrier;

use jni::sys;
use sunda::arrow::array::{ArrayRef, create_array};
use sunda::{ErrorKind, PluginState};

use crate::support::*;

#[test]
fn nothing_is_mapped_until_the_first_use_and_racing_threads_start_one_jvm() {
    isolated(|| {
        let sunda = sunda();
        let function = udf(&sunda, "Values$AddOne");
        assert!(sunda.plugins().iter().all(|plugin| plugin.state == PluginState::NotLoaded));
        assert_eq!(sunda.scanner("absent", "reader", [("", "")]).unwrap_err().kind(), ErrorKind::NotFound);
        assert!(sunda.jvm().is_none() && !maps_libjvm("self"));

        let barrier = Barrier::new(16);
        std::thread::scope(|scope| {
            for _ in 0..16 {
                scope.spawn(|| {
                    barrier.wait();
                    assert_eq!(shown(&call(&function, &[create_array!(Int32, [1])]).unwrap()), ["2"]);
                });
            }
        });
        let jvm = sunda.jvm().unwrap();
        assert!(!jvm.adopted && maps_libjvm("self"));
        assert_eq!(jvm.java_home.canonicalize().unwrap(), java_home().canonicalize().unwrap());
    });
}

#[test]
fn java_can_be_switched_off() {
    isolated(|| {
        let error = call(&udf(&sunda_with(&[("enable_java_support", "false")]), "Values$Counter"), &[]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::JavaUnavailable);
        assert_says(error, &["enable_java_support"]);
        assert!(!maps_libjvm("self"));
    });
}

#[test]
fn a_missing_jdk_or_a_bad_option_is_the_same_error_twice_and_can_be_mended() {
    isolated(|| {
        for (key, value, words) in [
            ("java_home", "/no/such/jdk", "install a JDK 17"),
            ("java_opts", "-Xmx1k", "Too small maximum heap"),
            ("java_opts", "-XX:+UseG1GC -XX:+UseSerialGC", "Multiple garbage collectors"),
            ("java_opts", "-agentlib:absent", "Could not find agent library absent"),
            ("java_opts", "-javaagent:absent.jar", "absent.jar"),
            ("java_opts", "-XX:+Nope", "Unrecognized VM option 'Nope'"),
            ("java_opts", "-Xlog:help", "cannot start"),
        ] {
            let sunda = sunda_with(&[(key, value)]);
            let [first, second] = [(), ()].map(|()| sunda.start_jvm().unwrap_err());
            assert_eq!((first.kind(), first.to_string()), (ErrorKind::JavaUnavailable, second.to_string()));
            assert_says(first, &[words]);
        }
        assert_java_works(&sunda());
    });
}

/// Without a launcher to try the options on, they reach the JVM in this process.
#[test]
fn the_host_outlives_a_jvm_that_fails_while_it_is_created() {
    let cases = [
        ("-Xmx1k", "Too small maximum heap"),
        ("-XX:+UseG1GC -XX:+UseSerialGC", "Multiple garbage collectors"),
        ("-agentlib:absent", "Could not find agent library absent"),
        ("-Xfoo", "Unrecognized option: -Xfoo"),
        ("-agentlib:jdwp=bogus", "cannot start"),
    ];
    let children = in_own_process(&cases, &[], |(options, words)| {
        let runtime = new_folder();
        std::os::unix::fs::symlink(java_home().join("lib"), runtime.join("lib")).unwrap();
        let first = sunda_with(&[("java_home", &text(runtime)), ("java_opts", options)]).start_jvm().unwrap_err();
        assert_says(&first, &[words, "until the process restarts"]);
        assert_eq!(sunda().start_jvm().unwrap_err().to_string(), first.to_string());
    });
    children.iter().for_each(Child::assert_passed);
}

#[test]
fn a_bad_option_in_the_jvms_own_variable_is_an_error() {
    let children = in_own_process(&[()], &[("JAVA_TOOL_OPTIONS", "-Xmx1k -Dpassword=hunter2")], |()| {
        let error = sunda_with(&[("java_opts", "")]).start_jvm().unwrap_err().to_string();
        assert!(error.contains("Too small maximum heap") && !error.contains("hunter2"), "{error}");
    });
    children.iter().for_each(Child::assert_passed);
}

/// A JDK before 23 ignores the option.
#[test]
fn functions_run_where_the_jdk_refuses_unsafe_memory_access() {
    isolated(|| {
        let sunda = sunda_with(&[("java_opts", "-Xcheck:jni -Dsun.misc.unsafe.memory.access=deny")]);
        let arguments: [ArrayRef; 2] = [create_array!(Utf8, ["Selat Sunda ", "é"]), create_array!(Int32, [2, 3])];
        let repeated = call(&udf(&sunda, "Values$Repeat"), &arguments).unwrap();
        assert_eq!(shown(&repeated), ["Selat Sunda Selat Sunda ", "ééé"]);
        assert!(!java_log().contains("restricted method"), "{}", java_log());
    });
}

#[test]
fn settings_that_conflict_with_the_running_jvm_are_an_error() {
    assert_java_works(&sunda());
    let error = sunda_with(&[("java_heap_size", "77m")]).start_jvm().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Config);
    assert_says(error, &["java_heap_size"]);
}

/// As libhdfs does: opened privately, without `-Xrs`, and with none of our classes.
pub(crate) fn create_foreign_jvm() {
    type Create = unsafe extern "system" fn(*mut *mut sys::JavaVM, *mut *mut c_void, *mut sys::JavaVMInitArgs) -> i32;
    let path = CString::new(text(java_home().join("lib/server/libjvm.so"))).unwrap();
    let mut options = [c"-Xcheck:jni", c"-Dmade.by=stranger"]
        .map(|option| sys::JavaVMOption { optionString: option.as_ptr().cast_mut(), extraInfo: std::ptr::null_mut() });
    let mut arguments = sys::JavaVMInitArgs {
        version: sys::JNI_VERSION_1_8,
        nOptions: 2,
        options: options.as_mut_ptr(),
        ignoreUnrecognized: false,
    };
    let (mut vm, mut env) = (std::ptr::null_mut(), std::ptr::null_mut());
    // SAFETY: the library is a JDK's libjvm, whose function has this signature; the arguments outlive the call.
    let status = unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW | libc::RTLD_LOCAL);
        let create = std::mem::transmute::<*mut c_void, Create>(libc::dlsym(library, c"JNI_CreateJavaVM".as_ptr()));
        create(&mut vm, &mut env, &mut arguments)
    };
    assert_eq!(status, 0);
}

#[test]
fn a_jvm_that_something_else_made_is_adopted() {
    isolated(|| {
        create_foreign_jvm();
        let sunda = sunda_with(&[("java_home", "/not/needed")]);
        assert_java_works(&sunda);
        assert!(sunda.jvm().unwrap().adopted);
        assert_eq!(fact(&sunda, "probe", "property", "made.by"), "stranger");
        assert_eq!(fact(&sunda, "probe", "opened", "java.nio"), "true");
        assert_eq!(fact(&sunda, "probe", "log", "adopted"), "logged");
        assert_says(java_log(), &["[probe] acme: adopted", "[probe] stdout: printed 7"]);
    });
}

#[test]
fn a_forked_child_gets_an_error_and_the_parent_goes_on() {
    isolated(|| {
        let sunda = sunda();
        let function = udf(&sunda, "Values$Counter").scalar(&[]).unwrap();
        function.call(&batch(&[])).unwrap();
        let mut status = 0;
        // SAFETY: glibc keeps malloc usable in the child, which takes no other lock that a thread may hold, and ends
        // without running destructors.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                let refused = function.call(&batch(&[])).is_err_and(|error| error.message().contains("fork"));
                drop(function);
                libc::_exit(if refused { 0 } else { 1 });
            }
            libc::waitpid(child, &mut status, 0);
        }
        assert_eq!(status, 0);
        assert_java_works(&sunda);
    });
}

#[test]
fn java_can_start_a_process_in_a_host_with_large_thread_locals() {
    thread_local!(static BALLAST: std::cell::RefCell<[u8; 256 << 10]> = const { std::cell::RefCell::new([0; 256 << 10]) });
    BALLAST.with_borrow_mut(|ballast| std::hint::black_box(ballast)[0] = 1);
    assert_eq!(shown(&call(&udf(&sunda(), "Hostile$RunTrue"), &[]).unwrap()), ["0"]);
}

#[test]
fn exit_and_a_full_heap_fail_only_their_own_call() {
    isolated(|| {
        let sunda = sunda_with(&[("java_heap_size", "64m")]);
        for halt in [false, true] {
            let error = call(&udf(&sunda, "Hostile$Exit"), &[create_array!(Boolean, [halt])]).unwrap_err();
            assert_says(error, &["SecurityException", "System.exit"]);
        }
        for class in ["Hostile$FillHeap", "Hostile$HoldHeap"] {
            let error = call(&udf(&sunda, class), &[]).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::ResourceExhausted);
            assert_says(error, &[class, "java_heap_size"]);
            assert_java_works(&sunda);
        }
    });
}

#[test]
fn a_thread_that_cannot_attach_to_a_full_heap_still_frees_it() {
    isolated(|| {
        let sunda = sunda_with(&[("java_heap_size", "64m")]);
        let hog = udf(&sunda, "Hostile$HoldHeap").property("static_load", "true");
        for _ in 0..3 {
            assert_eq!(call(&hog, &[]).unwrap_err().kind(), ErrorKind::ResourceExhausted);
        }
        std::thread::spawn(move || drop(hog)).join().unwrap();
        assert_java_works(&sunda);
    });
}

#[test]
fn the_system_class_path_serves_the_hosts_hadoop_and_no_plugin() {
    let bindings: [&[&str]; 2] = [&["slf4j-jdk14"], &["slf4j-reload4j", "reload4j"]];
    let children = in_own_process(&bindings, &[], |binding| {
        let folder = new_folder();
        let jars = ["hadoop-client-api", "hadoop-client-runtime", "slf4j-api-2"].iter().chain(*binding);
        deploy(&folder, "hadoop", &jars.map(|name| library(name)).collect::<Vec<_>>());
        deploy(&folder.join("fs"), "acme", &[jar("library-1")]);
        let (class_path, file_systems) = (text(folder.join("hadoop/*")), text(folder.join("fs")));
        let sunda = sunda_with(&[("java_class_path", &class_path), ("jni_plugin_fs_dir", &file_systems)]);

        assert_eq!(fact(&sunda, "probe", "hadoop-schemes", ""), "DistributedFileSystem");
        let actual = fact(&sunda, "probe", "property", "java.class.path");
        assert!(
            actual.starts_with(&text(home().join("plugins/hadoop_conf"))) && actual.ends_with("library-1.jar"),
            "{actual}"
        );
        assert_eq!(fact(&sunda, "probe", "sees", "org.apache.hadoop.fs.FileSystem"), "false");
        assert_eq!(fact(&sunda, "probe", "resources", "core-default.xml"), "false 0");
        assert_says(std::fs::read_to_string(scratch().join("log/hadoop.log")).unwrap(), &["NativeCodeLoader"]);
        assert!(!java_log().contains("NativeCodeLoader"));
    });
    children.iter().for_each(Child::assert_passed);
}
