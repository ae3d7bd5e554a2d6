//! A PostgreSQL table: parallel reads against connectorx and ADBC, and `COPY` against `INSERT`.

#[expect(dead_code, reason = "it times whole queries, not batches")]
mod support;

use std::process::Command;

use sunda::arrow::array::RecordBatch;
use sunda::{Config, ScanRequest, Sunda, Writer};
use support::postgres::{Database, url};
use support::tally::{Peer, Tally, add_scan, take_turns};
use support::{Outcome, ROOT, in_turns, report};

const ROWS: i64 = 5_000_000;
const WRITTEN_ROWS: u64 = 500_000;

fn main() -> Outcome {
    support::off_main_thread(|| {
        let (database, sunda) = (Database::create()?, Sunda::new(Config::load(format!("{ROOT}/target/home"))?)?);
        database.fill("whole", ROWS)?;
        let part = std::env::args().skip(1).find(|argument| argument != "--bench");
        let is_wanted = |name| part.as_deref().is_none_or(|part| part == name);
        is_wanted("write").then(|| compare_writes(&sunda, &database)).transpose()?;
        [1, 2].into_iter().filter(|_| is_wanted("read")).try_for_each(|count| compare_reads(&sunda, &database, count))
    })
}

fn compare_writes(sunda: &Sunda, database: &Database) -> Outcome {
    database.run("CREATE TABLE written (LIKE whole)")?;
    let catalog = sunda.catalog("jdbc", database.properties(&[]))?;
    let table = catalog.table("public", "whole")?.ok_or("the table is gone")?;
    let plan = table.plan(&ScanRequest::default().limit(WRITTEN_ROWS))?;
    let batches: Vec<RecordBatch> = plan.scan(&plan.next_splits(1)?[0])?.collect::<Result<_, _>>()?;
    let write = |target| -> Outcome {
        database.run("TRUNCATE written")?;
        let mut writer: Writer =
            sunda.writer("jdbc", "writer", database.properties(&[target]), table.schema().fields())?;
        batches.iter().try_for_each(|batch| writer.write(batch))?;
        assert_eq!(writer.commit()?, WRITTEN_ROWS);
        Ok(())
    };
    // A user's own statement is sent with many rows of parameters, as every write is to a table that `COPY` does not suit.
    let statement = ("insert_sql", "INSERT INTO written VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    let [copy, insert] = in_turns((1, 5), [&mut || write(("table", "written")), &mut || write(statement)])?;
    report("Writing 500,000 rows", copy, "Batched `INSERT`s", insert, "s");
    Ok(())
}

fn compare_reads(sunda: &Sunda, database: &Database, connections: usize) -> Outcome {
    let (count, last) = (connections.to_string(), ROWS.to_string());
    let ranges = [
        ("partition_column", "id"),
        ("partition_count", &count),
        ("partition_lower_bound", "1"),
        ("partition_upper_bound", &last),
    ];
    let catalog = sunda.catalog("jdbc", database.properties(&ranges))?;
    let mut read = |sums| -> Outcome<Tally> {
        let plan = &catalog.table("public", "whole")?.ok_or("the table is gone")?.plan(&ScanRequest::default())?;
        let read_split = |split| {
            let mut tally = Tally::default();
            add_scan(&mut tally, plan.scan(&split)?, sums).map(|()| tally)
        };
        std::thread::scope(|threads| {
            let readers: Vec<_> =
                plan.next_splits(connections)?.into_iter().map(|it| threads.spawn(move || read_split(it))).collect();
            readers.into_iter().try_fold(Tally::default(), |sum, reader| {
                let part = reader.join().map_err(|_| "a reader panicked")??;
                Ok(std::array::from_fn(|at| sum[at].wrapping_add(part[at])))
            })
        })
    };
    let start = |library| {
        let mut python = Command::new(format!("{ROOT}/target/connectorx-venv/bin/python"));
        python.args([&format!("{ROOT}/benches/python/read_postgres.py"), &url(&database.address()), "whole"]);
        Peer::start(python.args(["--library", library, "--connections", &count, "--last-id", &last]))
    };
    let (mut connectorx, mut adbc) = (start("connectorx")?, start("adbc")?);
    let [ours, connectorx, adbc] = take_turns(
        ROWS,
        [
            ("Sunda", &mut read),
            ("connectorx", &mut |sums| connectorx.read(sums)),
            ("ADBC", &mut |sums| adbc.read(sums)),
        ],
    )?;
    let work = if connections == 1 { "Reading over one connection" } else { "Reading over two connections" };
    report(work, ours, "connectorx", connectorx, "s");
    report(work, ours, "ADBC's PostgreSQL driver", adbc, "s");
    Ok(())
}
