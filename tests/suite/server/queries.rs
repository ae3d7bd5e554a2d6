//! Running queries: watching, limiting and ending them, and ending the process.

use std::time::Duration;

use super::{Backend, assert_client_failed};
use crate::sql::hive_form;
use crate::support::*;

const ENDLESS_SCAN: &str =
    "CREATE EXTERNAL TABLE endless STORED AS probe OPTIONS (factory 'rows', 'last' 1000000000000, text_bytes 100)";

#[test]
fn a_full_server_refuses_at_once_and_can_still_be_watched_and_relieved() {
    let backend = Backend::start(&["max_concurrent_queries=1"]);
    backend.sql(&hive_form("nap", "Hostile$Sleep"));
    let (client, row) = backend.begin("SELECT nap(3600000)", ",nap,");
    assert_eq!((&*row[1], &*row[6]), ("running", "SELECT nap(3600000)"));
    backend.fails("SELECT 1", &["max_concurrent_queries"]);
    assert_eq!(backend.metric("sunda_queries_total{outcome=\"refused\"}"), 1.0);
    eventually("it sleeps", || backend.get("/api/jvm/threads").contains("Hostile$Sleep.evaluate"));

    backend.sql(&format!("KILL QUERY {}", row[0]));
    assert_client_failed(client, &["the query was cancelled", &format!("(query {})", row[0])]);
    backend.fails("KILL QUERY 999999", &["query 999999 is not running"]);
    assert_says(
        backend.sql("SELECT nap(1) AS n; SHOW FUNCTION STATS"),
        &["n\n1\n", "cpu_seconds,heap_allocated_bytes,stuck_calls,caught_rows\npublic.nap,"],
    );
    eventually("it is logged", || backend.logs().contains(&format!("query={} outcome=\"cancelled\"", row[0])));
}

#[test]
fn a_hive_function_is_probed_once_for_all_plans_of_a_statement() {
    let backend = Backend::start(&[]);
    backend.sql(
        "CREATE FUNCTION starts LANGUAGE JAVA AS $$
         import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
         import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
         public class Starts extends org.apache.hadoop.hive.ql.udf.generic.GenericUDF {
             static int count;
             public ObjectInspector initialize(ObjectInspector[] arguments) {
                 count++;
                 return PrimitiveObjectInspectorFactory.javaIntObjectInspector;
             }
             public Object evaluate(DeferredObject[] arguments) { return count; }
             public String getDisplayString(String[] arguments) { return null; }
         } $$",
    );
    // Each statement initialises one throwaway instance, and the one that gets its rows.
    assert_eq!(backend.sql(&"SELECT starts(value) AS n FROM generate_series(1, 1);".repeat(2)), "n\n2\nn\n4\n");
}

#[test]
fn watching_a_server_takes_no_place_from_its_queries() {
    let backend = Backend::start(&["max_concurrent_queries=1"]);
    std::thread::scope(|scope| {
        scope.spawn(|| backend.sql(&"SHOW QUERIES;".repeat(200)));
        assert_eq!(backend.sql(&"SELECT 1 AS n;".repeat(100)), "n\n1\n".repeat(100));
    });
}

#[test]
fn a_function_that_spins_shows_its_cpu_time_and_is_stopped() {
    let mut backend = Backend::start(&["shutdown_timeout=0"]);
    backend.sql(&hive_form("spin", "Hostile$Spin"));
    let (client, row) = backend.begin("SELECT spin()", ",spin,");
    let cpu_seconds = || {
        backend
            .sql("SHOW QUERIES")
            .lines()
            .find(|line| line.contains(",spin,"))
            .unwrap()
            .split(',')
            .nth(4)
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    eventually("its CPU time shows", || cpu_seconds() > 0.5);
    backend.sql(&format!("KILL QUERY {}", row[0]));
    assert_client_failed(client, &["the query was cancelled"]);
    eventually("it has stopped", || !backend.get("/api/jvm/threads").contains("Hostile$Spin.evaluate"));
    backend.signal("TERM");
    assert!(backend.wait().success());
}

#[test]
fn a_slow_client_holds_its_scan_back_and_one_that_dies_frees_it() {
    let backend = Backend::start(&[]);
    backend.sql(ENDLESS_SCAN);
    // Nothing reads the client's output, so it soon stops reading the server's.
    let (mut client, _) = backend.begin("SELECT * FROM endless", "endless");
    let metric = |name: &str| backend.metric(&format!("sunda_plugin_{name}{{factory=\"rows\""));
    eventually("the scan stands still", || {
        let before = metric("rows_total");
        std::thread::sleep(Duration::from_millis(700));
        before > 0.0 && metric("rows_total") == before
    });
    assert!(metric("rows_total") < 500_000.0 && metric("open_handles") == 1.0);
    client.kill().and_then(|()| client.wait()).unwrap();
    eventually("the scan is closed", || metric("open_handles") + backend.metric("sunda_queries_running") == 0.0);
}

#[test]
fn limits_refuse_with_the_setting_to_raise() {
    let backend = Backend::start(&["max_request_size=16k", "query_memory_size=2m"]);
    backend.fails(&format!("SELECT '{}'", "x".repeat(20_000)), &["too large", "16384"]);
    backend.fails(&format!("SELECT {}1{}", "(".repeat(2_000), ")".repeat(2_000)), &["64 nested parentheses"]);
    backend.fails("SELECT cardinality(array_agg(value)) FROM generate_series(1, 100000000)", &["query_memory_size"]);
    assert_eq!(backend.sql(&format!("SELECT value{} AS n FROM generate_series(0, 0)", "+1".repeat(999))), "n\n999\n");
}

#[test]
fn a_signal_drains_for_a_bounded_time_and_sigquit_does_nothing() {
    for signal in ["TERM", "INT"] {
        let mut backend = Backend::start(&["shutdown_timeout=6"]);
        backend.signal("QUIT");
        backend.sql(&hive_form("nap", "Hostile$Sleep"));
        backend.signal("QUIT");
        let (endless, _) = backend.begin("SELECT nap(3600000)", ",nap,");
        let (brief, _) = backend.begin("SELECT nap(3000) AS brief", "AS brief");
        backend.signal(signal);
        eventually("it drains", || backend.request("GET /api/health", "").0 == 503);
        backend.fails("SELECT 1", &["shutting down"]);
        assert_eq!(brief.wait_with_output().unwrap().stdout, b"brief\n3000\n");
        assert_client_failed(endless, &["the query was cancelled"]);
        assert!(backend.wait().success());
        assert_says(backend.logs(), &["draining", "stopped"]);
    }
}

#[test]
#[ignore = "needs postgres"]
fn a_server_that_is_killed_during_an_insert_leaves_no_row() {
    let (backend, database) = (Backend::start(&[]), Database::postgres());
    database.run("CREATE TABLE t (id bigint)");
    backend.sql(&database.create_catalog("db", ""));
    let endless = "INSERT INTO db.public.t SELECT value FROM generate_series(1, 9000000000000)";
    let (client, _) = backend.begin(endless, "INSERT");
    eventually("rows have arrived", || database.run("SELECT pg_relation_size('t') > 0") == ["t"]);
    backend.signal("KILL");
    assert_client_failed(client, &[]);
    assert_eq!(database.run("SET lock_timeout = '60s'; BEGIN; LOCK t; SELECT count(*) FROM t; END"), ["0"]);
}
