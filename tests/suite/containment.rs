//! Java that will not end, tries to exit or runs out of memory fails its own call and no other.

use std::path::Path;
use std::time::Duration;

use sunda::arrow::array::create_array;
use sunda::arrow::datatypes::DataType;
use sunda::{ErrorKind, Function, Query, Sunda};

use crate::metrics::{scrape, series};
use crate::support::*;

fn run_loop(function: &Function, how: &str, file: &Path) -> sunda::Result<String> {
    let arguments = [create_array!(Utf8, [how]) as _, create_array!(Utf8, [text(file)]) as _];
    call(function, &arguments).map(|result| shown(&result).remove(0))
}

/// Cancels a query once its function has made the file.
fn cancel_at(query: &Query, file: &Path) {
    eventually("the function runs", || file.exists());
    query.cancel();
}

fn stuck(sunda: &Sunda) -> u64 {
    total(sunda, |usage| usage.stuck_calls)
}

#[test]
fn a_function_that_ignores_interrupts_is_stopped_and_starts_afresh() {
    let children = in_own_process(&["-XX:+UseG1GC", "-XX:+UseSerialGC"], &[], |collector| {
        let sunda = sunda_with(&[("java_opts", &format!("-Xcheck:jni {collector}"))]);
        let function = udf(&sunda, "Runaway$Loop").property("static_load", "true");
        for how in ["spin", "finally", "counted", "initialiser"] {
            let (query, file) = (Query::builder().build(), new_folder().join("running"));
            std::thread::scope(|scope| {
                scope.spawn(|| cancel_at(&query, &file));
                let error = run_loop(&function.with_query(&query), how, &file).unwrap_err();
                assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}");
            });
            assert_eq!(run_loop(&function, "fine", &file).unwrap(), "fine 1", "after {how}");
        }
        assert_eq!(run_loop(&function, "initialiser", &new_folder().join("running")).unwrap(), "initialiser 102");
        assert_eq!(stuck(&sunda), 0);
    });
    children.iter().for_each(Child::assert_passed);
}

#[test]
fn a_stop_never_hits_the_threads_next_call() {
    let sunda = sunda();
    let (busy, sleep) = (udf(&sunda, "Runaway$Busy"), udf(&sunda, "Hostile$Sleep"));
    call(&busy, &[create_array!(Int64, [0])]).unwrap();
    for round in 0..12 {
        let query = Query::builder().timeout(Duration::from_millis(50)).build();
        let ended = call(&busy.with_query(&query), &[create_array!(Int64, [430_000 + 5_000 * round])]);
        assert_eq!(ended.unwrap_err().kind(), ErrorKind::TimedOut);
        assert_eq!(shown(&call(&sleep, &[create_array!(Int64, [2])]).unwrap()), ["2"]);
    }
}

#[test]
fn a_function_that_will_not_stop_is_given_up_counted_and_capped() {
    isolated(|| {
        let sunda = sunda_with(&[("java_threads", "1"), ("max_stuck_calls", "2")]);
        let (function, runtime) = (udf(&sunda, "Runaway$Loop"), tokio::runtime::Runtime::new().unwrap());
        let files = [(); 2].map(|()| new_folder().join("running"));
        for file in &files {
            let query = Query::builder().build();
            let bound = function.with_query(&query).scalar(&[DataType::Utf8, DataType::Utf8]).unwrap();
            let result =
                bound.call_async(&batch(&[create_array!(Utf8, ["stubborn"]), create_array!(Utf8, [text(file)])]));
            cancel_at(&query, file);
            assert_eq!(runtime.block_on(result).unwrap_err().kind(), ErrorKind::Cancelled);
        }
        let other = sunda.clone();
        runtime
            .block_on(sunda.spawn(move || {
                assert_java_works(&other);
                Ok(())
            }))
            .unwrap();
        assert_eq!(series(&scrape(&sunda), "sunda_plugin_stuck_calls{factory=\"scalar\",plugin=\"java-udf\"}"), 2.0);
        assert_says(run_loop(&function, "fine", &files[0]).unwrap_err(), &["Runaway$Loop", "max_stuck_calls"]);
        assert_says(java_log(), &["udf.Runaway$Loop in query", "will not end"]);

        files.iter().for_each(|file| std::fs::remove_file(file).unwrap());
        eventually("they have returned", || stuck(&sunda) == 0);
        assert_eq!(run_loop(&function, "fine", &files[0]).unwrap(), "fine 1");
    });
}

#[test]
fn an_interrupt_that_blocks_keeps_no_other_call_from_ending() {
    isolated(|| {
        let (sunda, folder) = (sunda(), new_folder());
        let function = udf(&sunda, "Runaway$Loop");
        std::thread::scope(|scope| {
            for (how, sign) in [("channel", "channel.blocked"), ("spin", "spin")] {
                let (query, file) = (Query::builder().build(), folder.join(how));
                let function = function.with_query(&query);
                let running = scope.spawn(move || run_loop(&function, how, &file).unwrap_err());
                cancel_at(&query, &folder.join(sign));
                eventually("only the first is stuck", || {
                    stuck(&sunda) == 1 && (how == "channel" || running.is_finished())
                });
            }
            std::fs::remove_file(folder.join("channel")).unwrap();
        });
    });
}

#[test]
fn a_plugin_is_interrupted_and_then_given_up_but_never_stopped() {
    isolated(|| {
        let (sunda, file) = (sunda_with(&[("max_stuck_calls", "1")]), new_folder().join("held"));
        let runtime = tokio::runtime::Runtime::new().unwrap();
        std::fs::write(&file, "").unwrap();
        for (misbehave, stuck_after) in [("deaf", 0), ("stubborn", 1)] {
            let query = Query::builder().build();
            let properties = [("misbehave", misbehave), ("until_gone", &text(&file))];
            let mut scanner = sunda.with_query(&query).scanner("probe", "rows", properties).unwrap();
            let reading = runtime.spawn(async move { scanner.next_batch_async().await });
            eventually("it is in its call", || total(&sunda, |usage| usage.native_bytes) > 0);
            std::thread::sleep(Duration::from_millis(100));
            query.cancel();
            assert_eq!(runtime.block_on(reading).unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
            assert_eq!(stuck(&sunda), stuck_after);
        }
        assert_says(scan(&sunda, "probe", "rows", &[]).unwrap_err(), &["stuck", "reload the plugin"]);
        sunda.reload_plugin("probe").unwrap();
        assert_eq!((scan(&sunda, "probe", "rows", &[]).unwrap()[0].num_rows(), stuck(&sunda)), (3, 1));
        std::fs::remove_file(file).unwrap();
        eventually("all is freed", || total(&sunda, |it| it.stuck_calls + it.open_handles + it.native_bytes) == 0);
    });
}

#[test]
fn exit_by_reflection_or_from_another_thread_fails_only_that_call() {
    isolated(|| {
        let sunda = sunda();
        for how in ["exit", "halt", "thread"] {
            let error = call(&udf(&sunda, "Runaway$Exit"), &[create_array!(Utf8, [how])]).unwrap_err();
            assert_says(error, &["SecurityException", "System.exit"]);
            assert_java_works(&sunda);
        }
    });
}

#[test]
fn exhausted_memory_names_the_setting_and_the_largest_allocators() {
    isolated(|| {
        let sunda = sunda_with(&[("java_heap_size", "128m"), ("java_metaspace_size", "48m")]);
        let cases: [(&str, &[&str]); 3] = [
            ("Hostile$FillHeap", &["java_heap_size", "allocators are: function udf.Hostile$FillHeap (1"]),
            ("Runaway$FillMetaspace", &["java_metaspace_size", "allocators are: function"]),
            ("Hostile$Recurse", &["java_stack_size"]),
        ];
        for (class, words) in cases {
            let error = call(&udf(&sunda, class), &[]).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::ResourceExhausted, "{error}");
            assert_says(error, words);
            assert_java_works(&sunda);
        }
    });
}
