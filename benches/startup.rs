//! From the start of a process to its end after one result, against a Java "hello world".

#[expect(dead_code, reason = "it times whole processes, not batches")]
mod support;

use std::process::{Command, Stdio};

use support::tally::{jdk_program, succeed};
use support::{JAR, Outcome, ROOT, in_turns, lakes, report};

fn compare(work: &str, runs: usize, statements: &str) -> Outcome {
    let (mut hello, mut sunda) = (jdk_program("java"), Command::new(env!("CARGO_BIN_EXE_sunda")));
    hello.args(["-cp", JAR, "sunda.bench.Hello"]).stdout(Stdio::null());
    sunda.env("SUNDA_HOME", format!("{ROOT}/target/home")).args(["sql", "-c", statements]).stdout(Stdio::null());
    let [ours, hello] = in_turns((1, runs), [&mut || succeed(&mut sunda), &mut || succeed(&mut hello)])?;
    report(work, ours, "Java's \"hello world\"", hello, "s");
    Ok(())
}

fn main() -> Outcome {
    let call = |class, arguments| format!("CREATE FUNCTION f AS '{class}' USING JAR '{JAR}'; SELECT f({arguments})");
    compare("`SELECT 1`, which starts no JVM", 21, "SELECT 1")?;
    compare("A plain function", 21, &call("sunda.bench.udf.Add", "1, 2"))?;
    compare("A Hive function", 21, &call("bench.hive.MaskText", "'abcdefgh'"))?;
    for format in lakes::FORMATS {
        let table = lakes::table(format, &["write"], 1_000)?;
        let create = format!("CREATE EXTERNAL TABLE t STORED AS {format} LOCATION '{table}'");
        compare(&format!("The first row of a table of {format}"), 7, &format!("{create}; SELECT * FROM t LIMIT 1"))?;
    }
    Ok(())
}
