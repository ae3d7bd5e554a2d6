//! Java functions in SQL with the default properties, against DataFusion's built-in ones over the same Parquet files.

#[expect(dead_code, reason = "it times whole queries, not batches")]
mod support;

use support::sql::Sql;
use support::{JAR, Outcome, in_turns, report};

/// Decoding would otherwise hide most of what a function costs.
const CHEAP_TO_READ: &str = "compression 'uncompressed', dictionary_enabled 'false'";

fn main() -> Outcome {
    let (sql, folder) = (Sql::new()?, tempfile::tempdir()?);
    sql.create_table("t", folder.path(), 10_000_000, CHEAP_TO_READ)?;
    sql.create_table("small", folder.path(), 819_200, CHEAP_TO_READ)?;
    for (name, class) in [("plus", "Add"), ("mask", "Mask"), ("total", "Sum")] {
        sql.run(&format!("CREATE FUNCTION {name} AS 'sunda.bench.udf.{class}' USING JAR '{JAR}'"))?;
    }
    sql.run(&format!(
        "CREATE FUNCTION kept AS 'sunda.bench.udf.Add' USING JAR '{JAR}' PROPERTIES ('static_load' = 'true')"
    ))?;
    let summed = |value: &str, rows: &str| format!("SELECT count(*), sum({value}) FROM {rows}");
    let grouped = |function: &str| summed("v", &format!("(SELECT {function}(a) AS v FROM t GROUP BY k)"));
    let masked = |text: &str| summed(&format!("length({text})"), "t");
    let comparisons = [
        ("`Long` add", summed("plus(a, b)", "t"), "The built-in `+`", summed("a + b", "t")),
        ("A sum of 1,000 groups", grouped("total"), "The built-in `sum`", grouped("sum")),
        (
            "The string mask",
            masked("mask(s)"),
            "`left`, `right` and `concat`",
            masked("concat(left(s, 3), '****', right(s, 4))"),
        ),
        (
            "`Long` add over 819,200 rows",
            summed("plus(a, b)", "small"),
            "The same with `static_load`",
            summed("kept(a, b)", "small"),
        ),
    ];
    for (work, ours, baseline, theirs) in comparisons {
        assert_eq!(sql.ask(1, &ours)?, sql.ask(1, &theirs)?, "{work}");
        let [ours, theirs] = in_turns((40, 41), [&mut || sql.run(&ours), &mut || sql.run(&theirs)])?;
        report(work, ours, baseline, theirs, "s");
    }
    Ok(())
}
