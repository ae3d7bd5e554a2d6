//! Times TPC-H's 22 queries as HiveQL, against the same text in the default dialect.

#[expect(dead_code, reason = "it times whole queries, not batches")]
mod support;

use std::process::Command;
use std::time::Instant;

use sunda::datafusion::prelude::SessionContext;
use sunda::{Config, Sunda};
use support::tally::succeed;
use support::{Outcome, ROOT, median, report};

const TABLES: [&str; 8] = ["customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"];
const RUNS: usize = 7;

#[tokio::main]
async fn main() -> Outcome {
    let folder = tempfile::tempdir()?;
    let mut generator = Command::new(format!("{ROOT}/target/venv/bin/tpchgen-cli"));
    succeed(generator.args(["parquet", "--scale-factor", "1", "--output-dir"]).arg(folder.path()))?;
    let session = Sunda::new(Config::load(format!("{ROOT}/target/home"))?)?.session(SessionContext::new())?;
    for table in TABLES {
        let file = folder.path().join(format!("{table}.parquet"));
        session.context().register_parquet(table, file.to_string_lossy(), Default::default()).await?;
    }
    let mut totals = [0.0; 2];
    for (number, query) in (1..).zip(include_str!("tpch.sql").split_terminator(";\n")) {
        let (mut seconds, mut counts) = ([Vec::new(), Vec::new()], Vec::new());
        for (side, dialect) in [(0, "hive"), (1, "default")].repeat(RUNS) {
            session.sql(&format!("SET sql_dialect = '{dialect}'")).await?;
            let started = Instant::now();
            let batches = session.sql(query).await?.collect().await?;
            seconds[side].push(started.elapsed().as_secs_f64());
            counts.push(batches.iter().map(|batch| batch.num_rows()).sum::<usize>());
        }
        assert!(counts.iter().all(|count| *count == counts[0]), "Q{number} gave {counts:?} rows");
        let [hive, usual] = seconds.map(|seconds| median(seconds) * 1e3);
        println!("Q{number}: {hive:.0} ms in HiveQL, and {usual:.0} ms in the default dialect: {:.2}x", hive / usual);
        totals = [totals[0] + hive, totals[1] + usual];
    }
    report("TPC-H in HiveQL", totals[0], "The default dialect", totals[1], "ms");
    Ok(())
}
