//! From the start of a process to its first result, against a Java "hello world".

#[expect(dead_code, reason = "it times whole processes, not batches")]
mod support;

use std::process::{Command, Stdio};
use std::time::Instant;

use support::tally::{jdk_program, succeed};
use support::{Outcome, median};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const RUNS: usize = 21;

fn sunda(statements: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sunda"));
    command.env("SUNDA_HOME", format!("{ROOT}/target/home")).args(["sql", "-c", statements]);
    command
}

fn main() -> Outcome {
    let jar = format!("{ROOT}/benches/baselines/target/plugin/sunda-baselines.jar");
    let mut hello = jdk_program("java");
    hello.args(["-cp", &jar, "sunda.bench.Hello"]);
    let function =
        sunda(&format!("CREATE FUNCTION plus AS 'sunda.bench.udf.Add' USING JAR '{jar}'; SELECT plus(1, 2)"));
    // It would fail if it needed a JVM.
    let mut plain = sunda("SELECT 1");
    plain.env("JAVA_HOME", "/absent");
    let (mut commands, mut millis) = ([hello, function, plain], [const { Vec::new() }; 3]);
    for turn in (0..3).cycle().take(3 * RUNS) {
        let started = Instant::now();
        succeed(commands[turn].stdout(Stdio::null()))?;
        millis[turn].push(started.elapsed().as_secs_f64() * 1e3);
    }
    let [hello, function, plain] = millis.map(median);
    let missed = if function / hello <= 5.0 { "" } else { " missed" };
    println!(
        "hello world {hello:.0} ms; first function result {function:.0} ms: {:.1}x; target 5x{missed}",
        function / hello
    );
    println!("SELECT 1, without a JVM: {plain:.0} ms");
    Ok(())
}
