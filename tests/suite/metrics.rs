//! The collector, in a host's own registry.

use sunda::Sunda;
use sunda::prometheus::{Registry, TextEncoder};

use crate::lifecycle::create_foreign_jvm;
use crate::support::*;

pub(crate) fn scrape(sunda: &Sunda) -> String {
    let registry = Registry::new();
    registry.register(sunda.collector()).unwrap();
    TextEncoder::new().encode_to_string(&registry.gather()).unwrap()
}

/// The value of the one series that starts so.
#[track_caller]
pub(crate) fn series(text: &str, start: &str) -> f64 {
    let found: Vec<&str> = text.lines().filter(|line| line.starts_with(start)).collect();
    assert_eq!(found.len(), 1, "{start} in {text}");
    found[0].rsplit_once(' ').unwrap().1.parse().unwrap()
}

#[test]
fn jvm_series_appear_with_a_jvm_whoever_made_it() {
    isolated(|| {
        let sunda = sunda();
        assert_eq!(scrape(&sunda), "");
        assert!(!maps_libjvm("self"));
        create_foreign_jvm();
        eventually("the JVM is read", || scrape(&sunda).contains("jvm_runtime_info{"));
        assert!(series(&scrape(&sunda), "jvm_memory_committed_bytes{area=\"heap\"}") > 0.0);
    });
}

#[test]
fn doriss_generations_are_right_under_every_collector() {
    let children = in_own_process(&["G1", "Serial", "Parallel", "Z"], &[], |collector| {
        let sunda = sunda_with(&[("java_opts", &format!("-Xcheck:jni -Xmx128m -XX:+Use{collector}GC"))]);
        let old_collections = "jvm_gc{name=\"G1 Old generation Count\",type=\"count\"}";
        fact(&sunda, "probe", "heap", "");
        let before = series(&scrape(&sunda), old_collections);
        fact(&sunda, "probe", "heap", "");
        let text = scrape(&sunda);
        assert!((1.0..=2.0).contains(&(series(&text, old_collections) - before)), "{text}");

        let used = |family: &str| series(&text, &format!("jvm_{family}_size_bytes{{type=\"used\"}}"));
        assert!((used("young") + used("old") - used("heap")).abs() <= (8 << 20) as f64 && used("old") > 0.0, "{text}");
        assert_eq!(text.lines().filter(|line| line.starts_with("jvm_") && line.contains("type=\"")).count(), 23);
        assert_says(&text, &["# TYPE jvm_gc_collection_seconds summary", "jvm_threads_state{state=\"RUNNABLE\"}"]);
    });
    children.iter().for_each(Child::assert_passed);
}

#[test]
fn plugins_are_metered_by_factory_and_never_by_a_name_from_a_query() {
    let sunda = sunda();
    scan(&sunda, "probe", "rows", &[("last", "1000"), ("text_bytes", "100")]).unwrap();
    scan(&sunda, "probe", "rows", &[("runtime_in", "next")]).unwrap_err();
    scan(&sunda, "probe", "invented", &[]).unwrap_err();
    scan(&sunda, "invented", "rows", &[]).unwrap_err();
    let _open = sunda.scanner("probe", "rows", [("last", "1")]).unwrap();
    let text = scrape(&sunda);
    let value = |name: &str| series(&text, &format!("sunda_plugin_{name}{{factory=\"rows\",plugin=\"probe\"}}"));
    assert_eq!(["rows_total", "errors_total", "open_handles", "native_bytes"].map(value), [1000.0, 1.0, 1.0, 0.0]);
    assert!(value("bytes_total") >= 100_000.0 && value("heap_allocated_bytes_total") >= 100_000.0, "{text}");
    assert!(
        value("calls_total") > 5.0 && value("cpu_seconds_total") > 0.0 && value("call_seconds_total") > 0.0,
        "{text}"
    );
    assert!(!text.contains("invented"));
}
