//! What the rules for exactness cost: TPC-H's Q1 and Q6 through a session, against DataFusion alone.

#[expect(dead_code, reason = "it times whole queries, not batches")]
mod support;

use std::process::Command;
use std::time::Instant;

use sunda::arrow::util::pretty::pretty_format_batches;
use sunda::datafusion::prelude::{SessionConfig, SessionContext};
use sunda::{Config, Sunda};
use support::tally::succeed;
use support::{Outcome, ROOT, median, report};

const RUNS: usize = 31;

const Q1: &str = "SELECT l_returnflag, l_linestatus, sum(l_quantity) a, sum(l_extendedprice) b,
    sum(l_extendedprice * (1 - l_discount)) c, sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) d,
    avg(l_quantity) e, avg(l_extendedprice) f, avg(l_discount) g, count(*) h
    FROM @ WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL '90' DAY GROUP BY 1, 2 ORDER BY 1, 2";
const Q6: &str = "SELECT sum(l_extendedprice * l_discount) revenue FROM @
    WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1994-01-01' + INTERVAL '1' YEAR
    AND l_discount BETWEEN 0.06 - 0.01 AND 0.06 + 0.01 AND l_quantity < 24";

#[tokio::main]
async fn main() -> Outcome {
    let folder = tempfile::tempdir()?;
    let mut generator = Command::new(format!("{ROOT}/target/venv/bin/tpchgen-cli"));
    succeed(
        generator.args(["parquet", "--scale-factor", "1", "--tables", "lineitem", "--output-dir"]).arg(folder.path()),
    )?;

    // Without this setting DataFusion takes 0.06 + 0.01 for less than 0.07, and answers another question.
    let plain = SessionContext::new_with_config(
        SessionConfig::new().set_bool("datafusion.sql_parser.parse_float_as_decimal", true),
    );
    let session = Sunda::new(Config::load(format!("{ROOT}/target/home"))?)?.session(SessionContext::new())?;
    let file = folder.path().join("lineitem.parquet");
    plain.register_parquet("parquet", file.to_string_lossy(), Default::default()).await?;
    plain.sql("CREATE TABLE memory AS SELECT * FROM parquet").await?;
    for (table, source) in [("parquet", "Parquet"), ("memory", "memory")] {
        session.context().register_table(table, plain.table_provider(table).await?)?;
        for (name, query) in [("Q1", Q1), ("Q6", Q6)] {
            let (query, mut seconds, mut answers) = (query.replace('@', table), [Vec::new(), Vec::new()], Vec::new());
            for is_ours in [true, false].repeat(RUNS) {
                let started = Instant::now();
                let frame = if is_ours { session.sql(&query).await? } else { plain.sql(&query).await? };
                let rows = frame.collect().await?;
                seconds[usize::from(!is_ours)].push(started.elapsed().as_secs_f64());
                answers.push(pretty_format_batches(&rows)?.to_string());
            }
            assert!(answers.iter().all(|answer| *answer == answers[0]), "{}\n{}", answers[0], answers[1]);
            let [ours, theirs] = seconds.map(median);
            report(&format!("{name} from {source}"), ours, "DataFusion alone", theirs, "s");
        }
    }
    Ok(())
}
