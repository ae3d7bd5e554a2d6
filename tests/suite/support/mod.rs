//! What the tests share: an installation, jars, and processes of their own.

mod databases;
mod isolate;
mod jars;

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

pub(crate) use databases::Database;
#[cfg(feature = "cli")]
pub(crate) use isolate::FOLDER;
pub(crate) use isolate::{Child, in_own_process, isolated};
pub(crate) use jars::{jar, library, pack};
use sunda::arrow::array::{Array, ArrayRef, AsArray, RecordBatch, RecordBatchOptions};
use sunda::arrow::datatypes::Schema;
use sunda::arrow::util::display::{ArrayFormatter, FormatOptions};
use sunda::{Config, Function, Sunda, Usage};

/// The variable that makes every session of this process a coordinator.
pub(crate) const WORKERS: &str = "TEST_WORKERS";
pub(crate) const CLUSTER_TOKEN: &str = "the-token-of-the-cluster";

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub(crate) fn home() -> PathBuf {
    let home = root().join("target/home");
    assert!(home.join("lib/jni/spi").is_dir(), "the Java side is not built; run the tests with bin/test");
    home
}

pub(crate) fn java_home() -> PathBuf {
    std::env::var_os("JAVA_HOME").expect("JAVA_HOME is not set; run the tests with bin/test").into()
}

/// This process's own folder, which the next run of the tests replaces.
pub(crate) fn scratch() -> &'static Path {
    static SCRATCH: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = isolate::given_folder().unwrap_or_else(|| root().join("target/test-scratch"));
        if isolate::given_folder().is_none() {
            let _ = std::fs::remove_dir_all(&folder);
        }
        std::fs::create_dir_all(&folder).unwrap();
        folder
    });
    &SCRATCH
}

/// A new, empty folder. Its name has a space, as users' folders do.
pub(crate) fn new_folder() -> PathBuf {
    tempfile::Builder::new().prefix("a b").tempdir_in(scratch()).unwrap().keep()
}

pub(crate) fn text(path: impl AsRef<Path>) -> String {
    path.as_ref().to_str().unwrap().to_owned()
}

/// Makes a plugin of some jars.
pub(crate) fn deploy(plugins: &Path, name: &str, jars: &[PathBuf]) {
    std::fs::create_dir_all(plugins.join(name)).unwrap();
    for jar in jars {
        symlink(jar, plugins.join(name).join(jar.file_name().unwrap())).unwrap();
    }
}

/// A new plugin root, with the shipped plugins and `probe`.
pub(crate) fn plugin_root() -> PathBuf {
    let plugins = new_folder();
    for shipped in home().join("plugins/jni").read_dir().unwrap().map(Result::unwrap) {
        symlink(shipped.path(), plugins.join(shipped.file_name())).unwrap();
    }
    deploy(&plugins, "probe", &[jar("probe")]);
    plugins
}

/// The settings of every test's JVM, with a new plugin root, and then these.
pub(crate) fn config(settings: &[(&str, &str)]) -> Config {
    let (java_home, log_dir, plugins) = (text(java_home()), text(scratch().join("log")), text(plugin_root()));
    let common =
        [("java_home", &*java_home), ("java_opts", "-Xcheck:jni"), ("log_dir", &log_dir), ("jni_plugin_dir", &plugins)];
    // Workers have one zone and one set of plugins, so a test that needs others runs alone.
    let needs_others =
        settings.iter().any(|(key, _)| ["time_zone", "jni_plugin_dir", "jni_plugin_fs_dir"].contains(key));
    let workers = std::env::var(WORKERS).ok().filter(|_| !needs_others).unwrap_or_default();
    let cluster = [("workers", &*workers), ("admin_token", CLUSTER_TOKEN)];
    common
        .iter()
        .chain(&cluster)
        .chain(settings)
        .fold(Config::new(home()), |config, (key, value)| config.set(key, value).unwrap())
}

pub(crate) fn sunda_with(settings: &[(&str, &str)]) -> Sunda {
    Sunda::new(config(settings)).unwrap()
}

pub(crate) fn sunda() -> Sunda {
    sunda_with(&[])
}

/// A class of the tests' own jar, such as `Values$AddOne`.
pub(crate) fn udf(sunda: &Sunda, class: &str) -> Function {
    sunda.function(jar("udfs"), &format!("udf.{class}"))
}

pub(crate) fn batch(columns: &[ArrayRef]) -> RecordBatch {
    if columns.is_empty() {
        let one_row = RecordBatchOptions::new().with_row_count(Some(1));
        return RecordBatch::try_new_with_options(Arc::new(Schema::empty()), Vec::new(), &one_row).unwrap();
    }
    RecordBatch::try_from_iter(columns.iter().enumerate().map(|(i, column)| (i.to_string(), Arc::clone(column))))
        .unwrap()
}

/// Binds a function to the columns' types and calls it; on one row when there are no columns.
pub(crate) fn call(function: &Function, columns: &[ArrayRef]) -> sunda::Result<ArrayRef> {
    let types: Vec<_> = columns.iter().map(|column| column.data_type().clone()).collect();
    function.scalar(&types)?.call(&batch(columns))
}

pub(crate) fn shown(array: &dyn Array) -> Vec<String> {
    let formatter = ArrayFormatter::try_new(array, &FormatOptions::new().with_null("NULL")).unwrap();
    (0..array.len()).map(|row| formatter.value(row).to_string()).collect()
}

/// Each row as its values between bars.
pub(crate) fn rows(batches: &[RecordBatch]) -> Vec<String> {
    let of_batch = |batch: &RecordBatch| {
        let columns: Vec<_> = batch.columns().iter().map(|column| shown(column)).collect();
        (0..batch.num_rows())
            .map(|row| columns.iter().map(|it| it[row].as_str()).collect::<Vec<_>>().join("|"))
            .collect::<Vec<_>>()
    };
    batches.iter().flat_map(of_batch).collect()
}

pub(crate) fn scan(
    sunda: &Sunda,
    plugin: &str,
    factory: &str,
    properties: &[(&str, &str)],
) -> sunda::Result<Vec<RecordBatch>> {
    let mut scanner = sunda.scanner(plugin, factory, properties.iter().copied())?;
    std::iter::from_fn(|| scanner.next_batch().transpose()).collect()
}

/// Asks a copy of the probe plugin what it sees.
pub(crate) fn fact(sunda: &Sunda, plugin: &str, ask: &str, name: &str) -> String {
    scan(sunda, plugin, "fact", &[("ask", ask), ("name", name)]).unwrap()[0]
        .column(0)
        .as_string::<i32>()
        .value(0)
        .to_owned()
}

#[track_caller]
pub(crate) fn assert_java_works(sunda: &Sunda) {
    let one = sunda::arrow::array::create_array!(Int32, [1]);
    assert_eq!(shown(&call(&udf(sunda, "Values$AddOne"), &[one]).unwrap()), ["2"]);
}

#[track_caller]
pub(crate) fn assert_says(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}

/// The use of all of a Sunda's factories.
pub(crate) fn total(sunda: &Sunda, reading: impl Fn(&Usage) -> u64) -> u64 {
    sunda.plugins().iter().flat_map(|plugin| &plugin.factories).map(|factory| reading(&factory.usage)).sum()
}

/// Waits for something that another thread or process is about to do. The limit only turns a hang into a failure.
#[track_caller]
pub(crate) fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(180), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub(crate) fn java_log() -> String {
    std::fs::read_to_string(scratch().join("log/jni.log.0")).unwrap_or_default()
}

pub(crate) fn maps_libjvm(pid: impl std::fmt::Display) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/maps")).unwrap().contains("libjvm.so")
}

/// Runs statements on a database through its own driver, outside Sunda.
#[cfg(feature = "sql")]
pub(crate) fn run_jdbc(driver: &str, url: &str, statements: &[&str]) {
    let class_path = format!("{}:{}", text(library(driver)), text(jar("tools")));
    let mut java = std::process::Command::new(java_home().join("bin/java"));
    let output = java
        .env("LC_ALL", "C.UTF-8")
        .args(["-cp", &class_path, "tools.RunSql", url])
        .args(statements)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
