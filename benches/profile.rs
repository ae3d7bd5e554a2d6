//! The program that `bin/build` makes against a release build, on the work that is done for each row.

#[expect(dead_code, reason = "it times whole processes, not batches")]
mod support;

use std::path::Path;
use std::process::Command;

use support::{Outcome, in_turns, report};

const ROWS: &str = "SELECT value AS id, value % 1000 AS small, value * 7919 % 1000003 AS large,
    CAST(value % 100000 AS DECIMAL(12, 2)) AS price, value * 0.37 AS weight, CAST(CAST(value % 9000 AS INT) AS DATE) AS day,
    'customer-' || (value * 31 % 50021) AS name, 'a note of some length on order ' || value AS note
    FROM generate_series(1, 10000000)";

const QUERIES: [(&str, &str); 12] = [
    (
        "Parquet scan",
        "SELECT sum(id), sum(price), sum(weight), max(day + 1), max(name), max(note) FROM t WHERE id <> 7",
    ),
    (
        "Filtered scan",
        "SELECT sum(price * (1 - small)) FROM t WHERE day >= DATE '1980-01-01' AND small IN (1, 5, 9, 77)",
    ),
    ("CSV scan", "SELECT sum(id), max(note) FROM c"),
    ("1,000 groups", "SELECT max(s), max(a) FROM (SELECT sum(price) s, avg(weight) a FROM t GROUP BY small)"),
    ("A million groups", "SELECT max(n) FROM (SELECT count(*) n FROM t GROUP BY large)"),
    ("Groups of strings", "SELECT max(n) FROM (SELECT sum(id) n FROM t GROUP BY name, small % 3)"),
    ("upper, substr, concat", "SELECT max(concat(upper(name), substr(note, 3, 9))), sum(length(note)) FROM t"),
    (
        "LIKE, replace, split_part",
        "SELECT max(replace(name, 'er', '')), max(split_part(note, ' ', 8)) FROM t WHERE note LIKE '%er 1%'",
    ),
    ("regexp_replace", "SELECT max(regexp_replace(name, '[0-9]+$', '#')) FROM t"),
    (
        "Casts, dates, CASE",
        "SELECT max(CAST(id AS VARCHAR)), sum(CASE WHEN extract(year FROM day) > 1980 THEN small END) FROM t",
    ),
    ("Join", "SELECT count(b.day) FROM t a JOIN t b ON a.large = b.id WHERE b.id < 1000000"),
    ("Window over a sort", "SELECT max(r) FROM (SELECT rank() OVER (PARTITION BY small ORDER BY large) r FROM t)"),
];

fn run(program: &Path, folder: &Path, statements: &str) -> Outcome {
    let output = Command::new(program).current_dir(folder).args(["sql", "-c", statements]).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(())
}

fn main() -> Outcome {
    let development = Path::new(env!("CARGO_BIN_EXE_sunda"));
    let (release, folder) = (development.with_file_name("../release/sunda"), tempfile::tempdir()?);
    run(&release, folder.path(), &format!("COPY ({ROWS}) TO 't.parquet'; COPY ({ROWS} LIMIT 3000000) TO 'c.csv'"))?;
    let tables = "CREATE EXTERNAL TABLE t STORED AS PARQUET LOCATION 't.parquet';
                  CREATE EXTERNAL TABLE c STORED AS CSV LOCATION 'c.csv'";
    for (name, query) in QUERIES {
        let time = |program| run(program, folder.path(), &format!("{tables}; {query}"));
        let [ours, released] = in_turns((0, 3), [&mut || time(development), &mut || time(&release)])?;
        report(name, ours, "A release", released, "s");
    }
    Ok(())
}
