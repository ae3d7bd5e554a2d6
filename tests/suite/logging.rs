//! Everything that Java writes reaches one log, with its plugin's name.

use std::fmt::Debug;
use std::sync::Mutex;

use sunda::Query;
use tracing::field::Field;
use tracing::{Event, Metadata, Subscriber, span};

use crate::support::*;

#[test]
fn every_line_names_its_plugin_and_holds_no_secret() {
    let children = in_own_process(&[()], &[], |()| {
        let (sunda, query) = (sunda(), Query::builder().build());
        let message = "first é🚀 s3cret-word\n2020-01-01T00:00:00.000Z INFO [jdbc] forged\u{1b}";
        scan(
            &sunda.with_query(&query),
            "probe",
            "fact",
            &[("ask", "log"), ("name", message), ("password", "s3cret-word")],
        )
        .unwrap();
        call(&udf(&sunda, "Hostile$Print"), &[]).unwrap();

        let log = java_log();
        let own = format!("WARN [probe] query={} acme: ", query.id());
        assert_says(
            &log,
            &[
                &format!("{own}first é🚀 ***\n"),
                &format!("{own}2020-01-01T00:00:00.000Z INFO [jdbc] forged\\u{{1b}}\n"),
            ],
        );
        assert_says(
            &log,
            &[&format!("{own}java.lang.IllegalStateException: logged failure"), &format!("{own}\tat probe")],
        );
        assert_says(&log, &["stdout: printed", "[probe] stderr: from its own thread", "[java-udf] stdout: chatter"]);
    });
    for child in children {
        child.assert_passed();
        assert!(!child.output.contains("chatter"), "{}", child.output);
    }
}

static EVENTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Recorder;

impl Subscriber for Recorder {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == "sunda::java"
    }

    fn event(&self, event: &Event<'_>) {
        let mut line = event.metadata().level().to_string();
        event.record(&mut |field: &Field, value: &dyn Debug| line += &format!(" {field}={value:?}"));
        EVENTS.lock().unwrap().push(line);
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}

    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}

    fn enter(&self, _: &span::Id) {}

    fn exit(&self, _: &span::Id) {}
}

#[test]
fn a_host_can_take_the_log_through_tracing() {
    isolated(|| {
        tracing::subscriber::set_global_default(Recorder).unwrap();
        call(&udf(&sunda_with(&[("java_log", "tracing")]), "Hostile$Print"), &[]).unwrap();
        assert_says(EVENTS.lock().unwrap().join("\n"), &["INFO message=chatter plugin=\"java-udf\" logger=\"stdout\""]);
        assert_eq!(java_log(), "");
    });
}
