//! The same SQL, Hive classes and Parquet files here and on Spark, and the time to a first result.

#[expect(dead_code, reason = "it times whole queries, not batches")]
mod support;

use std::process::{Command, Stdio};
use std::time::Instant;

use support::sql::{Spark, Sql};
use support::tally::succeed;
use support::{JAR, Outcome, ROOT, in_turns, median, report};

const FUNCTIONS: [&str; 2] = [
    "CREATE TEMPORARY FUNCTION mask_text AS 'bench.hive.MaskText'",
    "CREATE TEMPORARY FUNCTION total AS 'bench.hive.SumLongs'",
];
const QUERIES: [(&str, &str); 2] = [
    ("A `GenericUDF` that masks a string", "SELECT count(*), sum(length(mask_text(s))) FROM t"),
    (
        "A `GenericUDAF` that sums 1,000 groups",
        "SELECT count(*), sum(v) FROM (SELECT total(a) AS v FROM t GROUP BY k) g",
    ),
];
const FIRST_QUERY: &str = "SELECT 1, length(mask_text('abcdefgh'))";
const FIRST_RUNS: usize = 3;

fn main() -> Outcome {
    let (sql, folder) = (Sql::new()?, tempfile::tempdir()?);
    sql.create_table("t", folder.path(), 10_000_000, "compression 'snappy'")?;
    FUNCTIONS.iter().try_for_each(|function| sql.run(&format!("{function} USING JAR '{JAR}'")))?;
    for release in ["3.5", "4"] {
        let (mut spark, baseline) = (start_spark(release)?, format!("Spark {release}"));
        let view = format!("CREATE TEMPORARY VIEW t USING parquet OPTIONS (path '{}/t')", folder.path().display());
        FUNCTIONS.into_iter().chain([&*view]).try_for_each(|statement| spark.ask(1, statement).map(drop))?;
        for (work, query) in QUERIES {
            assert_eq!(sql.ask(1, query)?, spark.ask(1, query)?, "{work}");
            let [ours, theirs] = in_turns((10, 5), [&mut || sql.run(query), &mut || spark.ask(1, query).map(drop)])?;
            report(work, ours, &baseline, theirs, "s");
        }
        drop(spark);
        let [ours, theirs] = first_result(release)?;
        report("From process start to the first result", ours, &baseline, theirs, "s");
    }
    Ok(())
}

fn start_spark(release: &str) -> Outcome<Spark> {
    // At its default of 128 groups, Spark stops hashing a Hive aggregate and sorts every row.
    let keeps_hashing = "spark.sql.objectHashAggregate.sortBased.fallbackThreshold=2097152";
    Spark::start(release, &[keeps_hashing, &format!("spark.driver.extraClassPath={JAR}")])
}

/// Spark's time leaves out its shutdown.
fn first_result(release: &str) -> Outcome<[f64; 2]> {
    let mut program = Command::new(env!("CARGO_BIN_EXE_sunda"));
    program.env("SUNDA_HOME", format!("{ROOT}/target/home")).stdout(Stdio::null());
    program.args(["sql", "-c", &format!("{} USING JAR '{JAR}'; {FIRST_QUERY}", FUNCTIONS[0])]);
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..FIRST_RUNS {
        let started = Instant::now();
        succeed(&mut program)?;
        ours.push(started.elapsed().as_secs_f64());
        let (started, mut spark) = (Instant::now(), start_spark(release)?);
        spark.ask(1, FUNCTIONS[0])?;
        assert_eq!(spark.ask(1, FIRST_QUERY)?, [[[1, 8]]]);
        theirs.push(started.elapsed().as_secs_f64());
    }
    Ok([ours, theirs].map(median))
}
