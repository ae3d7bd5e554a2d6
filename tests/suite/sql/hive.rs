//! Hive's functions through SQL and the Rust API. `tests/hive` compares many more with Hive's own evaluation.

use sunda::FunctionKind;
use sunda::arrow::array::{Float64Array, create_array};

use super::Sql;
use crate::support::*;

const GENERIC: &str = "org.apache.hadoop.hive.ql.udf.generic";

fn define_built_in(sql: &Sql, name: &str, class: &str) {
    sql.run(&format!("CREATE FUNCTION {name} AS '{GENERIC}.{class}'"));
}

fn own(name: &str, class: &str) -> String {
    format!("CREATE FUNCTION {name} AS 'udf.Hive${class}' USING JAR '{}'", text(jar("hive-udfs")))
}

#[test]
fn hives_own_functions_need_no_jar_and_get_literals_as_constants() {
    let sql = Sql::new();
    define_built_in(&sql, "lev", "GenericUDFLevenshtein");
    define_built_in(&sql, "record", "GenericUDFNamedStruct");
    define_built_in(&sql, "joined", "GenericUDFConcat");
    assert_eq!(sql.run("SELECT lev(a, 'sitting') FROM (VALUES ('kitten'), (NULL)) t(a)"), ["3", "NULL"]);
    assert_eq!(sql.run("SELECT record('x', 1, 'y', a) FROM (VALUES ('é')) t(a)"), ["{x: 1, y: é}"]);
    assert_eq!(sql.run("SELECT joined(value, '-', DATE '2024-02-29') FROM generate_series(1, 1)"), ["1-2024-02-29"]);
    sql.fails("SELECT lev('a')", &["GenericUDFLevenshtein", "2 argument"]);
    sql.fails("CREATE FUNCTION f AS 'org.apache.hadoop.hive.ql.udf.NoSuch'", &["NoSuch"]);
    sql.fails(&format!("CREATE AGGREGATE FUNCTION f AS '{GENERIC}.GenericUDFConcat'"), &["GenericUDFConcat"]);
}

#[test]
fn the_listing_shows_what_the_class_settled_and_a_property_overrides_it() {
    let sql = Sql::new();
    define_built_in(&sql, "four", "GenericUDFDateFormat");
    sql.run(&format!(
        "CREATE FUNCTION two AS '{GENERIC}.GenericUDFDateFormat' PROPERTIES ('hive_version' = '2', 'volatility' = 'stable')"
    ));
    let listing = sql.run("SHOW FULL FUNCTIONS");
    assert_says(&listing[0], &[r#""hive_version":"4""#, r#""static_load":"true""#, r#""volatility":"immutable""#]);
    assert_says(&listing[1], &[r#""hive_version":"2""#, r#""volatility":"stable""#]);
    assert_eq!(sql.run("SELECT four(DATE '2024-02-29', 'u'), two(DATE '2024-02-29', 'u')"), ["2024|4"]);
    assert!(!sql.run("SHOW CREATE FUNCTION four")[0].contains("hive_version"));
    sql.fails(&format!("{} PROPERTIES ('hive_version' = '3')", own("f", "Ticket")), &["hive_version", "2", "4"]);
}

#[test]
fn the_annotation_decides_whether_a_call_is_folded_and_static_state_lasts() {
    let sql = Sql::on(sunda(), 1);
    define_built_in(&sql, "lev", "GenericUDFLevenshtein");
    sql.run(&own("ticket", "Ticket"));
    assert_says(sql.run("EXPLAIN SELECT lev('ab', 'b') AS n").join("\n"), &["Int32(1) AS n"]);
    assert_eq!(sql.run("SELECT ticket() FROM generate_series(1, 3)"), ["1", "2", "3"]);
    assert_eq!(sql.run("SELECT ticket()"), ["4"]);
}

#[test]
fn aggregates_agree_in_one_stage_two_stages_and_windows() {
    for partitions in [1, 7] {
        let sql = Sql::on(sunda(), partitions);
        define_built_in(&sql, "mean", "GenericUDAFAverage");
        define_built_in(&sql, "distinct_of", "GenericUDAFCollectSet");
        define_built_in(&sql, "quantile", "GenericUDAFPercentileApprox");
        let both =
            "SELECT mean(value) AS ours, avg(value) AS theirs FROM generate_series(1, 50000) GROUP BY value % 1000";
        assert_eq!(sql.run(&format!("SELECT count(*) FROM ({both}) WHERE ours = theirs")), ["1000"]);
        assert_eq!(sql.run("SELECT array_sort(distinct_of(value % 3)) FROM generate_series(1, 30000)"), ["[0, 1, 2]"]);
        assert_eq!(sql.run("SELECT quantile(value % 2 * 0 + 7, 0.5) FROM generate_series(1, 30000)"), ["7.0"]);
        assert_eq!(sql.run("SELECT mean(value) FROM generate_series(1, 3) WHERE value > 3"), ["NULL"]);
        let moving = "SELECT mean(value) OVER (ORDER BY value ROWS 1 PRECEDING) FROM generate_series(1, 3)";
        assert_eq!(sql.run(moving), ["1.0", "1.5", "2.5"]);
    }
}

#[test]
fn table_functions_stream_have_several_columns_and_emit_at_close() {
    let sql = Sql::on(sunda(), 1);
    define_built_in(&sql, "numbered", "GenericUDTFPosExplode");
    sql.run(&own("endless", "Endless"));
    sql.run(&own("tally", "Tally"));
    let lists = "(VALUES (1, ['a', 'b']), (2, NULL)) t(id, list)";
    assert_eq!(sql.run(&format!("SELECT id, pos, val FROM {lists} LATERAL VIEW numbered(list) v")), ["1|0|a", "1|1|b"]);
    let sorted = format!("SELECT val FROM {lists}\n LATERAL VIEW numbered((list)) é ORDER BY pos DESC");
    assert_eq!(sql.run(&sorted), ["b", "a"]);
    let outer = format!("SELECT id, x FROM {lists} LATERAL VIEW OUTER numbered(list) v AS p, x");
    assert_eq!(sql.run(&outer), ["1|a", "1|b", "2|NULL"]);
    assert_eq!(sql.run(&format!("SELECT n FROM {lists} LATERAL VIEW endless(id) v LIMIT 3")), ["0", "1", "2"]);
    assert_eq!(sql.run("SELECT n FROM generate_series(1, 20000) LATERAL VIEW tally(value) v"), ["20000"]);
}

#[test]
fn jars_and_files_come_from_using_and_from_add() {
    let (sql, words) = (Sql::new(), new_folder().join("words.txt"));
    std::fs::write(&words, "version ").unwrap();
    let (words, library, other) = (text(words), text(jar("library-1")), text(jar("library-2")));
    sql.run(&format!("{}, JAR '{library}', FILE '{words}'", own("named", "Lookup")));
    assert_eq!(sql.run("SELECT named()"), ["version 1"]);

    sql.fails("ADD JAR no-such-1.0.jar", &["no-such-1.0.jar"]);
    sql.fails("ADD ARCHIVE 'a.zip'", &["ARCHIVE", "unpack"]);
    sql.run(&format!("ADD JARS '{}' target/test-jars/library-2.jar", text(jar("hive-udfs"))));
    sql.run(&format!("add file '{words}'"));
    assert_eq!(sql.run("LIST JARS"), [text(jar("hive-udfs")), other]);
    sql.run("CREATE TEMPORARY FUNCTION added AS 'udf.Hive$Lookup'");
    sql.run("DELETE JARS");
    assert_eq!(sql.run("SELECT added()"), ["version 2"]);
    assert_eq!((sql.run("LIST JARS").len(), sql.run("LIST FILES")), (0, vec![words]));
    sql.fails("DELETE JAR 'a.jar'", &["a.jar", "LIST JARS"]);
    sql.fails("CREATE FUNCTION gone AS 'udf.Hive$Lookup'", &["udf.Hive$Lookup"]);
}

#[test]
fn the_rust_api_binds_every_kind_with_constants() {
    let built_in = |class: &str| sunda().function("", &format!("{GENERIC}.{class}"));
    let quantile = built_in("GenericUDAFPercentileApprox");
    assert_eq!(quantile.kind().unwrap(), FunctionKind::Aggregate);
    assert!(quantile.inferred_properties().unwrap().contains(&("hive_version".into(), "4".into())));
    let (values, halves) = (create_array!(Int64, [5, 5, 5]), create_array!(Float64, [0.5, 0.5, 0.5]));
    let mut groups = quantile.aggregate_for(&[&*values, &Float64Array::new_scalar(0.5)]).unwrap().groups().unwrap();
    groups.update(&batch(&[values.clone(), halves]), &[0; 3], 1).unwrap();
    assert_eq!(shown(&groups.emit_results(1).unwrap()), ["5.0"]);

    let one = sunda::arrow::array::Int32Array::new_scalar(1);
    let mut stacked = built_in("GenericUDTFStack").table_for(&[&one, &*values]).unwrap().start().unwrap();
    stacked.push(&batch(&[create_array!(Int32, [1, 1, 1]), values])).unwrap();
    assert_eq!(rows(&[stacked.next_batch().unwrap().unwrap()]), ["0|5", "1|5", "2|5"]);
}
