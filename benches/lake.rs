//! One table of each lake format, on one thread: Sunda, a bare Java loop, Doris's technique and the format's Python
//! package; and Sunda's peak memory.

#[expect(dead_code, reason = "it times whole tables, not batches")]
mod support;

use std::path::Path;
use std::process::Command;

use sunda::{Config, ScanRequest, Sunda};
use support::Outcome;
use support::tally::{Peer, Tally, add_scan, jdk_program, print_peak_memory, succeed, take_turns};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const FORMATS: [&str; 3] = ["paimon", "hudi", "iceberg"];
const COLUMNS: [&str; 7] = ["id", "quantity", "score", "name", "note", "day", "active"];
const DEFAULT_ROWS: i64 = 10_000_000;
const HEAP: &str = "-Xmx4g";
const SMALL_HEAP: &str = "-Xms512m -Xmx512m -XX:+AlwaysPreTouch";

fn main() -> Outcome {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    support::off_main_thread(move || match arguments.as_slice() {
        [] => FORMATS.into_iter().try_for_each(|format| run(format, DEFAULT_ROWS)),
        [format] => run(format, DEFAULT_ROWS),
        [format, rows] => run(format, rows.parse()?),
        [mode, format, table] if mode == "memory" => {
            print_peak_memory(scan(&sunda(SMALL_HEAP)?, format, table, false)?[0])
        }
        _ => Err("usage: bin/bench lake [FORMAT [ROWS]]".into()),
    })
}

fn sunda(heap: &str) -> Outcome<Sunda> {
    Ok(Sunda::new(Config::load(format!("{ROOT}/target/home"))?.set("java_opts", heap)?)?)
}

/// Tables are kept, since writing takes longer than all the reading.
fn table(format: &str, rows: i64) -> Outcome<String> {
    let warehouse = format!("{ROOT}/target/lake-bench/{format}-{rows}");
    let (table, finished) = (format!("{warehouse}/bench.db/t"), Path::new(&warehouse).join(".written"));
    if !finished.exists() {
        let _ = std::fs::remove_dir_all(&warehouse);
        succeed(baseline(format).args(["write", &table, &rows.to_string()]))?;
        std::fs::write(finished, "")?;
    }
    Ok(table)
}

fn baseline(format: &str) -> Command {
    let mut java = jdk_program("java");
    java.args([HEAP, "-cp", &format!("{ROOT}/benches/lake/{format}/target/lib/*"), "sunda.bench.lake.Main"]);
    java
}

fn run(format: &str, rows: i64) -> Outcome {
    let (tenth, whole, sunda) = (table(format, rows / 10)?, table(format, rows)?, sunda(HEAP)?);
    let mut bare = Peer::start(baseline(format).args(["bare", &whole]))?;
    let mut doris = Peer::start(baseline(format).args(["doris", &whole]))?;
    let mut python = Command::new(format!("{ROOT}/target/lake-venv/bin/python"));
    let mut python = Peer::start(python.arg(format!("{ROOT}/benches/python/read_lake.py")).args([format, &whole]))?;
    let [ours, bare, doris, python] = take_turns(
        rows,
        [
            ("Sunda", &mut |sums| scan(&sunda, format, &whole, sums)),
            ("bare loop", &mut |sums| bare.read(sums)),
            ("Doris", &mut |sums| doris.read(sums)),
            ("Python", &mut |sums| python.read(sums)),
        ],
    )?;

    println!("{format}; Java {}; {rows} rows", sunda.start_jvm()?.version);
    let verdict = |met| if met { "" } else { " missed" };
    println!("Sunda     {ours:7.3} s");
    println!(
        "bare loop {bare:7.3} s  Sunda takes {:.2}x its time; target 1.15x{}",
        ours / bare,
        verdict(ours <= 1.15 * bare)
    );
    println!(
        "Doris     {doris:7.3} s  Sunda takes {:.2}x its time; target below 1x{}",
        ours / doris,
        verdict(ours < doris)
    );
    println!("Python    {python:7.3} s  Sunda takes {:.2}x its time", ours / python);
    println!("Peak resident size of a fresh process, with {SMALL_HEAP}");
    let measure = |table: String| succeed(Command::new(std::env::current_exe()?).args(["memory", format, &table]));
    [tenth, whole].into_iter().try_for_each(measure)
}

fn scan(sunda: &Sunda, format: &str, table: &str, sums: bool) -> Outcome<Tally> {
    let table = sunda.table(format, [("location", table)], &Default::default())?;
    let (plan, mut tally) = (table.plan(&ScanRequest::default().columns(COLUMNS))?, Tally::default());
    while let Some(split) = plan.next_splits(1)?.pop() {
        add_scan(&mut tally, plan.scan(&split)?, sums)?;
    }
    Ok(tally)
}
