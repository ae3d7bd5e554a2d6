//! Whole-table readers that take turns, and must agree.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use sunda::arrow::array::{Array, ArrayRef, AsArray, RecordBatchReader};
use sunda::arrow::compute::cast;
use sunda::arrow::datatypes::{DataType, Decimal128Type, Float64Type, Int64Type};

use super::{Outcome, median};

const WARM_UPS: usize = 2;
const TIMED_RUNS: usize = 5;

/// Rows, NULLs, and the wrapping sum of all values, which is 0 unless it was asked for.
pub(crate) type Tally = [i64; 3];

pub(crate) type Reader<'a> = (&'a str, &'a mut dyn FnMut(bool) -> Outcome<Tally>);

/// The median seconds of each. An untimed first round compares the sums too; the others compare the counts.
pub(crate) fn take_turns<const N: usize>(rows: i64, mut readers: [Reader; N]) -> Outcome<[f64; N]> {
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

pub(crate) fn add_scan([rows, nulls, total]: &mut Tally, scanner: impl RecordBatchReader, sums: bool) -> Outcome {
    for batch in scanner {
        let batch = batch?;
        *rows += batch.num_rows() as i64;
        for column in batch.columns() {
            *nulls += column.null_count() as i64;
            *total = total.wrapping_add(if sums { sum(column)? } else { 0 });
        }
    }
    Ok(())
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

pub(crate) fn print_peak_memory() -> Outcome {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("the kernel gave no peak size")?;
    println!("{}", peak.trim_end_matches("kB").trim());
    Ok(())
}

/// Runs this benchmark again with arguments that have it call [`print_peak_memory`], and gives the mebibytes.
pub(crate) fn peak_memory(arguments: &[&str]) -> Outcome<f64> {
    let output = Command::new(std::env::current_exe()?).args(arguments).stderr(Stdio::inherit()).output()?;
    Ok(String::from_utf8(output.stdout)?.trim().parse::<f64>()? / 1024.0)
}

/// A reader in another process, which stays warm between its turns.
pub(crate) struct Peer {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    pub(crate) fn start(command: &mut Command) -> Outcome<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().ok_or("no output")?);
        Ok(Self { process, answers })
    }

    pub(crate) fn read(&mut self, sums: bool) -> Outcome<Tally> {
        self.ask(if sums { "sum" } else { "count" })
    }

    /// Sends a line, and gives the line of JSON that comes back.
    pub(crate) fn ask<T: serde::de::DeserializeOwned>(&mut self, request: &str) -> Outcome<T> {
        writeln!(self.process.stdin.as_ref().ok_or("no input")?, "{request}")?;
        let line = (&mut self.answers).lines().next().ok_or("a peer failed")??;
        Ok(serde_json::from_str(&line)?)
    }
}

impl Drop for Peer {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}

pub(crate) fn succeed(command: &mut Command) -> Outcome {
    if command.status()?.success() { Ok(()) } else { Err(format!("{:?} failed", command.get_program()).into()) }
}

/// That of `JAVA_HOME`, or else the one on the path.
pub(crate) fn jdk_program(name: &str) -> Command {
    Command::new(std::env::var("JAVA_HOME").map_or(name.to_owned(), |home| format!("{home}/bin/{name}")))
}
