//! Defining and calling scalar functions.

use sunda::datafusion::prelude::SessionContext;

use super::{Sql, hive_form, properties};
use crate::support::*;

#[test]
fn a_declared_function_converts_its_arguments_exactly() {
    let sql = Sql::new();
    sql.run(&format!(
        "CREATE FUNCTION Add_One(INT) RETURNS INT {}",
        properties("Values$AddOne", ", 'TYPE' = 'JAVA_UDF'")
    ));
    assert_eq!(
        sql.run("SELECT add_one(1), ADD_ONE(NULL), public.add_one(add_one(x)) FROM (VALUES (5)) t(x)"),
        ["2|NULL|7"]
    );
    assert_eq!(sql.column_names("SELECT add_one(x) FROM (VALUES (5)) t(x)"), ["add_one(t.x)"]);
    sql.fails(
        "SELECT add_one(x) FROM (VALUES (3000000000)) t(x)",
        &["function add_one", "3000000000 has no exact form in INT"],
    );
    sql.fails("SELECT add_one(1.5)", &["no signature takes (DOUBLE)", "add_one(INT)"]);
    sql.fails("SELECT add_one()", &["no signature takes ()"]);
    assert_eq!(sql.run("SELECT add_one(x) FROM (VALUES (5)) t(x) WHERE x > 5"), [""; 0]);
    assert_eq!(
        sql.run("SELECT add_one(x % 2), count(*) FROM generate_series(1, 5) t(x) GROUP BY add_one(x % 2) ORDER BY 1"),
        ["1|2", "2|3"]
    );
}

#[test]
fn doris_types_reach_java_and_literals_mean_their_text() {
    let sql = Sql::on(sunda_with(&[("time_zone", "+08:00")]), 1);
    for (declared, argument, seen) in [
        ("DATETIME", "'1969-12-31 23:59:59.999999'", "1969-12-31T23:59:59.999999"),
        ("DATETIME", "CAST('9999-12-31 00:00:00' AS DATETIME)", "9999-12-31T00:00"),
        ("DATE", "'1582-10-10'", "1582-10-10"),
        (
            "LARGEINT",
            "CAST('-170141183460469231731687303715884105728' AS LARGEINT)",
            "-170141183460469231731687303715884105728",
        ),
        ("DECIMAL(38,18)", "1.1", "1.100000000000000000"),
        ("DECIMAL(38,18)", "-12345678901234567.89", "-12345678901234567.890000000000000000"),
        ("LARGEINT", "123456789012345678901234567890", "123456789012345678901234567890"),
        ("LARGEINT", "CAST(123456789012345678901234567890 AS LARGEINT)", "123456789012345678901234567890"),
        ("DOUBLE", "3.14159265358979323846", "3.141592653589793"),
        ("TIMESTAMP WITH TIME ZONE", "'2024-01-01 00:00:00'", "2023-12-31T16:00:00Z"),
        ("FLOAT", "1.1", "1.1"),
        ("VARCHAR(9)", "CAST('é' AS VARCHAR)", "é"),
        ("MAP<STRING,ARRAY<INT>>", "map(['k'], [[1, NULL]])", "{k=[1, null]}"),
        ("STRUCT<z:INT,a:STRING>", "named_struct('z', 1, 'a', 'x')", "[1, x]"),
    ] {
        sql.run(&format!("CREATE FUNCTION show_it({declared}) RETURNS STRING {}", properties("Values$Show", "")));
        assert_eq!(sql.run(&format!("SELECT show_it({argument})")), [seen]);
        sql.run(&format!("DROP FUNCTION show_it({declared})"));
    }
    sql.run(&format!("CREATE FUNCTION at(DATETIME) RETURNS STRING {}", properties("Values$Show", "")));
    for text in ["2020-01-01 00:00:00.0000001", "9999-01-01 00:00:00.0000001", "2020-01-01 10:00:00+08:00"] {
        sql.fails(&format!("SELECT at('{text}')"), &["no exact form in DATETIME"]);
    }
    for call in ["at(NULL) FILTER (WHERE false)", "at(DISTINCT NULL)", "at(NULL) OVER ()"] {
        sql.fails(&format!("SELECT {call}"), &["cannot have"]);
    }
}

#[test]
fn the_class_can_give_the_types_and_choose_among_overloads() {
    let sql = Sql::new();
    sql.run(&hive_form("pick", "Values$Overloads"));
    let picked = sql.run("SELECT pick(1), pick(CAST(1 AS BIGINT)), pick(3000000000), pick('a'), pick('a', 'b', 'c')");
    assert_eq!(picked, ["int|long|long|string|varargs 2"]);
    sql.run(&hive_form("either", "Values$Ambiguous"));
    sql.fails(
        "EXPLAIN SELECT either(x, x) FROM (SELECT CAST(1 AS INT)) t(x)",
        &["ambiguous", "(int, long)", "(long, int)"],
    );
}

#[test]
fn a_name_holds_several_signatures_and_variadic_ones() {
    let sql = Sql::new();
    sql.run(&format!("CREATE FUNCTION f(STRING, STRING, ...) RETURNS STRING {}", properties("Values$Join", "")));
    sql.run(&format!("CREATE FUNCTION f(INT) RETURNS INT {}", properties("Values$AddOne", "")));
    sql.run(&format!("CREATE FUNCTION f(BIGINT) RETURNS BIGINT {}", properties("Values$Negate", "")));
    assert_eq!(sql.run("SELECT f('-', 'a', 'b', 'c'), f('-'), f(1), f(CAST(1 AS BIGINT))"), ["a-b-c||2|-1"]);
    sql.fails("SELECT f(NULL)", &["ambiguous", "f(INT), f(BIGINT)"]);
    sql.fails(
        &format!("CREATE FUNCTION f(INT) RETURNS INT {}", properties("Values$AddOne", "")),
        &["f(INT) already exists"],
    );
    sql.run(&format!("CREATE FUNCTION IF NOT EXISTS f(INT) RETURNS INT {}", properties("Absent", "")));
    sql.fails("DROP FUNCTION f(DATE)", &["no function f(DATE)", "f(STRING, STRING, ...)"]);
    sql.run("DROP FUNCTION f");
    sql.run("DROP FUNCTION IF EXISTS f");
    assert_eq!(sql.run("SHOW FUNCTIONS"), [""; 0]);
}

#[test]
fn each_query_gets_its_own_instance_and_a_volatile_call_runs_for_every_row() {
    let sql = Sql::on(sunda(), 1);
    sql.run(&hive_form("counter", "Values$Counter"));
    for _ in 0..2 {
        assert_eq!(sql.run("SELECT counter() FROM generate_series(1, 3)"), ["101", "102", "103"]);
    }
}

#[test]
fn a_function_that_is_created_again_runs_its_new_jar_also_through_views() {
    let (sql, path) = (Sql::new(), new_folder().join("library.jar"));
    let create = |version: &str, name: &str| {
        std::fs::copy(jar(version), &path).unwrap();
        sql.run(&format!("CREATE OR REPLACE FUNCTION {name} AS 'acme.Library' USING JAR '{}'", text(&path)));
    };
    create("library-1", "version");
    create("library-1", "other.version");
    sql.run("CREATE VIEW v AS SELECT version() AS n");
    sql.run("PREPARE p(INT) AS SELECT version() + $1");
    let running = sql.runtime.block_on(sql.session.sql("SELECT version()")).unwrap();
    create("library-2", "version");
    assert_eq!(sql.run("SELECT version(), other.version(), n FROM v"), ["2|1|2"]);
    assert_eq!(sql.run("EXECUTE p(10)"), ["12"]);
    assert_eq!(rows(&sql.runtime.block_on(running.collect()).unwrap()), ["1"]);
    assert_says(&sql.run("SELECT builtin.version()")[0], &["DataFusion"]);
}

#[test]
fn a_wrong_definition_fails_at_create_and_says_why() {
    let sql = Sql::new();
    let add_one = |more| properties("Values$AddOne", more);
    for (statement, words) in [
        (format!("(INT) RETURNS INT {}", properties("Absent", "")), "udf.Absent"),
        (format!("(DATE) RETURNS INT {}", add_one("")), "evaluate(Integer)"),
        (format!("(BITMAP) RETURNS INT {}", add_one("")), "no type BITMAP"),
        (format!("(INT) RETURNS INT {}", add_one(", 'colour' = 'red'")), "colour"),
        (format!("(INT) RETURNS INT {}", add_one(", 'volatility' = 'often'")), "volatile, stable, immutable"),
        (format!("(INT) RETURNS INT {}", add_one(", 'SYMBOL' = 'x'")), "given twice"),
        (format!("(INT) RETURNS INT {}", add_one(", 'type' = 'PYTHON_UDF'")), "is not deployed"),
        (format!("(INT) RETURNS INT {} STRICT", add_one("")), "expected the end of the statement, but found STRICT"),
        (" AS 'a.B' USING JAR '/no/such.jar'".to_owned(), "/no/such.jar"),
    ] {
        sql.fails(&format!("CREATE FUNCTION f{statement}"), &[words]);
    }
    assert_eq!(sql.run("SHOW FUNCTIONS"), [""; 0]);
}

#[test]
fn show_create_gives_a_statement_that_works() {
    let sql = Sql::new();
    sql.run(&format!(
        "CREATE GLOBAL FUNCTION inc(INT) RETURNS BIGINT {}",
        properties("Values$AddOne", ", 'expiration_time' = '60'")
    ));
    sql.run(&hive_form("chars", "Values$Chars"));
    assert_eq!(sql.run("SHOW FUNCTIONS LIKE 'C%'"), ["chars"]);
    assert_says(&sql.run("SHOW GLOBAL FULL FUNCTIONS")[0], &["inc(INT)|BIGINT|Scalar|", r#""expiration_time":"60""#]);
    for name in ["inc", "chars"] {
        let shown = sql.run(&format!("SHOW CREATE FUNCTION {name}")).remove(0);
        sql.run(&format!("DROP FUNCTION {name}"));
        sql.run(shown.split_once('|').unwrap().1);
    }
    assert_eq!(sql.run("SELECT inc(chars('abc'))"), ["4"]);
}

#[test]
fn functions_and_catalogs_convert_to_plain_datafusion_objects() {
    let (sql, context) = (Sql::new(), SessionContext::new());
    context.register_udf(udf(&sql.sunda, "Values$Negate").to_scalar_udf("negate"));
    context.register_catalog("p", sql.sunda.catalog("probe", [("", "")]).unwrap().to_provider().unwrap());
    let statement = r#"SELECT sum(negate(id)) FROM p."Main"."Numbers" WHERE id <= 3"#;
    assert_eq!(rows(&sql.runtime.block_on(async { context.sql(statement).await?.collect().await }).unwrap()), ["-6"]);
}
