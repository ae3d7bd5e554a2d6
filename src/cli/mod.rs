//! The `sunda` program. Standard output carries only results.

mod doctor;
mod engine;
mod install;
mod layout;
mod output;
mod plugin;
mod remote;
mod serve;
mod shell;
mod sql;
mod text_formats;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};

use crate::config::Config;
use crate::error::{Error, ErrorKind, Result};

const CLOSING_TIMEOUT: Duration = Duration::from_secs(3);
/// Planning recurses on a statement's tree. Only the pages that are touched take memory.
const STACK_BYTES: usize = 128 << 20;

/// Runs Java functions and JDBC sources in a Rust SQL engine.
#[derive(Parser)]
#[command(name = "sunda", version)]
struct Arguments {
    /// Change a setting; this wins over conf/sunda.toml and the environment
    #[arg(long = "set", value_name = "KEY=VALUE", global = true)]
    settings: Vec<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run SQL statements, or open a shell
    Sql(sql::Arguments),
    /// Run the backend: metrics and status over HTTP, and Flight SQL
    Serve,
    /// Say what is missing or misconfigured, and how to mend it
    Doctor,
    /// List, install, check and reload plugins
    #[command(subcommand)]
    Plugin(plugin::Command),
}

/// The whole program. Not part of the library's API.
pub fn main() -> ExitCode {
    crate::jvm::process::prepare_program();
    let matches = <Arguments as clap::CommandFactory>::command().get_matches();
    let arguments =
        <Arguments as clap::FromArgMatches>::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let work = move || {
        let config = load_config(&settings_in_order())?;
        match arguments.command {
            Command::Sql(sql) => sql::run(config, sql, matches.subcommand_matches("sql")),
            Command::Serve => serve::run(config),
            Command::Doctor => doctor::run(config),
            Command::Plugin(command) => plugin::run(config, &command),
        }
    };
    // Off the main thread, whose Java calls would each need a hop.
    let thread = std::thread::Builder::new().name("sunda".into()).stack_size(STACK_BYTES).spawn(work);
    let result = thread
        .map_err(io_error)
        .and_then(|thread| thread.join().unwrap_or_else(|_| Err(Error::internal("it panicked"))));
    crate::plugin::wait_for_closing(CLOSING_TIMEOUT);
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report(&error);
            ExitCode::FAILURE
        }
    }
}

/// Every `--set`. clap keeps only the last group of a global option that is given both before and after the command.
fn settings_in_order() -> Vec<String> {
    let mut words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let mut settings = Vec::new();
    while let Some(word) = words.next() {
        match word.as_str() {
            "--set" => settings.extend(words.next()),
            "-c" | "--command" | "-f" | "--file" => drop(words.next()),
            _ => settings.extend(word.strip_prefix("--set=").map(str::to_owned)),
        }
    }
    settings
}

fn load_config(settings: &[String]) -> Result<Config> {
    settings.iter().try_fold(Config::load(home()?)?, |config, setting| match setting.split_once('=') {
        Some((key, value)) => config.set(key.trim(), value),
        None => Err(Error::new(ErrorKind::Config, "--set takes KEY=VALUE, such as --set java_heap_size=2g")),
    })
}

/// `SUNDA_HOME`, or the installation that holds this program, or else the user's own.
fn home() -> Result<PathBuf> {
    if let Some(home) = std::env::var_os("SUNDA_HOME").filter(|home| !home.is_empty()) {
        let home = PathBuf::from(home);
        let missing =
            || Error::new(ErrorKind::Config, format!("SUNDA_HOME is {}, which is not a folder", home.display()));
        return if home.is_dir() { Ok(home) } else { Err(missing()) };
    }
    let program = std::env::current_exe().map_err(io_error)?;
    let above = program.ancestors().nth(2).unwrap_or(&program);
    // In a checkout the program is in target/debug, and the installation in target/home.
    let installation = [above.join("home"), above.to_owned()].into_iter().find(|home| home.join("lib/jni").is_dir());
    Ok(installation.or_else(|| users_folder("XDG_DATA_HOME", ".local/share")).unwrap_or_else(|| above.to_owned()))
}

/// Sunda's folder in the one that a variable names, or else in its default under the user's home.
fn users_folder(variable: &str, default: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from);
    Some(named.or_else(|| Some(std::env::home_dir()?.join(default)))?.join("sunda"))
}

fn report(error: &Error) {
    let _ = writeln!(io::stderr(), "error: {error}");
    // Where in the user's code it happened is the first thing that its author needs.
    if let Some(stack) = error.java_stack().filter(|_| error.kind() == ErrorKind::JavaException) {
        let frames = stack.lines().filter(|line| line.starts_with("\tat ")).take_while(|line| !line.contains("sunda."));
        frames.take(8).for_each(|frame| drop(writeln!(io::stderr(), "{frame}")));
    }
}

fn io_error(error: io::Error) -> Error {
    Error::new(ErrorKind::External, error.to_string())
}

/// Writes to standard output. A reader that has left, such as `head`, is no failure.
fn print(text: &str) -> Result<()> {
    io::stdout().write_all(text.as_bytes()).or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(io_error(error)),
    })
}
