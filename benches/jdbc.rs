//! One PostgreSQL table over one connection: Sunda, a bare Java loop, arrow-jdbc and connectorx; and Sunda's peak memory.

#[expect(dead_code, reason = "it times whole queries, not batches")]
mod support;

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::symlink;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use sunda::arrow::array::{Array, ArrayRef, AsArray};
use sunda::arrow::compute::cast;
use sunda::arrow::datatypes::{DataType, Decimal128Type, Float64Type, Int64Type};
use sunda::{Config, Sunda};
use support::{Outcome, median};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const BASELINES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/jdbc-baselines/target/plugin");
const USER: &str = "sunda";
const PASSWORD: &str = "sunda-secret";
/// Binary transfer from a statement's first run, for all three readers that use the driver.
const DRIVER_SETTINGS: &str = "prepareThreshold=-1";
const DEFAULT_ROWS: i64 = 5_000_000;
const WARM_UPS: usize = 2;
const TIMED_RUNS: usize = 5;
const SMALL_HEAP: &str = "-Xms64m -Xmx64m";

/// Of row number `n`. Timestamps have whole milliseconds, since arrow-jdbc drops what is finer.
const COLUMNS: &str = "n::int AS id, n * 2654435761 AS account,
    CASE WHEN n % 11 > 0 THEN n / 7::float8 END AS score,
    CASE WHEN n % 13 > 0 THEN n * 7919 % 100000000 * 0.01 END::numeric(12,2) AS amount,
    ('customer-' || n % 100000)::varchar(20) AS name,
    CASE WHEN n % 7 > 0 THEN md5(n::text) END::varchar(40) AS note,
    date '2015-01-01' + (n % 3650)::int AS day,
    CASE WHEN n % 17 > 0 THEN timestamp '2020-01-01' + n * interval '12345 milliseconds' END AS seen,
    n % 3 = 0 AS active";

/// Rows, NULLs, and the wrapping sum of all values, which is 0 unless it was asked for.
type Tally = [i64; 3];

fn main() -> Outcome {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    support::off_main_thread(move || match arguments.as_slice() {
        [] => run(DEFAULT_ROWS),
        [rows] => run(rows.parse()?),
        [mode, address, table] if mode == "memory" => print_peak_memory(address, table),
        _ => Err("usage: bin/bench jdbc [ROWS]".into()),
    })
}

fn run(rows: i64) -> Outcome {
    let tables = [("tenth", rows / 10), ("whole", rows)];
    let database = Database::create()?;
    for (table, rows) in tables {
        let create = format!("CREATE TABLE {table} AS SELECT {COLUMNS} FROM generate_series(1, {rows}::bigint) n");
        psql(&database.address(), &create)?;
        psql(&database.address(), &format!("VACUUM (FREEZE, ANALYZE) {table}"))?;
    }
    compare_times(&database.address(), "whole", rows)?;

    println!("Peak resident size of a fresh process, with {SMALL_HEAP}");
    for (table, _) in tables {
        succeed(Command::new(std::env::current_exe()?).args(["memory", &database.address(), table]))?;
    }
    Ok(())
}

fn compare_times(address: &str, table: &str, rows: i64) -> Outcome {
    // Each has a loader and a copy of the driver to itself, so that none shares compiled code with another.
    let plugins = tempfile::tempdir()?;
    symlink(format!("{ROOT}/target/home/plugins/jni/jdbc"), plugins.path().join("jdbc"))?;
    symlink(BASELINES, plugins.path().join("bare-loop"))?;
    symlink(BASELINES, plugins.path().join("arrow-jdbc"))?;
    let sunda = Sunda::new(config()?.set("jni_plugin_dir", plugins.path().to_string_lossy())?)?;
    let mut connectorx = Connectorx::start(address, table)?;
    let [ours, bare, adapter, native] = take_turns(
        rows,
        [
            ("Sunda", &mut |sums| scan(&sunda, address, table, sums)),
            ("bare loop", &mut |sums| baseline(&sunda, "bare-loop", address, table, sums)),
            ("arrow-jdbc", &mut |sums| baseline(&sunda, "arrow-jdbc", address, table, sums)),
            ("connectorx", &mut |sums| connectorx.read(sums)),
        ],
    )?;

    println!("Java {}; {rows} rows", sunda.start_jvm()?.version);
    let verdict = |met| if met { "" } else { " missed" };
    let (time, rate) = (ours / bare, adapter / ours);
    println!("Sunda      {ours:7.3} s");
    println!("bare loop  {bare:7.3} s  Sunda takes {time:.2}x its time; target 1.15x{}", verdict(time <= 1.15));
    println!("arrow-jdbc {adapter:7.3} s  Sunda has {rate:.2}x its rate; target 1.5x{}", verdict(rate >= 1.5));
    println!("connectorx {native:7.3} s  Sunda has {:.2}x its rate", native / ours);
    Ok(())
}

type Reader<'a> = (&'a str, &'a mut dyn FnMut(bool) -> Outcome<Tally>);

/// The median seconds of each. An untimed first round compares the sums too; the others compare the counts.
fn take_turns<const N: usize>(rows: i64, mut readers: [Reader; N]) -> Outcome<[f64; N]> {
    let (mut seconds, mut first) = ([const { Vec::new() }; N], None);
    for round in 0..1 + WARM_UPS + TIMED_RUNS {
        for ((name, read), seconds) in readers.iter_mut().zip(&mut seconds) {
            let started = Instant::now();
            let tally = read(round == 0)?;
            seconds.extend((round > WARM_UPS).then(|| started.elapsed().as_secs_f64()));
            let [_, nulls, sum] = *first.get_or_insert(tally);
            assert_eq!(tally, [rows, nulls, if round == 0 { sum } else { 0 }], "{name} disagrees");
        }
    }
    Ok(seconds.map(median))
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
    let [mut rows, mut nulls, mut total] = Tally::default();
    for batch in sunda.scanner("jdbc", "reader", properties)? {
        let batch = batch?;
        rows += batch.num_rows() as i64;
        for column in batch.columns() {
            nulls += column.null_count() as i64;
            total = total.wrapping_add(if sums { sum(column)? } else { 0 });
        }
    }
    Ok([rows, nulls, total])
}

/// Of a double's bits, a decimal's digits, a string's bytes counted, a date's days and a timestamp's microseconds.
fn sum(column: &ArrayRef) -> Outcome<i64> {
    let numbers: Vec<i64> = match column.data_type() {
        DataType::Float64 => {
            column.as_primitive::<Float64Type>().iter().flatten().map(|x| x.to_bits() as i64).collect()
        }
        DataType::Decimal128(..) => {
            column.as_primitive::<Decimal128Type>().iter().flatten().map(|x| x as i64).collect()
        }
        DataType::Utf8 => column.as_string::<i32>().iter().flatten().map(|text| text.len() as i64).collect(),
        _ => cast(column, &DataType::Int64)?.as_primitive::<Int64Type>().iter().flatten().collect(),
    };
    Ok(numbers.into_iter().fold(0, i64::wrapping_add))
}

fn baseline(sunda: &Sunda, plugin: &str, address: &str, table: &str, sums: bool) -> Outcome<Tally> {
    let mut properties = properties(address, table);
    properties.push(("sum", sums.to_string()));
    let answer = sunda.scanner(plugin, "reader", properties)?.next_batch()?.ok_or("a baseline gave no answer")?;
    Ok(std::array::from_fn(|index| answer.column(index).as_primitive::<Int64Type>().value(0)))
}

fn print_peak_memory(address: &str, table: &str) -> Outcome {
    let sunda = Sunda::new(config()?.set("java_opts", SMALL_HEAP)?)?;
    let [rows, ..] = scan(&sunda, address, table, false)?;
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("the kernel gave no peak size")?;
    let kibibytes: u64 = peak.trim_end_matches("kB").trim().parse()?;
    println!("{rows:10} rows {:5} MiB", kibibytes / 1024);
    Ok(())
}

/// A Python process that stays warm between its turns.
struct Connectorx {
    python: Child,
    answers: BufReader<ChildStdout>,
}

impl Connectorx {
    fn start(address: &str, table: &str) -> Outcome<Self> {
        let mut python = Command::new(format!("{ROOT}/target/connectorx-venv/bin/python"))
            .args([&format!("{ROOT}/benches/connectorx/read_table.py"), &url(address), table])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(python.stdout.take().ok_or("no output")?);
        Ok(Self { python, answers })
    }

    fn read(&mut self, sums: bool) -> Outcome<Tally> {
        writeln!(self.python.stdin.as_ref().ok_or("no input")?, "{}", if sums { "sum" } else { "count" })?;
        let line = (&mut self.answers).lines().next().ok_or("connectorx failed")??;
        Ok(serde_json::from_str(&line)?)
    }
}

impl Drop for Connectorx {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        let _ = self.python.wait();
    }
}

/// A database of this run's own, on the server of bin/servers.
struct Database {
    server: String,
    name: String,
}

impl Database {
    fn create() -> Outcome<Self> {
        let port = std::env::var("TEST_POSTGRES_PORT").map_err(|_| "there is no server; run bin/bench jdbc")?;
        let (server, name) = (format!("127.0.0.1:{port}"), format!("bench_{}", std::process::id()));
        psql(&format!("{server}/postgres"), &format!("CREATE DATABASE {name}"))?;
        Ok(Self { server, name })
    }

    fn address(&self) -> String {
        format!("{}/{}", self.server, self.name)
    }
}

impl Drop for Database {
    /// psql prints its own errors.
    fn drop(&mut self) {
        let _ = psql(&format!("{}/postgres", self.server), &format!("DROP DATABASE {} WITH (FORCE)", self.name));
    }
}

fn url(address: &str) -> String {
    format!("postgresql://{USER}:{PASSWORD}@{address}")
}

fn psql(address: &str, sql: &str) -> Outcome {
    succeed(Command::new("psql").args(["--no-psqlrc", "--quiet", "--command", sql, &url(address)]))
}

fn succeed(command: &mut Command) -> Outcome {
    if command.status()?.success() { Ok(()) } else { Err(format!("{:?} failed", command.get_program()).into()) }
}
