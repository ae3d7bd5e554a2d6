//! A CPU-heavy function over a Paimon table and over Parquet files, on one worker and on two, each pinned to a core.

#[expect(dead_code, reason = "it times whole queries, not batches")]
mod support;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use sunda::datafusion::prelude::SessionContext;
use sunda::{Config, Session, Sunda};
use support::tally::{jdk_program, succeed};
use support::{JAR, Outcome, ROOT, median, report};

const TOKEN: &str = "cluster-benchmark";
const ROWS: &str = "500000";
const WARM_UPS: usize = 2;
const RUNS: usize = 3;

struct Worker(Child, String);

impl Worker {
    fn start(core: usize, folder: &Path) -> Outcome<Self> {
        let mut command = Command::new("taskset");
        command.args(["-c", &core.to_string(), env!("CARGO_BIN_EXE_sunda"), "serve"]);
        command.env("SUNDA_HOME", format!("{ROOT}/target/home")).env("SUNDA_ADMIN_TOKEN", TOKEN);
        command.envs(["SUNDA_HTTP_ADDR", "SUNDA_FLIGHT_ADDR"].map(|key| (key, "127.0.0.1:0")));
        command.envs(["SUNDA_DATA_DIR", "SUNDA_LOG_DIR"].map(|key| (key, folder.join(format!("{key}-{core}")))));
        let mut worker = Self(command.stderr(Stdio::piped()).spawn()?, String::new());
        let mut line = String::new();
        BufReader::new(worker.0.stderr.as_mut().ok_or("no output")?).read_line(&mut line)?;
        worker.1 = line.split_whitespace().find(|word| word.starts_with("grpc://")).ok_or(line.as_str())?.to_owned();
        Ok(worker)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn write_table(table: &Path) -> Outcome {
    let mut java = jdk_program("java");
    java.args([
        "-Dsplit.size=256kb",
        "-cp",
        &format!("{ROOT}/benches/lake/paimon/target/lib/*"),
        "sunda.bench.lake.Main",
    ]);
    succeed(java.arg("write").arg(table).arg(ROWS))
}

async fn coordinator(workers: &[Worker], table: &Path) -> Outcome<Session> {
    let addresses: Vec<&str> = workers.iter().map(|worker| &*worker.1).collect();
    let config =
        Config::load(format!("{ROOT}/target/home"))?.set("workers", addresses.join(","))?.set("admin_token", TOKEN)?;
    let session = Sunda::new(config)?.session(SessionContext::new())?;
    let properties = format!("'file' = '{JAR}', 'symbol' = 'sunda.bench.udf.Churn', 'static_load' = 'true'");
    session.sql(&format!("CREATE FUNCTION churn(BIGINT) RETURNS BIGINT PROPERTIES ({properties})")).await?;
    session.sql(&format!("CREATE EXTERNAL TABLE t STORED AS paimon LOCATION '{}'", table.display())).await?;
    let files = table.with_file_name("files/");
    if !files.exists() {
        let copy = format!(
            "COPY (SELECT id, id % 8 AS p FROM t) TO '{}' STORED AS parquet PARTITIONED BY (p)",
            files.display()
        );
        session.sql(&copy).await?.collect().await?;
    }
    session.sql(&format!("CREATE EXTERNAL TABLE f STORED AS parquet LOCATION '{}'", files.display())).await?;
    Ok(session)
}

#[tokio::main]
async fn main() -> Outcome {
    let folder = tempfile::tempdir()?;
    let table = folder.path().join("bench.db/t");
    write_table(&table)?;
    let workers = [Worker::start(0, folder.path())?, Worker::start(1, folder.path())?];
    let sessions = [coordinator(&workers[..1], &table).await?, coordinator(&workers, &table).await?];
    compare(&sessions, "Paimon", "t").await?;
    compare(&sessions, "Parquet", "f").await
}

async fn compare(sessions: &[Session; 2], format: &str, table: &str) -> Outcome {
    let (mut seconds, mut answers) = ([Vec::new(), Vec::new()], Vec::new());
    for (turn, session) in sessions.iter().cycle().take(2 * (WARM_UPS + RUNS)).enumerate() {
        let started = Instant::now();
        answers.push(session.sql(&format!("SELECT count(*), sum(churn(id)) FROM {table}")).await?.collect().await?);
        seconds[turn % 2].extend((turn >= 2 * WARM_UPS).then(|| started.elapsed().as_secs_f64()));
    }
    assert!(answers.iter().all(|answer| *answer == answers[0]), "the answers differ");
    let [one, two] = seconds.map(median);
    report(&format!("{format}, on two workers"), two, "One worker", one, "s");
    Ok(())
}
