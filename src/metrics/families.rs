//! Builds the metric families of one scrape from tables of their names.

use std::collections::{BTreeMap, HashMap};

use prometheus::core::Desc;
use prometheus::proto::{Counter, Gauge, LabelPair, Metric, MetricFamily, MetricType, Summary};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Gauge,
    Counter,
    Summary,
}

/// A name, a kind, the names of the labels, and the help text.
pub(super) struct Family(
    pub(super) &'static str,
    pub(super) Kind,
    pub(super) &'static [&'static str],
    pub(super) &'static str,
);

impl Family {
    pub(super) fn describe(&self) -> Option<Desc> {
        let Self(name, _, labels, help) = self;
        Desc::new((*name).into(), (*help).into(), labels.iter().map(|label| (*label).into()).collect(), HashMap::new())
            .ok()
    }
}

pub(super) struct Families(BTreeMap<&'static str, (&'static Family, Vec<Metric>)>);

impl Families {
    pub(super) fn new(tables: &[&'static [Family]]) -> Self {
        Self(tables.iter().copied().flatten().map(|family| (family.0, (family, Vec::new()))).collect())
    }

    /// A name that is in no table is passed over.
    pub(super) fn add(&mut self, name: &str, labels: &[impl AsRef<str>], value: f64) {
        self.add_counted(name, labels, value, 0);
    }

    /// Only a summary has a count; its value is the sum.
    pub(super) fn add_counted(&mut self, name: &str, labels: &[impl AsRef<str>], value: f64, count: u64) {
        let Some((Family(_, kind, label_names, _), metrics)) = self.0.get_mut(name) else { return };
        let pair = |(name, value): (&&str, &str)| {
            let mut pair = LabelPair::default();
            pair.set_name((*name).to_owned());
            pair.set_value(value.to_owned());
            pair
        };
        let mut metric =
            Metric::from_label(label_names.iter().zip(labels.iter().map(AsRef::as_ref)).map(pair).collect());
        match kind {
            Kind::Gauge => {
                let mut gauge = Gauge::default();
                gauge.set_value(value);
                metric.set_gauge(gauge);
            }
            Kind::Counter => {
                let mut counter = Counter::default();
                counter.set_value(value);
                metric.set_counter(counter);
            }
            Kind::Summary => {
                let mut summary = Summary::default();
                summary.set_sample_sum(value);
                summary.set_sample_count(count);
                metric.set_summary(summary);
            }
        }
        metrics.push(metric);
    }

    /// The families that got a value.
    pub(super) fn finish(self) -> Vec<MetricFamily> {
        let build = |(Family(name, kind, _, help), metrics): (&Family, Vec<Metric>)| {
            let mut family = MetricFamily::default();
            family.set_name((*name).to_owned());
            family.set_help((*help).to_owned());
            family.set_field_type(match kind {
                Kind::Gauge => MetricType::GAUGE,
                Kind::Counter => MetricType::COUNTER,
                Kind::Summary => MetricType::SUMMARY,
            });
            family.set_metric(metrics);
            family
        };
        self.0.into_values().filter(|(_, metrics)| !metrics.is_empty()).map(build).collect()
    }
}
