//! The manual's commands, as a reader would type them, and what an installation of another release is told.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::cli::{failure, program, program_at, stdout};
use crate::support::*;

/// The contents of a page's fenced blocks of one language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(root().join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned())).collect()
}

fn copy_of(folder: &Path) -> PathBuf {
    let copy = new_folder().join("copy");
    stdout(Command::new("cp").arg("-r").args([folder, &copy]));
    copy
}

#[test]
fn the_page_on_plugins_leads_from_nothing_to_select() {
    let installation = new_folder();
    std::os::unix::fs::symlink(home().join("lib"), installation.join("lib")).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_sunda")).parent().unwrap();
    let path = format!("{}:{}/bin:{}", text(programs), text(java_home()), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell
        .args(["-euc", &blocks("docs/plugins.md", "sh").concat()])
        .current_dir(copy_of(&root().join("examples/plugin")));
    let output = stdout(shell.env("SUNDA_HOME", installation).env("PATH", path));
    assert_says(output, &["lines: ok", &blocks("docs/plugins.md", "text")[0]]);
}

#[test]
fn the_readmes_sql_prints_the_readmes_rows() {
    let mut command = program();
    command.args(["sql", "-c", &blocks("README.md", "sql")[0]]).current_dir(root().join("examples/shop/target"));
    assert_eq!(stdout(&mut command), blocks("README.md", "text")[0]);
}

#[test]
fn jars_of_another_release_say_so() {
    let (installation, plugins) = (new_folder(), new_folder());
    let manifest = "Sunda-Plugin-Api-Version: 1.0\nSunda-Release: 0.0.9\n";
    deploy(&plugins, "old", &[]);
    pack(&plugins.join("old/old.jar"), manifest, &jar("probe").with_extension(""));
    let error = sunda_with(&[("jni_plugin_dir", &text(&plugins))]).load_plugin("old").unwrap_err();
    assert_says(error, &["plugin old failed to load: it is of Sunda 0.0.9", "sunda plugin install"]);

    deploy(&installation, "lib/jni/spi", &[home().join("lib/jni/spi/sunda-spi.jar")]);
    pack(&installation.join("lib/jni/spi/sunda-bootstrap.jar"), manifest, &new_folder());
    let error = failure(program_at(&installation).args(["plugin", "list", "--load"]));
    assert_says(error, &["sunda-bootstrap.jar is of Sunda 0.0.9, and the program of", env!("CARGO_PKG_VERSION")]);
}

#[test]
fn installing_names_the_shipped_plugins_and_what_it_needs() {
    assert_says(
        failure(program().args(["plugin", "install", "jbdc"])),
        &["no plugin \"jbdc\"", "java-udf, java-writer, jdbc"],
    );
    assert_says(failure(program().args(["plugin", "install", "jdbc"]).env("PATH", "/absent")), &["apt install maven"]);
}
