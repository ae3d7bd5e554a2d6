//! The options that a JVM is created with.

use std::path::PathBuf;

use crate::config::{Config, MemoryPlan, parse_size};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{jars_in, sorted_entries};

/// Variables that the JVM reads by itself, whatever we pass.
const OPTION_VARIABLES: [&str; 2] = ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"];
/// The launcher takes these with their value as a second word; JNI takes only `name=value`.
const TWO_WORD_OPTIONS: [&str; 7] = [
    "--add-opens",
    "--add-exports",
    "--add-modules",
    "--add-reads",
    "--enable-native-access",
    "--module-path",
    "--patch-module",
];

/// The settings that a process has once, as text by key.
pub(crate) struct ProcessSettings {
    ours: Vec<(&'static str, String)>,
    /// These mean nothing to a JVM that was adopted.
    of_creation: Vec<(&'static str, String)>,
}

impl ProcessSettings {
    pub(crate) fn of(config: &Config) -> Self {
        let memory = MemoryPlan::of(config);
        let java_home = super::locate::find(config).ok().and_then(|java| java.folder.canonicalize().ok());
        Self {
            ours: vec![("log_dir", format!("{:?}", config.log_dir)), ("java_log", format!("{:?}", config.java_log))],
            of_creation: vec![
                ("java_home", format!("{java_home:?}")),
                ("java_opts", format!("{:?}", config.java_opts)),
                ("java_class_path", format!("{:?}", config.java_class_path)),
                ("java_heap_size", memory.heap.to_string()),
                ("java_metaspace_size", memory.metaspace.to_string()),
                ("java_direct_memory_size", memory.direct.to_string()),
            ],
        }
    }

    pub(crate) fn require_same(&self, wanted: &Self, adopted: bool) -> Result<()> {
        let of_creation = self.of_creation.iter().zip(&wanted.of_creation).filter(|_| !adopted);
        match of_creation.chain(self.ours.iter().zip(&wanted.ours)).find(|(running, wanted)| running != wanted) {
            None => Ok(()),
            Some(((key, _), _)) => Err(Error::new(
                ErrorKind::Config,
                format!("setting {key} differs from that of the running JVM; a process has one JVM, so set it alike"),
            )),
        }
    }
}

/// Whether an option that we did not choose could keep the JVM from starting.
pub(super) fn may_fail(config: &Config) -> bool {
    const SMALLEST_HEAP: u64 = 32 << 20;
    let is_harmless = |option: &String| match (option.strip_prefix("-D"), option.strip_prefix("-Xmx")) {
        // The JDK's own properties may name classes or files that it needs at the start.
        (Some(name), _) => !["java.", "jdk.", "sun.", "com.sun.", "file."].iter().any(|own| name.starts_with(own)),
        (_, Some(size)) => {
            let is_in_javas_form =
                size.strip_suffix(['m', 'M', 'g', 'G']).is_some_and(|it| it.bytes().all(|it| it.is_ascii_digit()));
            let sound = SMALLEST_HEAP..=MemoryPlan::of(config).limit;
            is_in_javas_form && parse_size(size).is_some_and(|bytes| sound.contains(&bytes))
        }
        _ => option == "-Xrs",
    };
    !config.java_opts.iter().chain(&config.libhdfs_opts).chain(&ambient_options()).all(is_harmless)
}

fn ambient_options() -> Vec<String> {
    let texts = OPTION_VARIABLES.iter().filter_map(|variable| std::env::var(variable).ok());
    texts.flat_map(|text| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>()).collect()
}

/// Our defaults, then the user's options, which win, then what must hold.
pub(super) fn build(config: &Config) -> Result<Vec<String>> {
    let users = [normalise("LIBHDFS_OPTS", &config.libhdfs_opts)?, normalise("java_opts", &config.java_opts)?].concat();
    let given = [users.clone(), ambient_options()].concat();
    refuse_fatal(&given)?;
    let is_given = |prefixes: &[&str]| given.iter().any(|option| prefixes.iter().any(|p| option.starts_with(p)));
    let memory = MemoryPlan::of(config);
    let zone_prefix = if config.time_zone.starts_with(['+', '-']) { "GMT" } else { "" };

    let mut options = Vec::new();
    if !is_given(&["-Xmx", "-XX:MaxHeapSize", "-XX:MaxRAM"]) {
        options.push(format!("-Xmx{}", memory.heap));
    }
    let defaults = [
        ("-XX:MaxMetaspaceSize", memory.metaspace.to_string()),
        ("-XX:MaxDirectMemorySize", memory.direct.to_string()),
        ("-XX:ErrorFile", format!("{}/hs_err_%p.log", config.log_dir.to_string_lossy().replace('%', "%%"))),
        ("-Djava.class.path", class_path(config)),
        ("-Duser.timezone", format!("{zone_prefix}{}", config.time_zone)),
        ("-Dfile.encoding", "UTF-8".to_owned()),
        ("-Dsun.java.command", "sunda".to_owned()),
        ("-Dsun.misc.unsafe.memory.access", "allow".to_owned()),
        // The host's thread-locals are taken out of every thread's stack, and would overflow the reaper's small one.
        ("-Djdk.lang.processReaperUseDefaultStackSize", "true".to_owned()),
    ];
    let scratch = super::scratch::folder().map(|folder| ("-Djava.io.tmpdir", folder.to_string_lossy().into_owned()));
    let missing = defaults.into_iter().chain(scratch).filter(|(name, _)| !is_given(&[name]));
    options.extend(missing.map(|(name, value)| format!("{name}={value}")));
    // Replacing the natives behind System.exit is reported as a warning.
    options.push("-Xlog:jni+resolve=off".to_owned());
    // G1's defaults. Under the serial and parallel collectors a long counted loop could otherwise not be stopped.
    options.extend(["-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000"].map(str::to_owned));
    options.extend(users);
    options.push("-Xrs".to_owned());
    Ok(options)
}

pub(super) fn gc_log(config: &Config) -> Option<String> {
    let file = config.log_dir.join("gc.log").to_string_lossy().into_owned();
    // The option has no way to spell a quote, and an unwritable file would fail the start.
    let wanted = config.java_gc_log == Some(true) && !file.contains('"') && config.log_dir.is_dir();
    wanted.then(|| format!("-Xlog:gc*:file=\"{file}\":time,uptime,tags:filecount=5,filesize=20m"))
}

fn normalise(source: &str, words: &[String]) -> Result<Vec<String>> {
    let mut options = Vec::new();
    let mut words = words.iter().enumerate();
    while let Some((position, word)) = words.next() {
        if TWO_WORD_OPTIONS.contains(&word.as_str()) {
            options.push(format!("{word}={}", words.next().map_or("", |(_, value)| value)));
        } else if ["-cp", "-classpath", "--class-path"].contains(&word.as_str()) {
            return Err(Error::config(format!("{source} has {word}; set java_class_path instead")));
        } else if !word.starts_with('-') {
            // The word itself may be the tail of a password.
            let position = position + 1;
            return Err(Error::config(format!(
                "word {position} of {source} is not an option; quote options with spaces"
            )));
        } else if !["-server", "-client"].contains(&word.as_str()) {
            options.push(word.clone());
        }
    }
    Ok(options)
}

fn refuse_fatal(options: &[String]) -> Result<()> {
    let fatal = ["-XX:+ExitOnOutOfMemoryError", "-XX:+CrashOnOutOfMemoryError"];
    let Some(option) = options.iter().find(|option| fatal.contains(&option.as_str())) else { return Ok(()) };
    Err(Error::config(format!(
        "{option} would end the host when the Java heap fills; remove it from java_opts, JAVA_OPTS, LIBHDFS_OPTS, {}",
        OPTION_VARIABLES.join(" and ")
    )))
}

/// Hadoop's configuration, the entries of `java_class_path`, then the file system jars.
fn class_path(config: &Config) -> String {
    if config.java_class_path.is_empty() {
        // An empty class path would mean the working folder.
        return "/dev/null".to_owned();
    }
    let mut entries = vec![config.jni_plugin_hadoop_conf_dir.clone()];
    for entry in &config.java_class_path {
        match entry.parent() {
            // Only the java launcher expands wildcards.
            Some(folder) if entry.ends_with("*") => entries.extend(jars_in(folder)),
            _ => entries.push(entry.clone()),
        }
    }
    entries.extend(file_system_jars(config));
    entries.iter().map(|entry| entry.to_string_lossy()).collect::<Vec<_>>().join(":")
}

/// Those in the subfolders of `jni_plugin_fs_dir`.
pub(crate) fn file_system_jars(config: &Config) -> Vec<PathBuf> {
    sorted_entries(&config.jni_plugin_fs_dir).iter().flat_map(|folder| jars_in(folder)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(java_opts: &str) -> Result<Vec<String>> {
        build(&Config::new("/x").set("java_opts", java_opts)?)
    }

    #[test]
    fn options_written_for_the_launcher_are_translated() {
        let options = options("-server --add-opens java.base/java.nio=ALL-UNNAMED -Xmx64m").unwrap();
        assert!(
            options.ends_with(&["--add-opens=java.base/java.nio=ALL-UNNAMED", "-Xmx64m", "-Xrs"].map(String::from))
        );
        assert_eq!(options.iter().filter(|option| option.starts_with("-Xmx") || *option == "-server").count(), 1);
    }

    #[test]
    fn only_options_that_could_fail_are_tried_first() {
        let are_tried = |java_opts| may_fail(&Config::new("/x").set("java_opts", java_opts).unwrap());
        assert!(!are_tried("-Xmx256m -Dlog4j.debug=true -Xrs"));
        for options in
            ["-Xmx1m", "-Xmx0.5g", "-Xmx256mb", "-Xmx900000g", "-Da=b -Xms1g", "-Djava.system.class.loader=X"]
        {
            assert!(are_tried(options), "{options}");
        }
    }

    #[test]
    fn options_that_cannot_work_are_refused_with_a_remedy() {
        assert!(options("-cp a.jar").unwrap_err().message().contains("java_class_path"));
        assert!(options("-Dpassword=a b").unwrap_err().message().starts_with("word 2 of java_opts"));
        assert!(options("-XX:+ExitOnOutOfMemoryError").unwrap_err().message().contains("remove it"));
    }
}
