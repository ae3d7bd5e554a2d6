//! The split queue and the reuse of splits, over the probe plugin's gated listing.

use futures::{StreamExt, TryStreamExt};

use super::Sql;
use crate::support::*;

const ALL: &str = "SELECT id FROM p.main.numbers";
const SUM: &str = "SELECT count(*), sum(id) FROM p.main.numbers";
const SELF_JOIN: &str = "SELECT count(a.text) FROM p.main.numbers a JOIN p.main.numbers b ON a.id = b.id";

fn listing(properties: &str, settings: &[(&str, &str)]) -> Sql {
    let sql = Sql::on(sunda_with(settings), 4);
    sql.run(&format!("CREATE CATALOG p PROPERTIES ('type' = 'probe', {properties})"));
    sql
}

/// The splits that the plugin has made since this was last asked.
fn listed(sql: &Sql) -> u64 {
    fact(&sql.sunda, "probe", "listed", "").parse().unwrap()
}

fn open_handles(sql: &Sql) -> u64 {
    total(&sql.sunda, |usage| usage.open_handles)
}

#[test]
fn identical_scans_of_a_statement_are_listed_once() {
    let statements = [
        (SELF_JOIN.to_owned(), "20"),
        (format!("SELECT count(*) FROM ({ALL} UNION ALL {ALL} WHERE id > 5)"), "35"),
        (format!("WITH t AS ({ALL}) SELECT count(*) FROM t WHERE id * 2 IN (SELECT id FROM t)"), "10"),
        ("SELECT count(*) FROM v JOIN p.main.numbers USING (id)".to_owned(), "20"),
    ];
    for (settings, times) in [
        (&[("split_stream_threshold", "20")], 1),
        (&[("split_stream_threshold", "19")], 2),
        (&[("enable_external_scan_task_reuse", "false")], 2),
    ] {
        let sql = listing("'splits' = '20'", settings);
        sql.run(&format!("CREATE VIEW v AS {ALL}"));
        for (statement, answer) in &statements {
            assert_eq!(sql.run(statement), [*answer]);
            assert_eq!(listed(&sql), 20 * times, "{settings:?}: {statement}");
        }
    }
}

#[test]
fn scans_that_differ_in_what_their_splits_depend_on_share_none() {
    let sql = listing("'unused' = ''", &[]);
    sql.run("CREATE CATALOG q PROPERTIES ('type' = 'probe')");
    let first = "SELECT id FROM p.main.numbers WHERE id <= 30";
    for (second, count, shared) in [
        (first, "60", true),
        ("SELECT id FROM p.main.numbers WHERE id <= 30 AND id > 10", "50", true),
        ("SELECT id FROM p.main.numbers WHERE id <= 31", "61", false),
        ("SELECT amount FROM p.main.numbers WHERE id <= 30", "60", false),
        ("(SELECT id FROM p.main.numbers WHERE id <= 30 LIMIT 5)", "35", false),
        ("SELECT id FROM p.main.numbers FOR VERSION AS OF 1 WHERE id <= 30", "60", false),
        ("SELECT id FROM q.main.numbers WHERE id <= 30", "60", false),
    ] {
        let union = format!("{first} UNION ALL {second}");
        assert_eq!(sql.run(&union).len().to_string(), count, "{second}");
        assert_eq!(
            sql.run(&format!("EXPLAIN ANALYZE {union}")).join("").contains("splits_reused=3"),
            shared,
            "{second}"
        );
    }
}

#[test]
fn every_execution_lists_anew_and_leaves_nothing_open() {
    let sql = listing("'splits' = '20'", &[]);
    sql.run(&format!("PREPARE twice AS {SELF_JOIN}"));
    for _ in 0..2 {
        assert_eq!(sql.run("EXECUTE twice"), ["20"]);
        assert_eq!(listed(&sql), 20);
    }
    let kept = sql.runtime.block_on(sql.session.sql(SELF_JOIN)).unwrap();
    for _ in 0..2 {
        assert_eq!(rows(&sql.runtime.block_on(kept.clone().collect()).unwrap()), ["20"]);
        assert_eq!(listed(&sql), 20);
        eventually("only the catalog and the pinned table are open", || open_handles(&sql) == 2);
    }
}

#[test]
fn a_large_scan_holds_a_bounded_number_of_splits() {
    let sql = listing("'splits' = '500'", &[("split_stream_threshold", "4"), ("split_queue_size", "16")]);
    assert_eq!(sql.run(SUM), ["500|125250"]);
    assert_says(sql.run(&format!("EXPLAIN ANALYZE {SUM}")).join(""), &["most_splits_queued=16,", "splits=500"]);
}

#[test]
fn a_limit_stops_an_endless_listing() {
    let sql = listing("'splits' = '1000000000000'", &[]);
    assert_eq!(sql.run(&format!("{ALL} LIMIT 10")).len(), 10);
    eventually("the plan is closed", || open_handles(&sql) == 1);
    assert!(listed(&sql) <= 64);
}

#[test]
fn rows_flow_while_the_listing_waits_and_the_wait_holds_no_thread() {
    let sql = listing("'splits' = '30', 'gate_at' = '1'", &[("java_threads", "1")]);
    sql.run("CREATE EXTERNAL TABLE other STORED AS probe OPTIONS (factory 'rows')");
    let mut batches = sql.runtime.block_on(async { sql.session.sql(ALL).await?.execute_stream().await }).unwrap();
    assert_eq!(rows(&[sql.runtime.block_on(batches.next()).unwrap().unwrap()]), ["1"]);
    assert_eq!(sql.run("SELECT count(*) FROM other"), ["3"]);
    assert_eq!(listed(&sql), 1);
    fact(&sql.sunda, "probe", "open-gate", "");
    assert_eq!(rows(&sql.runtime.block_on(batches.try_collect::<Vec<_>>()).unwrap()).len(), 29);
}

#[test]
fn cancelling_ends_a_wait_for_splits() {
    for gate_at in [0, 5] {
        let sql = listing(&format!("'splits' = '30', 'gate_at' = '{gate_at}'"), &[]);
        let (session, query) = (sql.session.clone(), sql.session.query());
        let under = query.clone();
        let running = sql.runtime.spawn(async move { session.sql_under(SUM, &under).await?.collect().await });
        eventually("the scan waits", || fact(&sql.sunda, "probe", "at-gate", "") != "0");
        query.cancel();
        assert_says(sql.runtime.block_on(running).unwrap().unwrap_err(), &["cancelled"]);
        eventually("the plan is closed", || open_handles(&sql) == 1);
    }
}

#[test]
fn a_listing_that_breaks_fails_the_query_at_any_point() {
    for fail_at in [0, 3, 100] {
        let sql = listing(&format!("'splits' = '200', 'fail_at' = '{fail_at}'"), &[("split_stream_threshold", "8")]);
        sql.fails(SUM, &["the listing broke"]);
        sql.fails(SELF_JOIN, &["the listing broke"]);
        eventually("the plans are closed", || open_handles(&sql) == 1);
    }
}
