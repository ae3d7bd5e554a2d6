//! Settings: their names, defaults and sources.

mod file;
mod memory;
mod values;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use memory::MemoryPlan;
#[cfg(feature = "sql")]
pub(crate) use values::time_zone as parse_time_zone;
pub(crate) use values::{Dialect, JavaLog, format_size, parse_size};

use crate::error::{Error, Result};

/// Declares each setting once: its field, default, parser and name.
macro_rules! settings {
    ($home:ident, $base:ident, $text:ident; $($key:ident: $type:ty = $default:expr, $parse:expr;)*) => {
        /// The settings of one [`Sunda`](crate::Sunda). `docs/settings.md` lists them.
        #[derive(Clone)]
        pub struct Config {
            home: PathBuf,
            /// The folders of `PATH`, when the environment was read.
            pub(crate) search_path: Vec<PathBuf>,
            /// The options that libhdfs would start the JVM with. An option in `java_opts` wins over these.
            pub(crate) libhdfs_opts: Vec<String>,
            $(pub(crate) $key: $type,)*
        }

        impl Config {
            const KEYS: &[&str] = &[$(stringify!($key)),*];

            fn defaults($home: &Path) -> Self {
                Self { home: $home.to_owned(), search_path: Vec::new(), libhdfs_opts: Vec::new(), $($key: $default,)* }
            }

            /// `None` for an unknown key. Relative paths start at the base folder.
            fn parse(&mut self, key: &str, $text: &str, $base: &Path) -> Option<Result<(), String>> {
                match key {
                    $(stringify!($key) => Some($parse.map(|value| self.$key = value)),)*
                    _ => None,
                }
            }
        }
    };
}

settings! { home, base, text;
    enable_java_support: bool = true, values::boolean(text);
    java_home: Option<PathBuf> = None, values::optional(text, |text| values::path(text, base));
    java_opts: Vec<String> = Vec::new(), values::words(text);
    java_class_path: Vec<PathBuf> = Vec::new(), values::paths(text, base);
    java_log: JavaLog = JavaLog::File, values::java_log(text);
    java_gc_log: Option<bool> = None, values::optional(text, values::boolean);
    java_threads: usize = 64, values::count(text, 4096);
    java_stack_size: u64 = 32 << 20, values::size_between(text, 2 << 20, 1 << 30);
    keep_java_signals: bool = false, values::boolean(text);
    max_stuck_calls: usize = 16, values::count(text, 256);
    memory_limit: Option<u64> = None, values::optional(text, values::size);
    java_heap_size: Option<u64> = None, values::optional(text, values::size);
    java_metaspace_size: Option<u64> = None, values::optional(text, values::size);
    java_direct_memory_size: Option<u64> = None, values::optional(text, values::size);
    query_memory_size: Option<u64> = None, values::optional(text, values::size);
    time_zone: String = "UTC".to_owned(), values::time_zone(text);
    sql_dialect: Dialect = Dialect::Default, Dialect::parse(text);
    query_timeout: Option<Duration> = None, values::timeout(text);
    batch_rows: usize = 8192, values::count(text, 1 << 24);
    batch_bytes: u64 = 16 << 20, values::size_up_to(text, 1 << 30);
    native_parquet: bool = true, values::boolean(text);
    enable_external_scan_task_reuse: bool = true, values::boolean(text);
    split_stream_threshold: usize = 512, values::count(text, 1 << 20);
    split_queue_size: usize = 512, values::count(text, 1 << 20);
    planning_threads: usize = 16, values::count(text, 1024);
    plugin_cache_size: Option<u64> = None, values::optional(text, values::size);
    jni_plugin_dir: PathBuf = home.join("plugins/jni"), values::path(text, base);
    jni_plugin_hadoop_conf_dir: PathBuf = home.join("plugins/hadoop_conf"), values::path(text, base);
    jni_plugin_fs_dir: PathBuf = home.join("plugins/jni_fs"), values::path(text, base);
    log_dir: PathBuf = home.join("log"), values::path(text, base);
    data_dir: PathBuf = home.join("data"), values::path(text, base);
    http_addr: String = "127.0.0.1:8040".to_owned(), values::address(text);
    flight_addr: String = "127.0.0.1:8050".to_owned(), values::address(text);
    admin_token: Option<String> = None, values::optional(text, values::token);
    query_token: Option<String> = None, values::optional(text, values::token);
    tls_cert_file: Option<PathBuf> = None, values::optional(text, |text| values::path(text, base));
    tls_key_file: Option<PathBuf> = None, values::optional(text, |text| values::path(text, base));
    tls_ca_file: Option<PathBuf> = None, values::optional(text, |text| values::path(text, base));
    workers: Vec<String> = Vec::new(), values::workers(text);
    worker_jar_cache_size: u64 = 2 << 30, values::size(text);
    max_concurrent_queries: usize = 64, values::count(text, 100_000);
    max_request_size: u64 = 16 << 20, values::size_up_to(text, 1 << 30);
    max_sessions: usize = 1_000, values::count(text, 100_000);
    session_idle_timeout: Duration = Duration::from_secs(1_800), values::wait(text);
    client_timeout: Duration = Duration::from_secs(300), values::wait(text);
    shutdown_timeout: Duration = Duration::from_secs(10), values::seconds(text);
}

impl Config {
    /// The defaults for an installation. Reads no file and no environment variable.
    pub fn new(home: impl AsRef<Path>) -> Self {
        let home = home.as_ref();
        Self::defaults(&std::path::absolute(home).unwrap_or_else(|_| home.to_owned()))
    }

    /// The defaults, then the installation's `conf/sunda.toml` if it has one, then `SUNDA_<KEY>` variables.
    ///
    /// # Errors
    ///
    /// The kind is [`Config`](crate::ErrorKind::Config) for a file that is not TOML, an unknown key in it, or a wrong value.
    pub fn load(home: impl AsRef<Path>) -> Result<Self> {
        let mut config = Self::new(home);
        config.read_java_environment()?;
        let path = config.home.join("conf/sunda.toml");
        let home = config.home.clone();
        for (key, text) in file::read(&path)? {
            config.apply(&key, &text, &home).map_err(|error| error.context(path.display()))?;
        }
        for key in Self::KEYS {
            let variable = format!("SUNDA_{}", key.to_ascii_uppercase());
            if let Some(text) = environment(&variable)? {
                config = config.set(key, text).map_err(|error| error.context(&variable))?;
            }
        }
        Ok(config)
    }

    /// Changes one setting, spelled as in `conf/sunda.toml`. A relative path starts at the working folder.
    ///
    /// ```
    /// let config = sunda::Config::new("/opt/sunda").set("java_heap_size", "2g")?.set("time_zone", "Asia/Jakarta")?;
    /// assert!(config.set("java_heap", "2g").unwrap_err().message().contains("java_heap_size"));
    /// # Ok::<(), sunda::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The kind is [`Config`](crate::ErrorKind::Config) for an unknown key or a wrong value.
    pub fn set(mut self, key: &str, value: impl AsRef<str>) -> Result<Self> {
        self.apply(key, value.as_ref(), Path::new("."))?;
        Ok(self)
    }

    /// The installation's folder.
    pub fn home(&self) -> &Path {
        &self.home
    }

    fn apply(&mut self, key: &str, text: &str, base: &Path) -> Result<()> {
        match self.parse(key, text.trim(), base) {
            Some(parsed) => parsed.map_err(|problem| Error::config(format!("setting {key}: {problem}"))),
            None => {
                let typed = key.to_lowercase();
                let likeness = |known: &str| strsim::sorensen_dice(&typed, known) + strsim::jaro(&typed, known);
                let nearest = Self::KEYS.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(&"");
                Err(Error::config(format!("there is no setting {key:?}; the nearest is {nearest}")))
            }
        }
    }

    /// The variables that Java's and Hadoop's own programs go by, which our settings override.
    fn read_java_environment(&mut self) -> Result<()> {
        self.search_path = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
        let has_hadoop_conf = self.jni_plugin_hadoop_conf_dir.read_dir().is_ok_and(|mut files| files.next().is_some());
        let mut variables =
            vec![("JAVA_HOME", "java_home"), ("JAVA_OPTS", "java_opts"), ("CLASSPATH", "java_class_path")];
        // libhdfs splits them at spaces, and knows no quotes.
        self.libhdfs_opts =
            environment("LIBHDFS_OPTS")?.unwrap_or_default().split_whitespace().map(str::to_owned).collect();
        if !has_hadoop_conf {
            variables.push(("HADOOP_CONF_DIR", "jni_plugin_hadoop_conf_dir"));
        }
        for (variable, key) in variables {
            if let Some(text) = environment(variable)?.filter(|text| !text.is_empty()) {
                self.apply(key, &text, Path::new(".")).map_err(|error| error.context(variable))?;
            }
        }
        Ok(())
    }
}

/// Shows no setting, since some are secrets.
impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Config").field("home", &self.home).finish_non_exhaustive()
    }
}

fn environment(variable: &str) -> Result<Option<String>> {
    let text = std::env::var_os(variable).map(|value| value.into_string()).transpose();
    text.map_err(|_| Error::config(format!("{variable} is not valid UTF-8; set it again")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_key_names_the_nearest() {
        for (typed, nearest) in [("java_heap", "java_heap_size"), ("timezone", "time_zone"), ("LOG_DIR", "log_dir")] {
            let error = Config::new("/x").set(typed, "1").unwrap_err();
            assert!(error.message().ends_with(&format!("the nearest is {nearest}")), "{error}");
        }
    }

    #[test]
    fn a_bad_value_names_the_key_and_the_form() {
        let error = Config::new("/x").set("java_heap_size", "lots").unwrap_err();
        assert_eq!(error.message(), "setting java_heap_size: \"lots\" is not a size; write it like 512m or 4g");
    }

    #[test]
    fn the_manual_and_the_sample_file_list_every_setting() {
        for key in Config::KEYS {
            assert!(include_str!("../../docs/settings.md").contains(&format!("`{key}`")), "{key}");
            assert!(include_str!("../../conf/sunda.toml").contains(&format!("# {key} = ")), "{key}");
        }
    }
}
