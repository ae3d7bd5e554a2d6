//! Catalogs, external tables and views, over the probe plugin.

use super::Sql;
use crate::support::*;

fn with_catalog() -> Sql {
    let sql = Sql::new();
    sql.run(r#"CREATE CATALOG p PROPERTIES ("TYPE" = "probe")"#);
    sql
}

#[test]
fn every_split_is_read_once_and_unhandled_filters_still_apply() {
    let sql = with_catalog();
    assert_eq!(sql.run("SELECT count(*), sum(id), count(DISTINCT id) FROM p.main.numbers"), ["100|5050|100"]);
    assert_eq!(sql.run("SELECT count(*) FROM p.main.numbers WHERE id <= 42"), ["42"]);
    assert_eq!(
        sql.run("SELECT amount FROM p.main.numbers WHERE id <= 10 AND id > 7 ORDER BY 1 LIMIT 2"),
        ["8.00", "9.00"]
    );
    assert_eq!(sql.run("SELECT id FROM p.main.numbers WHERE id > 97 LIMIT 2").len(), 2);
    assert_eq!(sql.run("SELECT count(*) FROM p.main.numbers WHERE id NOT IN (1, 2, 3, 4, NULL)"), ["0"]);
    assert_eq!(sql.run("SELECT count(*) FROM p.main.numbers a JOIN p.main.numbers b ON a.id = b.id + 1"), ["99"]);
    let recursive = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT id FROM r JOIN p.main.numbers ON id = n * 2) SELECT max(n) FROM r";
    assert_eq!(sql.run(recursive), ["64"]);
    eventually("only the catalog is open", || total(&sql.sunda, |usage| usage.open_handles) == 1);
}

#[test]
fn explain_shows_what_the_plugin_was_asked_and_what_it_did() {
    let sql = with_catalog();
    let plan = sql.run(r"EXPLAIN SELECT amount FROM p.main.numbers WHERE 5 >= id AND text LIKE '5\%%'").join("\n");
    assert_says(
        plan,
        &["plugin=probe, scan=[amount, Text]", "LESS_OR_EQUAL, value=5", "StartsWith[column=Text, prefix=5%]"],
    );
    assert_says(
        sql.run("EXPLAIN ANALYZE SELECT id FROM p.main.numbers").join("\n"),
        &["splits=10", "probe_batches=10"],
    );
}

#[test]
fn names_need_no_quotes_and_results_keep_the_sources_spelling() {
    let sql = with_catalog();
    assert_eq!(sql.column_names("SELECT * FROM p.main.numbers WHERE TEXT = 'x'"), ["id", "Text", "amount"]);
    assert_eq!(
        sql.column_names("SELECT text, upper(text) AS upper_text FROM p.MAIN.numbers ORDER BY text"),
        ["Text", "upper_text"]
    );
    assert_eq!(sql.column_names("SELECT upper(text) AS text FROM p.main.numbers"), ["text"]);
    assert_eq!(sql.run(r#"SELECT "Text" FROM p."Main"."Numbers" WHERE id = 1"#), ["x"]);
    assert_eq!(sql.column_names("SELECT * FROM (SELECT id AS text FROM p.main.numbers) t"), ["text"]);
    sql.fails("SELECT * FROM p.main.number", &["p.Main has no table \"number\"", "Numbers"]);
    sql.fails("SELECT * FROM p.mian.numbers", &["p has no schema \"mian\"", "Main"]);
}

#[test]
fn a_column_of_an_unsupported_type_fails_only_the_queries_that_use_it() {
    let sql = Sql::new();
    sql.run("CREATE CATALOG p PROPERTIES ('type' = 'probe', 'with_shape' = 'shape')");
    assert_eq!(sql.run("SELECT max(id) FROM p.main.numbers"), ["100"]);
    for statement in [
        "SELECT * FROM p.main.numbers",
        "SELECT id FROM p.main.numbers WHERE shape IS NULL",
        "SELECT count(shape) FROM p.main.numbers",
    ] {
        sql.fails(statement, &["column shape", "geometry"]);
    }
}

#[test]
fn catalogs_are_listed_and_dropped() {
    let sql = with_catalog();
    assert_eq!(sql.run("SHOW CATALOGS"), ["datafusion|internal", "p|probe"]);
    assert!(sql.run("SHOW TABLES").contains(&"p|Main|Numbers|BASE TABLE".to_owned()));
    assert_eq!(sql.run("DESCRIBE p.main.numbers"), ["id|Int64|NO", "Text|Utf8|YES", "amount|Decimal128(38, 2)|YES"]);
    sql.fails("CREATE CATALOG p PROPERTIES ('type' = 'probe')", &["already exists"]);
    sql.fails("CREATE CATALOG datafusion PROPERTIES ('type' = 'probe')", &["the engine's own"]);
    sql.fails("CREATE CATALOG q PROPERTIES ('user' = 'me')", &["\"type\""]);
    sql.fails(
        "CREATE CATALOG q PROPERTIES ('type' = 'probe', 'runtime_in' = 'catalog')",
        &["catalog q", "boom in catalog"],
    );
    sql.fails(
        "CREATE CATALOG q PROPERTIES ('type' = 'probe', 'password' = '${env:NOT_SET_ANYWHERE}')",
        &["NOT_SET_ANYWHERE"],
    );
    assert_eq!(sql.run("SHOW COLUMNS FROM p.main.numbers"), sql.run("DESCRIBE p.main.numbers"));
    eventually("no finished statement is listed", || sql.run("SHOW QUERIES").len() == 1);
    sql.run("DROP CATALOG p");
    sql.fails("DROP CATALOG p", &["no catalog p"]);
    eventually("the catalog is closed", || total(&sql.sunda, |usage| usage.open_handles) == 0);
}

#[test]
fn a_syntax_error_quotes_no_value() {
    let sql = Sql::new();
    for properties in [
        "'password' 'a' 'hunter2'",
        "'password' = hunter2",
        "'password' = \"hunter2\" \"hunter2\"",
        "'password' = 'hunter2",
    ] {
        let error = sql.try_run(&format!("CREATE CATALOG c PROPERTIES ({properties})")).unwrap_err();
        assert!(error.contains("syntax error") && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn an_external_table_names_any_plugin_and_any_of_its_scanners() {
    let plugins = plugin_root();
    deploy(&plugins, "my-probe-2", &[jar("probe")]);
    let sql = Sql::on(sunda_with(&[("jni_plugin_dir", &text(plugins))]), 4);
    sql.run("CREATE EXTERNAL TABLE f STORED AS my-probe-2 OPTIONS ('FACTORY' 'fact', 'ask' 'echo', 'name' '${env:JAVA_HOME}/it''s é')");
    assert_eq!(sql.run("SELECT * FROM f"), [format!("{}/it's é", text(java_home()))]);
    sql.run("CREATE EXTERNAL TABLE t (id TINYINT NOT NULL, text STRING) STORED AS PROBE OPTIONS (factory 'rows')");
    assert_eq!(sql.run("SELECT count(*) FROM t"), ["3"]);
    assert_eq!(sql.run("SELECT arrow_typeof(id), text FROM t WHERE id = 2"), ["Int8|x"]);

    sql.fails("CREATE EXTERNAL TABLE t STORED AS probe OPTIONS (factory 'rows')", &["already exists"]);
    sql.fails("CREATE TABLE t (a INT)", &["already exists"]);
    sql.fails("CREATE EXTERNAL TABLE u STORED AS probe", &["no scanner factory \"reader\"", "rows"]);
    sql.fails("CREATE EXTERNAL TABLE u STORED AS probe PARTITIONED BY (a)", &["found PARTITIONED"]);
    sql.fails("CREATE EXTERNAL TABLE u STORED AS nope", &["not deployed", "my-probe-2"]);
    for clause in [
        "TABLESAMPLE (10 PERCENT)",
        "PREWHERE id > 2",
        "FOR UPDATE",
        "SETTINGS a = 1",
        "START WITH id = 1 CONNECT BY id = 2",
    ] {
        sql.fails(&format!("SELECT * FROM t {clause}"), &["is not supported"]);
    }
    assert!(sql.try_run("SELECT * FROM t FOR SYSTEM_TIME AS OF '2020-01-01'").is_err());
    sql.run("DROP TABLE t");
    sql.fails("SELECT * FROM t", &["not found"]);
}

#[test]
fn a_view_reads_its_tables_anew_in_each_statement() {
    let sql = Sql::new();
    sql.run("CREATE EXTERNAL TABLE t STORED AS probe OPTIONS (factory 'rows', 'last' 2)");
    sql.run("CREATE VIEW v AS SELECT id, text FROM t");
    sql.run("CREATE VIEW w AS SELECT count(text) FROM v");
    sql.run("CREATE OR REPLACE EXTERNAL TABLE t STORED AS probe OPTIONS (factory 'rows', 'last' 5)");
    assert_eq!(sql.run("SELECT * FROM w"), ["5"]);
    sql.fails("CREATE OR REPLACE VIEW v AS SELECT * FROM w", &["uses itself"]);
    sql.run("SET datafusion.catalog.default_schema = 'other'");
    assert_eq!(sql.run("SELECT * FROM public.w"), ["5"]);
    sql.run("SET datafusion.catalog.default_schema = 'public'");
    sql.run("CREATE TABLE copy AS SELECT * FROM v");
    sql.run("DROP VIEW v");
    assert_eq!(sql.run("SELECT count(*) FROM copy"), ["5"]);
    sql.fails("SELECT * FROM w", &["view w", "not found"]);
}

#[test]
fn each_spelling_of_time_travel_reaches_the_plugin() {
    let sql = Sql::on(sunda_with(&[("time_zone", "Asia/Jakarta")]), 2);
    sql.run("CREATE CATALOG p PROPERTIES ('type' = 'probe')");
    for (clause, version) in [
        ("FOR VERSION AS OF 9007199254740993", "9007199254740993"),
        ("for system_version as of 'it''s é' AS t", "it's é"),
        ("FOR\nTIME AS OF \"2024-01-01 07:00:00\" t", "2024-01-01T00:00:00Z"),
        ("FOR TIME AS OF '1969-12-31T23:59:59.5Z'", "1969-12-31T23:59:59.500Z"),
        ("FOR TIMESTAMP AS OF DATE '2024-01-02' WHERE numbers.id = 1", "2024-01-01T17:00:00Z"),
        ("FOR SYSTEM_TIME AS OF TIMESTAMP '2024-01-01 09:00:00' - INTERVAL '1' HOUR", "2024-01-01T01:00:00Z"),
    ] {
        assert_eq!(sql.column_names(&format!("SELECT * FROM p.main.numbers {clause}")).last().unwrap(), version);
    }
    let plan = sql.run("EXPLAIN ANALYZE SELECT id FROM p.main.numbers FOR VERSION AS OF 1 WHERE id <= 70").join("\n");
    assert_says(plan, &["partitions_read=7,", "partitions_total=10,", "splits=7,"]);
    sql.run("CREATE VIEW v AS SELECT a.id FROM p.main.numbers FOR VERSION AS OF 1 a JOIN p.main.numbers USING (id)");
    assert_eq!(sql.run("SELECT count(*) FROM v"), ["100"]);
    sql.fails("SELECT * FROM v FOR VERSION AS OF 1", &["v is not a plugin's table"]);
    sql.fails("SELECT * FROM p.main.numbers FOR VERSION AS OF NULL", &["snapshot's number"]);
    sql.fails("SELECT * FROM p.main.numbers FOR TIME AS OF id", &["constant time"]);
    sql.fails("SELECT * FROM p.main.numbers FOR TIME AS OF", &["expected a value"]);
    sql.fails("SELECT * FROM p.main.numbers$files", &["no system tables"]);
}
