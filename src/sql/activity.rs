//! The queries of a session that are running, for `SHOW QUERIES` and `KILL QUERY`.

use std::collections::BTreeMap;

use parking_lot::Mutex;

use crate::query::{Query, WeakQuery};

const MAX_SHOWN_CHARS: usize = 1_000;

/// A query is listed until its last holder lets go of it.
#[derive(Default)]
pub(super) struct Activity(Mutex<BTreeMap<u64, Entry<WeakQuery>>>);

pub(super) struct Entry<Q> {
    pub(super) query: Q,
    pub(super) text: String,
    /// A remote client has its query planned under one id, and then run under another.
    pub(super) executing: bool,
}

impl Activity {
    pub(super) fn track(&self, query: &Query, text: &str) {
        let mut running = self.0.lock();
        running.retain(|_, entry| entry.query.upgrade().is_some());
        running.insert(query.id(), Entry { query: query.downgrade(), text: shown_text(text), executing: false });
    }

    pub(super) fn mark_executing(&self, query: &Query) {
        self.0.lock().entry(query.id()).and_modify(|entry| entry.executing = true);
    }

    /// Oldest first.
    pub(super) fn running(&self) -> Vec<Entry<Query>> {
        let upgrade = |it: &Entry<WeakQuery>| {
            Some(Entry { query: it.query.upgrade()?, text: it.text.clone(), executing: it.executing })
        };
        self.0.lock().values().filter_map(upgrade).collect()
    }
}

impl Entry<Query> {
    pub(super) fn state(&self) -> &'static str {
        match (self.query.check(), self.executing) {
            (Err(_), _) => "ending",
            (Ok(()), true) => "running",
            (Ok(()), false) => "planning",
        }
    }
}

/// A statement as listings and logs may show it: shortened, and without the clauses that can hold secrets.
pub(crate) fn shown_text(text: &str) -> String {
    let start: String = text.trim().chars().take(MAX_SHOWN_CHARS).collect();
    let upper = start.to_ascii_uppercase();
    let is_query = ["SELECT", "WITH"].iter().any(|word| upper.starts_with(word));
    let clauses =
        ["PROPERTIES", "OPTIONS", "LOCATION", "USING", "PASSWORD", "://"].iter().filter_map(|word| upper.find(word));
    let shown = &start[..clauses.chain(start.find(['\'', '"'])).min().filter(|_| !is_query).unwrap_or(start.len())];
    let cut = if shown.len() < text.trim().len() { "..." } else { "" };
    format!("{}{cut}", crate::secrets::redact(shown))
}
