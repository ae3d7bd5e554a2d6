//! Lake tables, written by each format's own Java writer.

use std::path::Path;
use std::process::Command;

use super::tally::{jdk_program, succeed};
use super::{Outcome, ROOT};

pub(crate) const FORMATS: [&str; 3] = ["Paimon", "Hudi", "Iceberg"];
pub(crate) const HEAP: &str = "-Xmx4g";

/// Gives the table's folder. Tables are kept, since writing takes longer than all the reading.
pub(crate) fn table(format: &str, commands: &[&str], rows: i64) -> Outcome<String> {
    let warehouse = format!("{ROOT}/target/lake-bench/{}-{}-{rows}", format.to_lowercase(), commands[0]);
    let (table, finished) = (format!("{warehouse}/bench.db/t"), Path::new(&warehouse).join(".written"));
    if !finished.exists() {
        let _ = std::fs::remove_dir_all(&warehouse);
        commands.iter().try_for_each(|command| succeed(java(format).args([command, &*table, &rows.to_string()])))?;
        std::fs::write(finished, "")?;
    }
    Ok(table)
}

/// Runs the program that writes a format's tables, and reads them in a bare loop.
pub(crate) fn java(format: &str) -> Command {
    let (mut java, format) = (jdk_program("java"), format.to_lowercase());
    java.args([HEAP, "-cp", &format!("{ROOT}/benches/lake/{format}/target/lib/*"), "sunda.bench.lake.Main"]);
    java
}
