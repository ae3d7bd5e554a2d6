//! Tables of each lake format, on one core: plain ones against the `parquet` crate, the format's Python package and DuckDB;
//! a narrow filter; updated ones against a bare Java loop; and Sunda's peak memory.

#[expect(dead_code, reason = "it times whole tables, not batches")]
mod support;

use std::fs::File;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use glob::MatchOptions;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use sunda::arrow::array::Int64Array;
use sunda::{Comparison, Config, Filter, ScanRequest, Sunda};
use support::lakes::{FORMATS, HEAP, java, table};
use support::tally::{Peer, Tally, add_scan, peak_memory, print_peak_memory, take_turns};
use support::{Outcome, ROOT, report};

const PACKAGES: [&str; 3] = ["pypaimon", "hudi-rs", "pyiceberg"];
const COLUMNS: [&str; 7] = ["id", "quantity", "score", "name", "note", "day", "active"];
const DEFAULT_ROWS: i64 = 10_000_000;
const SMALL_HEAP: &str = "-Xms512m -Xmx512m -XX:+AlwaysPreTouch";

fn main() -> Outcome {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    support::off_main_thread(move || match arguments.as_slice() {
        [] => FORMATS.into_iter().try_for_each(|format| run(format, DEFAULT_ROWS)),
        [format] => run(format, DEFAULT_ROWS),
        [format, rows] => run(format, rows.parse()?),
        [mode, format, table] if mode == "memory" => {
            scan(&sunda(SMALL_HEAP)?, format, table, ScanRequest::default(), false).and_then(|_| print_peak_memory())
        }
        _ => Err("usage: bin/bench lake [FORMAT [ROWS]]".into()),
    })
}

fn sunda(heap: &str) -> Outcome<Sunda> {
    Ok(Sunda::new(Config::load(format!("{ROOT}/target/home"))?.set("java_opts", heap)?)?)
}

fn python(reader: &str, table: &str) -> Outcome<Peer> {
    let mut python = Command::new(format!("{ROOT}/target/lake-venv/bin/python"));
    Peer::start(python.arg(format!("{ROOT}/benches/python/read_lake.py")).args([&reader.to_lowercase(), table]))
}

fn run(format: &str, rows: i64) -> Outcome {
    let known = FORMATS.into_iter().zip(PACKAGES).find(|(name, _)| name.eq_ignore_ascii_case(format));
    let (format, package) = known.ok_or("the formats are paimon, hudi and iceberg")?;
    let (whole, sunda) = (table(format, &["write"], rows)?, sunda(HEAP)?);
    compare_plain(&sunda, (format, package), &whole, rows)?;
    if format != "Iceberg" {
        // The slowest baselines would take minutes for each turn at the whole size.
        compare_updated(&sunda, (format, package), &table(format, &["write-keyed", "update"], rows / 5)?, rows / 5)?;
    }
    let [whole, tenth] = [whole, table(format, &["write"], rows / 10)?].map(|it| peak_memory(&["memory", format, &it]));
    report(&format!("{format}, peak memory"), whole?, "A tenth of the rows", tenth?, "MiB");
    Ok(())
}

fn compare_plain(sunda: &Sunda, (format, package_name): (&str, &str), table: &str, rows: i64) -> Outcome {
    let (mut package, mut duckdb) = (python(format, table)?, python("duckdb", table)?);
    let [ours, others @ ..] = take_turns(
        rows,
        [
            ("Sunda", &mut |sums| scan(sunda, format, table, ScanRequest::default(), sums)),
            ("parquet", &mut |sums| read_files(table, sums)),
            ("Python", &mut |sums| package.read(sums)),
            ("DuckDB", &mut |sums| duckdb.read(sums)),
        ],
    )?;
    for (baseline, theirs) in ["The `parquet` crate", package_name, "DuckDB"].into_iter().zip(others) {
        report(&format!("{format}, plain"), ours, baseline, theirs, "s");
    }
    let bound = |comparison, id: i64| Filter::Compare("id".into(), comparison, Arc::new(Int64Array::from(vec![id])));
    let (first, end) = (bound(Comparison::GreaterOrEqual, rows / 2), bound(Comparison::Less, rows / 2 + rows / 1_000));
    let narrow = ScanRequest::default().filter(first).filter(end);
    let [few] = take_turns(rows / 1_000, [("Sunda", &mut |sums| scan(sunda, format, table, narrow.clone(), sums))])?;
    report(&format!("{format}, a filter that keeps 0.1%"), few, "The whole scan", ours, "s");
    Ok(())
}

fn compare_updated(sunda: &Sunda, (format, package_name): (&str, &str), table: &str, rows: i64) -> Outcome {
    let mut bare = Peer::start(java(format).args(["bare", table]))?;
    let mut read = |sums| scan(sunda, format, table, ScanRequest::default(), sums);
    let [ours, bare] = take_turns(rows, [("Sunda", &mut read), ("bare loop", &mut |sums| bare.read(sums))])?;
    let work = format!("{format}, a fifth updated");
    report(&work, ours, "A bare Java loop", bare, "s");
    // A package may be slow at merging, so it gets one turn to show that it is right, and one that is timed.
    let mut package = python(format, table)?;
    assert_eq!(package.read(true)?, read(true)?, "{package_name} disagrees");
    let started = Instant::now();
    let seconds = package.read(false).map(|_| started.elapsed().as_secs_f64())?;
    report(&work, ours, package_name, seconds, "s");
    Ok(())
}

fn scan(sunda: &Sunda, format: &str, table: &str, request: ScanRequest, sums: bool) -> Outcome<Tally> {
    let table = sunda.table(&format.to_lowercase(), [("location", table)], &Default::default())?;
    let (plan, mut tally) = (table.plan(&request.columns(COLUMNS))?, Tally::default());
    while let Some(split) = plan.next_splits(1)?.pop() {
        add_scan(&mut tally, plan.scan(&split)?, sums)?;
    }
    Ok(tally)
}

fn read_files(table: &str, sums: bool) -> Outcome<Tally> {
    let (mut tally, visible) =
        (Tally::default(), MatchOptions { require_literal_leading_dot: true, ..Default::default() });
    for path in glob::glob_with(&format!("{table}/**/*.parquet"), visible)? {
        let reader = ParquetRecordBatchReaderBuilder::try_new(File::open(path?)?)?;
        let columns = ProjectionMask::columns(reader.parquet_schema(), COLUMNS);
        add_scan(&mut tally, reader.with_projection(columns).with_batch_size(support::ROWS).build()?, sums)?;
    }
    Ok(tally)
}
