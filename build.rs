//! Embeds the Java sources in the program, for `sunda plugin install`. It needs no JDK.

use std::fmt::Write;
use std::path::{Path, PathBuf};

/// Maven reads every module's POM, even to build one.
const MODULES: [&str; 6] = [".", "java-spi", "java-bootstrap", "java-testkit", "plugins", "examples/shop"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("CARGO_FEATURE_CLI").is_none() {
        return Ok(());
    }
    let modules = MODULES.map(PathBuf::from).into_iter();
    let modules = modules.chain(entries(Path::new("plugins"))).chain(entries(Path::new("plugins/lib")));
    let parts = modules.flat_map(|module| ["pom.xml", "layout.toml", "src/main"].map(|part| module.join(part)));
    let mut table = String::new();
    for part in parts.filter(|part| part.exists()) {
        println!("cargo::rerun-if-changed={}", part.display());
        for file in files_under(part) {
            writeln!(table, "({file:?}, include_bytes!({:?})),", std::path::absolute(&file)?)?;
        }
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("java_sources.rs"), format!("&[{table}]"))?)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() { entries(&path).into_iter().flat_map(files_under).collect() } else { vec![path] }
}
