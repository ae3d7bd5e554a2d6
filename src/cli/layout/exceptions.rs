//! A plugin's `layout.toml`: the findings that its author accepts, each with a reason.

use std::path::Path;

use serde::Deserialize;

const FILE: &str = "layout.toml";
const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Finding {
    Duplicate,
    Missing,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Exceptions {
    #[serde(default)]
    allow: Vec<Exception>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Exception {
    finding: Finding,
    /// A class's name, or the start of several and then `*`.
    classes: String,
    reason: String,
    #[serde(skip)]
    used: bool,
}

impl Exceptions {
    pub(super) fn read(plugin: &Path) -> Result<Self, String> {
        let path = plugin.join(FILE);
        let Ok(facts) = path.metadata() else { return Ok(Self::default()) };
        if !facts.is_file() || facts.len() > MAX_BYTES {
            return Err(format!("{FILE} must be a file of at most 1 MiB"));
        }
        let bytes = std::fs::read(&path).map_err(|error| error.to_string());
        let text = bytes.and_then(|bytes| crate::files::decode_text(&bytes));
        let parsed = text.and_then(|text| toml::from_str::<Self>(&text).map_err(|error| error.message().to_owned()));
        let exceptions = parsed.map_err(|problem| format!("{FILE}: {problem}"))?;
        match exceptions.allow.iter().find(|exception| exception.reason.trim().is_empty()) {
            Some(bare) => Err(format!("{FILE}: the exception for {} has no reason; write one", bare.classes)),
            None => Ok(exceptions),
        }
    }

    /// Takes a name with dots.
    pub(super) fn excuse(&mut self, finding: Finding, class: &str) -> bool {
        let covers =
            |classes: &str| classes.strip_suffix('*').map_or(classes == class, |start| class.starts_with(start));
        let found = self.allow.iter_mut().find(|it| it.finding == finding && covers(&it.classes));
        found.map(|exception| exception.used = true).is_some()
    }

    pub(super) fn unused(&self) -> impl Iterator<Item = String> {
        let unused = self.allow.iter().filter(|exception| !exception.used);
        unused.map(|exception| format!("{FILE}: nothing needs the exception for {}; remove it", exception.classes))
    }
}
