//! Spark 3.5 as an oracle for Hive's tables and functions.

use std::process::Command;

use crate::sql::Sql;
use crate::sql::hiveql::in_hive;
use crate::support::*;

const COLUMNS: &str = "id BIGINT, name STRING, price DECIMAL(12,2), day DATE, part INT";
const FUNCTIONS: [&str; 2] = [
    "lev AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFLevenshtein'",
    "capitals AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFInitCap'",
];
/// Each `@` stands for the table.
const QUERIES: [&str; 3] = [
    "SELECT id, name, price, day, part FROM @ ORDER BY id",
    "SELECT part, count(name), sum(price), min(day) FROM @ WHERE part <> 1 GROUP BY part ORDER BY part",
    "SELECT id, lev(name, 'name 7'), capitals(name) FROM @ ORDER BY id",
];
const ROWS: &str =
    "SELECT id, if(id % 11 = 0, NULL, concat('name ', id % 13, ' é')), CAST(id * 1.25 - 40 AS DECIMAL(12,2)),
                    date_add(DATE '1899-12-25', CAST(id * 397 AS INT)), CAST(id % 3 AS INT) FROM range(200)";

/// Gives the rows of each statement, each as its values between bars.
fn spark(statements: &[String]) -> Vec<Vec<String>> {
    let mut python = Command::new(root().join("target/spark-3.5-venv/bin/python"));
    python.arg(root().join("tests/peers/run_on_spark.py")).env("PYTHONPATH", root().join("benches/spark"));
    let output = python.args(statements).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
#[ignore = "needs spark"]
fn hive_tables_that_spark_wrote_give_sparks_answers() {
    let (sql, folder, formats) = (Sql::new(), text(new_folder()), ["parquet", "orc", "textfile"]);
    let mut statements = Vec::from(FUNCTIONS.map(|function| format!("CREATE TEMPORARY FUNCTION {function}")));
    statements.iter().for_each(|create| drop(sql.run(create)));
    statements.push("SET hive.exec.dynamic.partition.mode = nonstrict".to_owned());
    for format in formats {
        let location = format!("LOCATION '{folder}/{format}'");
        statements
            .push(format!("CREATE TABLE {format} ({COLUMNS}) PARTITIONED BY (part) STORED AS {format} {location}"));
        statements.push(format!("INSERT INTO {format} {ROWS}"));
    }
    let queries: Vec<_> = formats.iter().flat_map(|format| QUERIES.map(|query| query.replace('@', format))).collect();
    let answers = spark(&[&statements[..], &queries].concat()).split_off(statements.len());
    assert_eq!(answers[0].len(), 200);

    for format in formats {
        let source = format!("STORED AS hive LOCATION '{folder}/{format}' OPTIONS ('format' '{format}')");
        sql.run(&format!("CREATE EXTERNAL TABLE {format} ({COLUMNS}) {source}"));
    }
    for (query, expected) in queries.iter().zip(answers) {
        assert_eq!(sql.run(query), expected, "{query}");
    }
}

#[test]
#[ignore = "needs spark, python"]
fn tpch_in_hiveql_gives_sparks_answers() {
    let (sql, folder) = (in_hive(4), text(new_folder()));
    let mut generator = Command::new(root().join("target/venv/bin/tpchgen-cli"));
    assert!(generator.args(["parquet", "--scale-factor", "0.1", "--output-dir", &folder]).status().unwrap().success());
    let mut statements = Vec::new();
    for table in ["customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"] {
        sql.run(&format!("CREATE EXTERNAL TABLE {table} STORED AS PARQUET LOCATION '{folder}/{table}.parquet'"));
        statements
            .push(format!("CREATE TEMPORARY VIEW {table} USING parquet OPTIONS (path '{folder}/{table}.parquet')"));
    }
    let queries =
        include_str!("../../../benches/tpch.sql").split_terminator(";\n").map(str::to_owned).collect::<Vec<_>>();
    let answers = spark(&[&statements[..], &queries].concat()).split_off(statements.len());
    assert_eq!(answers.iter().filter(|rows| !rows.is_empty()).count(), 22);
    // Spark gives some decimals other numbers of zeros at their ends.
    let trimmed = |rows: Vec<String>| {
        let value = |it: &str| {
            if it.contains('.') && it.parse::<f64>().is_ok() {
                it.trim_end_matches('0').to_owned()
            } else {
                it.to_owned()
            }
        };
        rows.iter().map(|row| row.split('|').map(value).collect::<Vec<_>>()).collect::<Vec<_>>()
    };
    for (query, expected) in queries.iter().zip(answers) {
        assert_eq!(trimmed(sql.run(query)), trimmed(expected), "{query}");
    }
}
