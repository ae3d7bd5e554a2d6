//! What the benchmarks share: an installation with the baselines, and interleaved timing.

pub(crate) mod lakes;
pub(crate) mod postgres;
#[cfg(feature = "sql")]
pub(crate) mod sql;
pub(crate) mod tally;

use std::os::unix::fs::symlink;
use std::path::Path;
use std::time::{Duration, Instant};

use sunda::{Config, Sunda};

pub(crate) type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub(crate) const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The benchmarks' functions are in this jar.
pub(crate) const JAR: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/benches/baselines/target/plugin/sunda-baselines.jar");
pub(crate) const ROWS: usize = 8_192;
const WARM_UP_ROUNDS: usize = 20;
const ROUNDS: usize = 61;
const ROUND_TIME: Duration = Duration::from_millis(40);

pub(crate) struct Bench {
    pub(crate) sunda: Sunda,
    _plugins: tempfile::TempDir,
}

impl Bench {
    /// Each baseline is a plugin of its own, so that neither shares compiled code with the other.
    pub(crate) fn new() -> Outcome<Self> {
        let root = Path::new(ROOT);
        let (home, baselines) = (root.join("target/home"), root.join("benches/baselines/target/plugin"));
        let plugins = tempfile::tempdir()?;
        symlink(home.join("plugins/jni/java-udf"), plugins.path().join("java-udf"))?;
        symlink(&baselines, plugins.path().join("doris"))?;
        symlink(&baselines, plugins.path().join("starrocks"))?;
        let config = Config::load(home)?.set("jni_plugin_dir", plugins.path().to_string_lossy())?;
        Ok(Self { sunda: Sunda::new(config)?, _plugins: plugins })
    }
}

/// Prints a line for `benches/report.py`, which makes it a row of the manual. The lower figure is the better.
pub(crate) fn report(work: &str, ours: f64, baseline: &str, theirs: f64, unit: &str) {
    println!("figure\t{work}\t{ours}\t{baseline}\t{theirs}\t{unit}");
}

/// Calls from the main thread would each hop to another.
pub(crate) fn off_main_thread(work: impl FnOnce() -> Outcome + Send + 'static) -> Outcome {
    std::thread::spawn(work).join().map_err(|_| "the benchmark panicked")?
}

/// The median cost of each way of doing one batch. They take turns, so a slow spell of the machine hits all alike.
pub(crate) fn nanos_per_row<const N: usize>(mut ways: [&mut dyn FnMut() -> Outcome; N]) -> Outcome<[f64; N]> {
    let mut samples = [const { Vec::new() }; N];
    for round in 0..WARM_UP_ROUNDS + ROUNDS {
        for (way, samples) in ways.iter_mut().zip(&mut samples) {
            let (started, mut batches) = (Instant::now(), 0);
            while started.elapsed() < ROUND_TIME {
                way()?;
                batches += 1;
            }
            samples.extend(
                (round >= WARM_UP_ROUNDS).then(|| started.elapsed().as_nanos() as f64 / (batches * ROWS) as f64),
            );
        }
    }
    Ok(samples.map(median))
}

/// Gives the median seconds of each way over so many turns, which follow the untimed ones.
pub(crate) fn in_turns<const N: usize>(
    (untimed, timed): (usize, usize),
    mut ways: [&mut dyn FnMut() -> Outcome; N],
) -> Outcome<[f64; N]> {
    let mut seconds = [const { Vec::new() }; N];
    for run in 0..untimed + timed {
        for (way, seconds) in ways.iter_mut().zip(&mut seconds) {
            let started = Instant::now();
            way()?;
            seconds.extend((run >= untimed).then(|| started.elapsed().as_secs_f64()));
        }
    }
    Ok(seconds.map(median))
}

pub(crate) fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// A seeded generator, so that every run has the same data.
#[derive(Default)]
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 16) % bound
    }
}
