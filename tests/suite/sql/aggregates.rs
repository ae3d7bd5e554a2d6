//! Aggregate and window functions.

use sunda::arrow::array::create_array;
use sunda::arrow::datatypes::DataType;
use sunda::datafusion::execution::memory_pool::FairSpillPool;
use sunda::datafusion::execution::runtime_env::RuntimeEnvBuilder;
use sunda::datafusion::prelude::{SessionConfig, SessionContext};

use super::{Sql, hive_form, properties};
use crate::support::*;

fn define(sql: Sql) -> Sql {
    sql.run(&format!(
        "CREATE AGGREGATE FUNCTION cat(STRING) RETURNS STRING INTERMEDIATE STRING {}",
        properties("Aggregates$Concat", "")
    ));
    sql.run(&hive_form("total", "Aggregates$Sum"));
    sql
}

#[test]
fn the_answer_is_the_same_with_any_number_of_partitions() {
    for partitions in [1, 2, 7] {
        let sql = define(Sql::on(sunda(), partitions));
        let rows = "(SELECT 1 AS g, 'b' AS v UNION ALL SELECT 1, NULL UNION ALL SELECT 1, 'a' UNION ALL SELECT 2, repeat('x', 70000) UNION ALL SELECT 3, NULL)";
        assert_eq!(
            sql.run(&format!("SELECT cat(v) FROM {rows} GROUP BY g ORDER BY g")),
            ["a,b", &"x".repeat(70_000), ""]
        );
        let both = "SELECT total(value) FILTER (WHERE value > 9) AS ours, sum(value) FILTER (WHERE value > 9) AS theirs FROM generate_series(1, 50000)";
        assert_eq!(
            sql.run(&format!("SELECT count(*) FROM ({both} GROUP BY value % 1000) WHERE ours = theirs")),
            ["1000"]
        );
        assert_eq!(sql.run(both), ["1250024955|1250024955"]);
        assert_eq!(sql.run("SELECT total(DISTINCT value % 3) FROM generate_series(1, 9)"), ["3"]);
        assert_eq!(sql.run("SELECT total(value) FROM generate_series(1, 9) WHERE value > 9"), ["0"]);
        assert_eq!(sql.run("SELECT total(value) FROM generate_series(1, 9) WHERE value > 9 GROUP BY value"), [""; 0]);
        let correlated =
            "SELECT (SELECT total(y) FROM (VALUES (1)) u(y) WHERE y = x) FROM (VALUES (1), (2)) t(x) ORDER BY x";
        assert_eq!(sql.run(correlated), ["1", "0"]);
        sql.fails("SELECT cat('!')", &["function cat", "boom in add"]);
        sql.fails("SELECT cat(v ORDER BY v) FROM (VALUES ('a')) t(v)", &["ORDER BY"]);
    }
}

#[test]
fn java_state_counts_toward_the_pool_and_spills() {
    let mut sql = Sql::new();
    let runtime = RuntimeEnvBuilder::new()
        .with_memory_pool(std::sync::Arc::new(FairSpillPool::new(6 << 20)))
        .build_arc()
        .unwrap();
    let settings = SessionConfig::new().with_target_partitions(1).with_batch_size(256);
    sql.session = sql.sunda.session(SessionContext::new_with_config_rt(settings, runtime)).unwrap();
    let sql = define(sql);
    let query = "SELECT count(*), sum(length(c)) FROM (SELECT cat(repeat('x', 500)) AS c FROM generate_series(1, 40000) GROUP BY value % 20000)";
    assert_eq!(sql.run(query), ["20000|20020000"]);
    let plan = sql.run(&format!("EXPLAIN ANALYZE {query}")).join("\n");
    assert!(plan.matches("spill_count=").count() > plan.matches("spill_count=0").count(), "{plan}");
}

#[test]
fn a_full_pool_does_not_starve_a_scan_and_refuses_an_outsized_result() {
    let sql = Sql::on(sunda_with(&[("batch_bytes", "1m")]), 1);
    sql.run("CREATE EXTERNAL TABLE t STORED AS probe OPTIONS (factory 'rows')");
    sql.run(&hive_form("times", "Values$Repeat"));
    let runtime = RuntimeEnvBuilder::new().with_memory_limit(1, 1.0).build_arc().unwrap();
    let state = SessionContext::new_with_config_rt(SessionConfig::new().with_target_partitions(1), runtime).state();
    *sql.session.context().state_ref().write() = state;
    assert_eq!(sql.run("SELECT times(text, 2) FROM t"), ["xx"; 3]);
    sql.fails("SELECT times('x', 9000000)", &["function times", "query_memory_size"]);
}

#[test]
fn every_kind_of_frame_agrees_with_the_built_in() {
    let sql = define(Sql::new());
    for frame in [
        "",
        "ORDER BY value / 4",
        "ORDER BY value ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING",
        "ORDER BY value DESC ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING",
    ] {
        let over = format!("OVER (PARTITION BY value % 3 {frame})");
        let rows = format!(
            "SELECT total(value) {over} AS a, coalesce(sum(value) {over}, 0) AS b, cat('x') {over} AS c, count(*) {over} AS d FROM generate_series(1, 40)"
        );
        assert_eq!(
            sql.run(&format!("SELECT count(*) FROM ({rows}) WHERE a = b AND length(replace(c, ',', '')) = d")),
            ["40"],
            "{frame}"
        );
    }
    sql.fails("SELECT total(value) FILTER (WHERE false) OVER () FROM generate_series(1, 2)", &["FILTER"]);
}

#[test]
fn the_rust_api_updates_merges_and_renumbers() {
    let function = udf(&sunda(), "Aggregates$Sum").aggregate(&[DataType::Int64]).unwrap();
    let (mut partial, mut whole, values) =
        (function.groups().unwrap(), function.groups().unwrap(), batch(&[create_array!(Int64, [1, 2, 4])]));
    partial.update(&values, &[0, 2, 2], 3).unwrap();
    assert!(partial.update(&values, &[0, 3, 2], 3).is_err());
    whole.merge(&partial.emit_states(2).unwrap(), &[1, 0], 2).unwrap();
    assert_eq!(
        [shown(&partial.emit_results(1).unwrap()), shown(&whole.emit_results(2).unwrap())],
        [vec!["6"], vec!["0", "1"]]
    );
    assert_eq!(shown(&function.window(&values).unwrap().frame(1..3).unwrap()), ["6"]);
}
