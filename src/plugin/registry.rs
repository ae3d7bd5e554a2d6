//! The plugins of one [`Sunda`](crate::Sunda), each loaded at its first use, and again when it is reloaded.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use parking_lot::Mutex;

use super::handle::Handle;
use super::route::Route;
use super::until_reload::Forget;
use super::{Call, FactoryKind, FactoryStatus, PluginState, PluginStatus, folder};
use crate::config::Config;
use crate::error::{Error, ErrorKind, Result, listing};
use crate::jvm::{self, Encoder, Invocation, Jvm, Operation, RunningCall};
use crate::query::Query;
use crate::secrets::Secrets;
use crate::usage::Meter;

/// The SPI's `major.minor`, as `sunda.api.version` in `pom.xml`.
pub(crate) const API_VERSION: (usize, usize) = (1, 0);

const LOADING_PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Registry {
    config: Config,
    jvm: OnceLock<&'static Jvm>,
    /// Only names that had a folder get a slot, so queries cannot grow this.
    slots: Mutex<BTreeMap<String, Arc<Slot>>>,
}

#[derive(Default)]
struct Slot {
    /// Held while loading. Status readers go by `outcome` alone, and never wait for a load.
    loading: Mutex<()>,
    outcome: Mutex<Option<Outcome>>,
}

#[derive(Clone)]
struct Outcome {
    declaration: folder::Declaration,
    plugin: Result<Arc<Plugin>>,
}

pub(crate) struct Plugin {
    route: Arc<Route>,
    handle: Arc<Handle>,
    factories: Vec<(String, FactoryKind, Arc<Meter>)>,
    /// `None` once it has been replaced.
    dependants: Mutex<Option<Vec<Weak<dyn Forget>>>>,
}

/// A `(plugin, factory)` address that exists. It keeps its plugin loaded.
#[derive(Clone)]
pub(crate) struct Factory {
    plugin: Arc<Plugin>,
    route: Arc<Route>,
}

impl Registry {
    pub(super) fn new(config: Config) -> Self {
        Self { config, jvm: OnceLock::new(), slots: Mutex::default() }
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    /// Starts the JVM if need be.
    pub(crate) fn jvm(&self) -> Result<&'static Jvm> {
        match self.jvm.get() {
            Some(jvm) => Ok(jvm),
            None => Jvm::get_or_start(&self.config).map(|jvm| *self.jvm.get_or_init(|| jvm)),
        }
    }

    pub(crate) fn factory(&self, plugin: &str, name: &str, kind: FactoryKind) -> Result<Factory> {
        self.plugin(plugin)?.factory(name, kind)
    }

    pub(crate) fn plugin(&self, name: &str) -> Result<Arc<Plugin>> {
        jvm::require_java_support(&self.config)?;
        jvm::process::require_unforked()?;
        if let Some(outcome) = self.slots.lock().get(name).and_then(|slot| slot.outcome.lock().clone()) {
            return outcome.plugin;
        }
        let (slot, folder) = self.slot(name)?;
        let _loading = slot.loading.lock();
        let known = slot.outcome.lock().clone();
        let outcome = known.map_or_else(|| self.attempt(name, &folder, None), Ok)?;
        slot.outcome.lock().insert(outcome).plugin.clone()
    }

    /// Loads the folder as it is now, and only then replaces what was loaded before. That lives on in its users.
    pub(crate) fn reload(&self, name: &str) -> Result<()> {
        jvm::require_java_support(&self.config)?;
        let (slot, folder) = self.slot(name)?;
        let loading = slot.loading.lock();
        let old = slot.outcome.lock().as_ref().and_then(|outcome| outcome.plugin.clone().ok());
        let outcome = self.attempt(name, &folder, old.as_deref())?;
        let result = outcome.plugin.clone().map(drop);
        if old.is_some() {
            result.clone().map_err(|error| error.followed_by("what was loaded before stays in use"))?;
        }
        *slot.outcome.lock() = Some(outcome);
        drop(loading);
        let dependants = old.and_then(|old| old.dependants.lock().take()).unwrap_or_default();
        dependants.iter().filter_map(Weak::upgrade).for_each(|dependant| dependant.forget());
        result
    }

    fn slot(&self, name: &str) -> Result<(Arc<Slot>, PathBuf)> {
        let folder = folder::find(&self.config.jni_plugin_dir, name)?;
        self.jvm()?;
        Ok((Arc::clone(self.slots.lock().entry(name.to_owned()).or_default()), folder))
    }

    /// Fails only with what says nothing about the plugin, such as memory that something else holds.
    fn attempt(&self, name: &str, folder: &Path, old: Option<&Plugin>) -> Result<Outcome> {
        let declaration = folder::declaration(folder);
        let same_release = jvm::manifest::require_this_release("it", declaration.shipped_with.as_deref());
        let plugin = match same_release.and_then(|()| self.load(self.jvm()?, name, folder, old)) {
            Err(error) if error.kind() == ErrorKind::ResourceExhausted => return Err(error),
            loaded => loaded.map_err(|error| {
                let error = error.with_kind(ErrorKind::PluginFailed).at(name, "");
                let error = error.context(format_args!("plugin {name} failed to load"));
                jvm::warn(name, &format!("{error:?}"));
                error
            }),
        };
        Ok(Outcome { declaration, plugin })
    }

    fn load(&self, jvm: &'static Jvm, name: &str, folder: &Path, old: Option<&Plugin>) -> Result<Arc<Plugin>> {
        let mut request = Encoder::default();
        request.text(name).text(&self.config.home().to_string_lossy()).text(&folder.to_string_lossy());
        request.text(&self.config.time_zone).count(self.config.planning_threads);
        request.optional_number(self.config.plugin_cache_size).count(API_VERSION.0).count(API_VERSION.1);
        let file_systems = jvm::file_system_jars(&self.config);
        request.text(&self.config.jni_plugin_hadoop_conf_dir.to_string_lossy()).count(file_systems.len());
        for jar in file_systems {
            request.text(&jar.to_string_lossy());
        }
        let route = Arc::new(Route::new(name, self.config.max_stuck_calls));
        let call = RunningCall::new(Arc::clone(&route) as _, None);
        call.end_after(
            LOADING_PATIENCE,
            Error::new(ErrorKind::TimedOut, format!("it did not start in {LOADING_PATIENCE:?}")),
        );
        let outcome = jvm.invoke(Invocation::new(Operation::LoadPlugin, 0).request(request).watched(&call));
        let handle = outcome.created.map(|id| Handle::new(jvm, id, Arc::clone(&route), None, Secrets::default()));
        let mut reply = call.ended_by().map_or(outcome.reply, Err)?;
        // Counters go on from where they were.
        let meter = |factory: &str| {
            let earlier = old.and_then(|old| old.factories.iter().find(|(name, ..)| name == factory));
            earlier.map(|(.., meter)| Arc::clone(meter)).unwrap_or_default()
        };
        let mut factories = Vec::new();
        for kind in FactoryKind::ALL {
            factories
                .extend(reply.list(jvm::Decoder::text)?.into_iter().map(|name| (name.clone(), kind, meter(&name))));
        }
        let handle = handle.ok_or_else(jvm::Decoder::malformed)?;
        Ok(Arc::new(Plugin { route, handle, factories, dependants: Mutex::new(Some(Vec::new())) }))
    }

    /// The version of the plugin that is loaded, or that would be. Starts no JVM.
    #[cfg(feature = "server")]
    pub(crate) fn release_of(&self, name: &str) -> Result<String> {
        let loaded = self.slots.lock().get(name).and_then(|slot| slot.outcome.lock().clone());
        let declaration = match loaded {
            Some(outcome) => outcome.plugin.map(|_| outcome.declaration)?,
            None => folder::declaration(&folder::find(&self.config.jni_plugin_dir, name)?),
        };
        Ok(declaration.release.unwrap_or_else(|| "(none)".to_owned()))
    }

    /// The plugins that have a folder now, in order.
    pub(crate) fn deployed(&self) -> Vec<String> {
        folder::deployed(&self.config.jni_plugin_dir)
    }

    /// Every plugin that has been used, in order. Touches neither the disk nor the JVM.
    pub(crate) fn used(&self) -> Vec<PluginStatus> {
        let slots = self.slots.lock();
        slots.iter().filter_map(|(name, slot)| Some(slot.outcome.lock().as_ref()?.status(name))).collect()
    }

    /// Every plugin that is deployed or has been used, in order. Starts no JVM.
    pub(crate) fn statuses(&self) -> Vec<PluginStatus> {
        let mut statuses = self.used();
        let used: BTreeSet<String> = statuses.iter().map(|status| status.name.clone()).collect();
        statuses.extend(self.deployed().into_iter().filter(|name| !used.contains(name)).map(|name| PluginStatus {
            declared_api_version: folder::declaration(&self.config.jni_plugin_dir.join(&name)).api_version,
            name,
            state: PluginState::NotLoaded,
            error: None,
            factories: Vec::new(),
        }));
        statuses.sort_by(|a, b| a.name.cmp(&b.name));
        statuses
    }
}

impl Outcome {
    fn status(&self, name: &str) -> PluginStatus {
        let factories = self.plugin.iter().flat_map(|plugin| &plugin.factories);
        PluginStatus {
            name: name.to_owned(),
            state: if self.plugin.is_ok() { PluginState::Ready } else { PluginState::Failed },
            declared_api_version: self.declaration.api_version.clone(),
            error: self.plugin.as_ref().err().map(Error::to_string),
            factories: factories
                .map(|(name, kind, meter)| FactoryStatus { name: name.clone(), kind: *kind, usage: meter.read() })
                .collect(),
        }
    }
}

impl Plugin {
    pub(crate) fn name(&self) -> &str {
        &self.route.plugin
    }

    /// False when it has been replaced already.
    pub(super) fn forget_at_reload(&self, dependant: Weak<dyn Forget>) -> bool {
        let mut dependants = self.dependants.lock();
        let Some(dependants) = dependants.as_mut() else { return false };
        dependants.retain(|other| other.strong_count() > 0);
        dependants.push(dependant);
        true
    }

    pub(crate) fn factory(self: &Arc<Self>, name: &str, kind: FactoryKind) -> Result<Factory> {
        match self.factories.iter().find(|factory| factory.0 == name && factory.1 == kind) {
            Some((_, _, meter)) => Ok(Factory {
                plugin: Arc::clone(self),
                route: Arc::new(self.route.to_factory(name, Arc::clone(meter))),
            }),
            None => {
                let known = listing(self.factories.iter().map(|(name, kind, _)| format!("{name} (a {kind} factory)")));
                let message = format!("plugin {} has no {kind} factory {name:?}; it has: {known}", self.name());
                Err(Error::new(ErrorKind::NotFound, message).at(self.name(), ""))
            }
        }
    }

    /// The factory of the usual name, or else the plugin's only one of that kind.
    pub(crate) fn usual_factory(self: &Arc<Self>, usual: &str, kind: FactoryKind) -> Result<Factory> {
        let of_kind: Vec<&str> = self.factories.iter().filter(|it| it.1 == kind).map(|it| it.0.as_str()).collect();
        self.factory(if let [only] = of_kind[..] { only } else { usual }, kind)
    }
}

impl Factory {
    pub(crate) fn name(&self) -> &str {
        &self.route.factory
    }

    pub(crate) fn plugin(&self) -> &Arc<Plugin> {
        &self.plugin
    }

    /// For a user's function: errors name it, its use is counted apart as well, and its calls may be stopped.
    pub(crate) fn for_function(&self, name: &str, meter: Arc<Meter>) -> Self {
        Self { plugin: Arc::clone(&self.plugin), route: Arc::new(self.route.to_function(name, meter)) }
    }

    /// A call that makes something from properties. Their secrets are masked for as long as that lives.
    pub(crate) fn call<'a>(
        &'a self,
        operation: Operation,
        properties: &[(String, String)],
        more: &Encoder,
        query: Option<&'a Query>,
    ) -> Call<'a> {
        let mut request = Encoder::default();
        request.text(&self.route.factory).properties(properties).append(more);
        Call::new(&self.plugin.handle, &self.route, operation, query).request(request).holding(Secrets::of(properties))
    }
}
