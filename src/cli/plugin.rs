//! `sunda plugin`.

use clap::Subcommand;

use super::print;
use crate::api::Sunda;
use crate::config::Config;
use crate::error::{Error, ErrorKind, Result, listing};
use crate::plugin::PluginState;

#[derive(Subcommand)]
pub(super) enum Command {
    /// List the deployed plugins, without starting Java
    List {
        /// Load each plugin, to show its factories or why it fails
        #[arg(long)]
        load: bool,
    },
}

pub(super) fn run(config: Config, command: &Command) -> Result<()> {
    let Command::List { load } = command;
    let sunda = Sunda::new(config)?;
    if *load {
        sunda.start_jvm()?;
        // A failure becomes the plugin's state.
        sunda.plugins().iter().for_each(|plugin| drop(sunda.load_plugin(&plugin.name)));
    }
    let plugins = sunda.plugins();
    if plugins.is_empty() {
        eprintln!("no plugin is deployed in {}", sunda.config().jni_plugin_dir.display());
        return Ok(());
    }
    let width = plugins.iter().map(|plugin| plugin.name.chars().count()).max().unwrap_or(0).max("NAME".len());
    let line = |name: &str, version: &str, state: &str, detail: &str| {
        format!("{}\n", format!("{name:width$}  {version:4}  {state:10}  {detail}").trim_end())
    };
    print(&line("NAME", "API", "STATE", if *load { "FACTORIES" } else { "" }))?;
    for plugin in &plugins {
        let factories = plugin.factories.iter().map(|factory| factory.name.as_str()).collect::<Vec<_>>().join(", ");
        let version = plugin.declared_api_version.as_deref().unwrap_or("-");
        print(&line(&plugin.name, version, &plugin.state.to_string(), plugin.error.as_ref().unwrap_or(&factories)))?;
    }
    let failed: Vec<_> = plugins.iter().filter(|it| it.state == PluginState::Failed).map(|it| &it.name).collect();
    if failed.is_empty() {
        Ok(())
    } else {
        Err(Error::new(ErrorKind::PluginFailed, format!("failed to load: {}", listing(failed))))
    }
}
