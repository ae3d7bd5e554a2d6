//! Statements through a session with the default settings, and through Spark.

use std::path::Path;
use std::process::{Command, Stdio};

use sunda::arrow::array::{AsArray, RecordBatch};
use sunda::arrow::datatypes::Int64Type;
use sunda::datafusion::prelude::SessionContext;
use sunda::{Config, Session, Sunda};
use tokio::runtime::Runtime;

use super::tally::Peer;
use super::{Outcome, ROOT};

/// The rows that each client got. A benchmark's queries give two `BIGINT`s a row.
pub(crate) type Answers = Vec<Vec<[i64; 2]>>;

pub(crate) struct Sql {
    pub(crate) sunda: Sunda,
    session: Session,
    runtime: Runtime,
}

impl Sql {
    pub(crate) fn new() -> Outcome<Self> {
        let sunda = Sunda::new(Config::load(format!("{ROOT}/target/home"))?)?;
        Ok(Self { session: sunda.session(SessionContext::new())?, sunda, runtime: Runtime::new()? })
    }

    /// Runs a statement to its end, and drops its rows.
    pub(crate) fn run(&self, statement: &str) -> Outcome {
        Ok(self.runtime.block_on(async { self.session.sql(statement).await?.collect().await }).map(drop)?)
    }

    /// Runs a statement for so many clients at once.
    pub(crate) fn ask(&self, clients: usize, statement: &str) -> Outcome<Answers> {
        let start = |_| {
            let (session, statement) = (self.session.clone(), statement.to_owned());
            self.runtime.spawn(async move { session.sql(&statement).await?.collect().await })
        };
        let pairs = |batch: &RecordBatch| {
            let value = |column: usize, row| batch.column(column).as_primitive::<Int64Type>().value(row);
            (0..batch.num_rows()).map(|row| [value(0, row), value(1, row)]).collect::<Vec<_>>()
        };
        let mut answers = Vec::new();
        for client in (0..clients).map(start).collect::<Vec<_>>() {
            let batches = self.runtime.block_on(client)??;
            answers.push(batches.iter().filter(|batch| batch.num_columns() > 0).flat_map(pairs).collect());
        }
        Ok(answers)
    }

    /// Makes a table of two Parquet files, with phone numbers `s`, 1,000 keys `k`, and scattered numbers `a` and `b`.
    pub(crate) fn create_table(&self, name: &str, folder: &Path, rows: usize, options: &str) -> Outcome {
        let folder = folder.join(name).display().to_string();
        for (file, first) in [1, rows / 2 + 1].into_iter().enumerate() {
            self.run(&format!(
                "COPY (SELECT '+62' || (1000000000 + a * 7) AS s, CAST(b % 1000 AS INT) AS k, a, b
                       FROM (SELECT value * 2654435761 % 1073741789 AS a, value * value % 1000000007 AS b
                             FROM generate_series({first}, {})))
                 TO '{folder}/{file}.parquet' OPTIONS ({options})",
                first + rows / 2 - 1
            ))?;
        }
        self.run(&format!("CREATE EXTERNAL TABLE {name} STORED AS PARQUET LOCATION '{folder}/'"))
    }
}

/// A Spark in another process, which stays warm between its turns.
pub(crate) struct Spark(Peer);

impl Spark {
    /// Each setting is `key=value`.
    pub(crate) fn start(release: &str, settings: &[&str]) -> Outcome<Self> {
        let mut python = Command::new(format!("{ROOT}/target/spark-{release}-venv/bin/python"));
        python.arg(format!("{ROOT}/benches/spark/statements.py")).args(settings);
        Peer::start(python.stderr(Stdio::null())).map(Self)
    }

    pub(crate) fn ask(&mut self, clients: usize, statement: &str) -> Outcome<Answers> {
        self.0.ask(&format!("{clients} {statement}"))
    }
}
