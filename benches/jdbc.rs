//! One PostgreSQL table over one connection: Sunda, a bare Java loop and arrow-jdbc; and Sunda's peak memory.

#[expect(dead_code, reason = "it times whole queries, not batches")]
mod support;

use std::os::unix::fs::symlink;

use sunda::arrow::array::AsArray;
use sunda::arrow::datatypes::Int64Type;
use sunda::{Config, Sunda};
use support::postgres::{Database, PASSWORD, USER};
use support::tally::{Tally, add_scan, peak_memory, print_peak_memory, take_turns};
use support::{Outcome, ROOT, report};

const BASELINES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/jdbc-baselines/target/plugin");
/// Binary transfer from a statement's first run, for all three readers that use the driver.
const DRIVER_SETTINGS: &str = "prepareThreshold=-1";
const DEFAULT_ROWS: i64 = 5_000_000;
const SMALL_HEAP: &str = "-Xms64m -Xmx64m";

fn main() -> Outcome {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    support::off_main_thread(move || match arguments.as_slice() {
        [] => run(DEFAULT_ROWS),
        [rows] => run(rows.parse()?),
        [mode, address, table] if mode == "memory" => {
            let sunda = Sunda::new(config()?.set("java_opts", SMALL_HEAP)?)?;
            scan(&sunda, address, table, false).and_then(|_| print_peak_memory())
        }
        _ => Err("usage: bin/bench jdbc [ROWS]".into()),
    })
}

fn run(rows: i64) -> Outcome {
    let tables = [("tenth", rows / 10), ("whole", rows)];
    let database = Database::create()?;
    for (table, rows) in tables {
        database.fill(table, rows)?;
    }
    compare_times(&database.address(), "whole", rows)?;
    let [tenth, whole] = tables.map(|(table, _)| peak_memory(&["memory", &database.address(), table]));
    report("Peak memory, with a heap of 64 MiB", whole?, "A tenth of the rows", tenth?, "MiB");
    Ok(())
}

fn compare_times(address: &str, table: &str, rows: i64) -> Outcome {
    // Each has a loader and a copy of the driver to itself, so that none shares compiled code with another.
    let plugins = tempfile::tempdir()?;
    symlink(format!("{ROOT}/target/home/plugins/jni/jdbc"), plugins.path().join("jdbc"))?;
    symlink(BASELINES, plugins.path().join("bare-loop"))?;
    symlink(BASELINES, plugins.path().join("arrow-jdbc"))?;
    let sunda = Sunda::new(config()?.set("jni_plugin_dir", plugins.path().to_string_lossy())?)?;
    let [ours, bare, adapter] = take_turns(
        rows,
        [
            ("Sunda", &mut |sums| scan(&sunda, address, table, sums)),
            ("bare loop", &mut |sums| baseline(&sunda, "bare-loop", address, table, sums)),
            ("arrow-jdbc", &mut |sums| baseline(&sunda, "arrow-jdbc", address, table, sums)),
        ],
    )?;
    report("Reading over one connection", ours, "A bare Java loop", bare, "s");
    report("Reading over one connection", ours, "arrow-jdbc", adapter, "s");
    Ok(())
}

fn config() -> Outcome<Config> {
    Ok(Config::load(format!("{ROOT}/target/home"))?)
}

fn properties(address: &str, table: &str) -> Vec<(&'static str, String)> {
    let url = format!("jdbc:postgresql://{address}?{DRIVER_SETTINGS}");
    vec![("jdbc_url", url), ("user", USER.into()), ("password", PASSWORD.into()), ("table", table.into())]
}

fn scan(sunda: &Sunda, address: &str, table: &str, sums: bool) -> Outcome<Tally> {
    let mut properties = properties(address, table);
    properties.push(("driver_url", format!("{BASELINES}/postgresql.jar")));
    properties.push(("driver_class", "org.postgresql.Driver".into()));
    let mut tally = Tally::default();
    add_scan(&mut tally, sunda.scanner("jdbc", "reader", properties)?, sums)?;
    Ok(tally)
}

fn baseline(sunda: &Sunda, plugin: &str, address: &str, table: &str, sums: bool) -> Outcome<Tally> {
    let mut properties = properties(address, table);
    properties.push(("sum", sums.to_string()));
    let answer = sunda.scanner(plugin, "reader", properties)?.next_batch()?.ok_or("a baseline gave no answer")?;
    Ok(std::array::from_fn(|index| answer.column(index).as_primitive::<Int64Type>().value(0)))
}
