//! Series by plugin and factory. Their labels are names of folders, factories and caches, never anything from a query.

use super::families::Kind::{Counter, Gauge};
use super::families::{Families, Family};
use crate::plugin::{PluginState, PluginStatus};

const ADDRESS: &[&str] = &["factory", "plugin"];
const CACHE: &[&str] = &["cache", "plugin"];

pub(super) const FAMILIES: &[Family] = &[
    Family(
        "sunda_plugin_failed",
        Gauge,
        &["plugin"],
        "1 for a plugin that failed to load, and 0 for one that is ready.",
    ),
    Family("sunda_plugin_calls_total", Counter, ADDRESS, "Calls into Java."),
    Family("sunda_plugin_errors_total", Counter, ADDRESS, "Calls that failed."),
    Family("sunda_plugin_rows_total", Counter, ADDRESS, "Rows that Java read or produced."),
    Family("sunda_plugin_bytes_total", Counter, ADDRESS, "Bytes of Arrow data that crossed, both ways."),
    Family("sunda_plugin_call_seconds_total", Counter, ADDRESS, "Time spent in calls."),
    Family("sunda_plugin_cpu_seconds_total", Counter, ADDRESS, "CPU time of the threads that made the calls."),
    Family("sunda_plugin_heap_allocated_bytes_total", Counter, ADDRESS, "Java heap that calls allocated."),
    Family("sunda_plugin_native_bytes", Gauge, ADDRESS, "Native memory that is lent to running calls."),
    Family("sunda_plugin_open_handles", Gauge, ADDRESS, "Java objects that the host holds."),
    Family("sunda_plugin_stuck_calls", Gauge, ADDRESS, "Calls that would not end when cancelled, and still run."),
    // These come with the JVM's readings.
    Family("sunda_plugin_retired_loaders", Gauge, &["plugin"], "Class loaders that are closed and not yet collected."),
    Family("sunda_plugin_cache_hits_total", Counter, CACHE, "Lookups that a cache answered."),
    Family("sunda_plugin_cache_misses_total", Counter, CACHE, "Lookups that a cache could not answer."),
    Family("sunda_plugin_cache_evictions_total", Counter, CACHE, "Entries dropped for a budget or for their age."),
    Family("sunda_plugin_cache_entries", Gauge, CACHE, "Entries in a cache."),
    Family("sunda_plugin_cache_bytes", Gauge, CACHE, "Java heap that a cache's entries hold, estimated."),
];

pub(super) fn add(families: &mut Families, plugins: &[PluginStatus]) {
    for plugin in plugins {
        families.add("sunda_plugin_failed", &[&plugin.name], u8::from(plugin.state == PluginState::Failed).into());
        for factory in &plugin.factories {
            let usage = &factory.usage;
            for (name, value) in [
                ("sunda_plugin_calls_total", usage.calls as f64),
                ("sunda_plugin_errors_total", usage.errors as f64),
                ("sunda_plugin_rows_total", usage.rows as f64),
                ("sunda_plugin_bytes_total", usage.bytes as f64),
                ("sunda_plugin_call_seconds_total", usage.time.as_secs_f64()),
                ("sunda_plugin_cpu_seconds_total", usage.cpu_time.as_secs_f64()),
                ("sunda_plugin_heap_allocated_bytes_total", usage.heap_allocated_bytes as f64),
                ("sunda_plugin_native_bytes", usage.native_bytes as f64),
                ("sunda_plugin_open_handles", usage.open_handles as f64),
                ("sunda_plugin_stuck_calls", usage.stuck_calls as f64),
            ] {
                families.add(name, &[&factory.name, &plugin.name], value);
            }
        }
    }
}
