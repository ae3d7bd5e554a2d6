//! TPC-H's lineitem from Trino's tpch connector: a scan into Rust, and a bare Java loop over the same page source.

#[expect(dead_code, reason = "it times whole scans, not batches")]
mod support;

use std::os::unix::fs::symlink;

use sunda::arrow::array::AsArray;
use sunda::arrow::datatypes::Int64Type;
use sunda::{Config, Scanner, Sunda};
use support::tally::{Tally, add_scan, take_turns};
use support::{Outcome, ROOT, report};

const DEFAULT_SCALE: &str = "1";

fn main() -> Outcome {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    support::off_main_thread(move || match arguments.as_slice() {
        [] => run(DEFAULT_SCALE),
        [scale] => run(scale),
        _ => Err("usage: bin/bench trino [SCALE]".into()),
    })
}

fn run(scale: &str) -> Outcome {
    let plugins = tempfile::tempdir()?;
    symlink(format!("{ROOT}/target/home/plugins/jni/trino-connector"), plugins.path().join("trino-connector"))?;
    symlink(format!("{ROOT}/benches/trino-baseline/target/plugin"), plugins.path().join("bare-loop"))?;
    // Each side has its own copy of the generator, with 300 MB of text.
    let config = Config::load(format!("{ROOT}/target/home"))?.set("java_opts", "-Xms2g -Xmx2g")?;
    let sunda = Sunda::new(config.set("jni_plugin_dir", plugins.path().to_string_lossy())?)?;

    // An unfinished scan keeps the connector running between turns, as a catalog would.
    let mut keeper = open(&sunda, scale)?;
    keeper.next_batch()?;

    let rows = bare_loop(&sunda, scale, false)?[0];
    let [ours, bare] = take_turns(
        rows,
        [("Sunda", &mut |sums| scan(&sunda, scale, sums)), ("bare loop", &mut |sums| bare_loop(&sunda, scale, sums))],
    )?;
    report("TPC-H's `lineitem`", ours, "A bare Java loop", bare, "s");
    Ok(())
}

fn open(sunda: &Sunda, scale: &str) -> Outcome<Scanner> {
    let properties: Vec<(&str, String)> = vec![
        ("trino.connector.name", "tpch".into()),
        ("trino.plugin.dir", format!("{ROOT}/target/trino-connectors")),
        ("trino.tpch.splits-per-node", "1".into()),
        ("schema", format!("sf{scale}")),
        ("table", "lineitem".into()),
    ];
    Ok(sunda.scanner("trino-connector", "reader", properties)?)
}

fn scan(sunda: &Sunda, scale: &str, sums: bool) -> Outcome<Tally> {
    let mut tally = Tally::default();
    add_scan(&mut tally, open(sunda, scale)?, sums)?;
    Ok(tally)
}

fn bare_loop(sunda: &Sunda, scale: &str, sums: bool) -> Outcome<Tally> {
    let properties = vec![("scale", scale.to_owned()), ("sum", sums.to_string())];
    let answer =
        sunda.scanner("bare-loop", "reader", properties)?.next_batch()?.ok_or("the baseline gave no answer")?;
    Ok(std::array::from_fn(|index| answer.column(index).as_primitive::<Int64Type>().value(0)))
}
