//! The manual's commands and SQL, as a reader would type them. `server/manual.rs` has those that start servers.

mod statements;

use std::path::Path;
use std::process::Command;

use crate::cli::{new_home, program_at, stdout};
use crate::support::*;

/// The pages whose examples a test runs. `bin/test` runs the README's first commands, `packaging/try-install`
/// those of the page on installing, and `bin/test-hosts` those of the pages on ADBC, C and Python.
const TRIED_SQL: &str = "README answers files functions guide-parquet hive hive-formats hive-functions hiveql hudi iceberg jdbc jdbc-types lakes libraries max-compute paimon planning storage trino writing";
const TRIED_COMMANDS: &str =
    "README adbc c cluster containment install jvm monitoring plugins python reloading server settings sql trino";

/// The contents of a page's fenced blocks of one language.
pub(crate) fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(root().join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned())).collect()
}

/// Fails on an address that is left and is not loopback, so that a changed example never sends a test elsewhere.
#[track_caller]
pub(crate) fn with_replaced(example: String, replacements: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
    let replaced =
        replacements.iter().fold(example, |text, (theirs, ours)| text.replace(theirs.as_ref(), ours.as_ref()));
    let is_local = |rest: &str| ["127.0.0.1:", "/", "lake/"].iter().any(|start| rest.starts_with(start));
    assert!(replaced.split("://").skip(1).all(is_local) && !replaced.contains("10.0.0."), "{replaced}");
    replaced
}

/// Runs commands in an installation, which gets the program as `bin/sunda` and on the path.
pub(crate) fn shell_in(home: &Path, commands: &str) -> Command {
    let program = program_at(home);
    if !home.join("bin").exists() {
        std::fs::create_dir(home.join("bin")).unwrap();
        std::os::unix::fs::symlink(program.get_program(), home.join("bin/sunda")).unwrap();
    }
    let path = format!("{}/bin:{}/bin:{}", text(home), text(java_home()), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.args(["-euc", commands]).current_dir(home).env("PATH", path).env("no_proxy", "127.0.0.1");
    shell
}

fn copy(original: &Path, copy: &Path) {
    std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
    stdout(Command::new("cp").arg("-r").args([original, copy]));
}

#[test]
fn every_page_with_commands_or_sql_is_tried() {
    let docs =
        root().join("docs").read_dir().unwrap().map(|page| format!("docs/{}", page.unwrap().file_name().display()));
    let pages: Vec<String> = docs.chain(["README.md".to_owned()]).collect();
    for (language, tried) in [("sql", TRIED_SQL), ("sh", TRIED_COMMANDS)] {
        let with_examples = pages.iter().filter(|page| !blocks(page, language).is_empty());
        let mut names: Vec<_> = with_examples.map(|page| text(Path::new(page).file_stem().unwrap())).collect();
        names.sort();
        assert_eq!(names.join(" "), tried);
    }
}

#[test]
fn the_page_on_plugins_leads_from_nothing_to_select() {
    let (home, example) = (new_home(), new_folder().join("plugin"));
    copy(&root().join("examples/plugin"), &example);
    let mut shell = shell_in(&home, &blocks("docs/plugins.md", "sh").concat());
    let output = stdout(shell.current_dir(example).env_remove("SUNDA_JNI_PLUGIN_DIR"));
    assert_says(output, &["lines: ok", &blocks("docs/plugins.md", "text")[0]]);
}

#[test]
fn the_pages_on_the_program_open_with_commands_that_work() {
    let commands = |page| shell_in(&new_home(), &blocks(page, "sh").concat());
    assert_eq!(stdout(&mut commands("docs/sql.md")), "h\nff\n1fe\n");
    assert_says(stdout(&mut commands("docs/jvm.md")), &["| west "]);
    let stopped = commands("docs/containment.md").output().unwrap();
    assert_eq!(stopped.status.code(), Some(1));
    assert_says(String::from_utf8_lossy(&stopped.stderr), &["query_timeout"]);
    for line in blocks("docs/settings.md", "sh").concat().lines() {
        let home = new_home();
        std::fs::create_dir_all(home.join("conf")).unwrap();
        let report = stdout(&mut shell_in(&home, line));
        assert!(report.lines().any(|line| line.contains("Java heap") && line.contains("2 GiB")), "{report}");
    }
}
