//! Streams of batches: their bounds, their ownership, and what a bad scanner can do.

use sunda::ErrorKind;
use sunda::arrow::array::{AsArray, RecordBatch};
use sunda::arrow::datatypes::Decimal128Type;

use crate::support::*;

fn sizes(batches: &[RecordBatch]) -> Vec<usize> {
    batches.iter().map(RecordBatch::num_rows).collect()
}

#[test]
fn batches_outlive_their_scanner_and_plugin() {
    let batches = scan(&sunda_with(&[("batch_rows", "2")]), "probe", "rows", &[("last", "6")]).unwrap();
    fact(&sunda(), "probe", "heap", "");
    assert_eq!(sizes(&batches), [2, 2, 2]);
    assert_eq!(rows(&batches), (1..=6).map(|id| format!("{id}|x|{id}.00")).collect::<Vec<_>>());
    assert!(batches[0].column(2).as_primitive::<Decimal128Type>().values().as_ptr().is_aligned());
}

#[test]
fn batches_are_bounded_by_bytes() {
    let sunda = sunda_with(&[("batch_bytes", "1k")]);
    assert_eq!(sizes(&scan(&sunda, "probe", "rows", &[("last", "10"), ("text_bytes", "300")]).unwrap()), [4, 4, 2]);
    assert_eq!(sizes(&scan(&sunda, "probe", "rows", &[("last", "2"), ("text_bytes", "5000")]).unwrap()), [1, 1]);
    assert_eq!(scan(&sunda, "probe", "rows", &[("last", "0")]).unwrap(), []);
}

#[test]
fn a_scan_of_more_than_two_gibibytes_of_strings_is_split() {
    let scanner = sunda().scanner("probe", "rows", [("last", "2049"), ("text_bytes", "1048576")]).unwrap();
    let bytes = scanner.map(|batch| batch.unwrap().column(1).as_string::<i32>().values().len());
    assert_eq!(bytes.sum::<usize>(), 2_148_532_224);
}

#[test]
fn a_throw_at_any_step_fails_only_its_own_scan() {
    let sunda = sunda();
    for step in ["open", "columns", "next", "close"] {
        for (key, class) in
            [("runtime_in", "java.lang.IllegalStateException"), ("error_in", "java.lang.AssertionError")]
        {
            let error = scan(&sunda, "probe", "rows", &[(key, step)]).unwrap_err();
            assert_eq!(error.to_string(), format!("{class}: boom in {step} [probe:rows]"));
            assert_eq!(rows(&scan(&sunda, "probe", "rows", &[]).unwrap()).len(), 3);
            assert_eq!(total(&sunda, |usage| usage.native_bytes + usage.open_handles), 0);
        }
    }
    assert_eq!(total(&sunda, |usage| usage.errors), 8);
}

#[test]
fn what_a_scanner_writes_is_validated() {
    let sunda = sunda_with(&[("batch_rows", "4")]);
    for (misbehaviour, last, words) in [
        ("ragged", "1", "column id has 2 values where 1 are due"),
        ("null", "1", "declared NOT NULL"),
        ("wrong-type", "1", "appendString cannot write column id of type BIGINT"),
        ("utf8", "1", "column Text from Java is invalid"),
        ("keep", "9", "column id was used after its batch"),
    ] {
        assert_says(
            scan(&sunda, "probe", "rows", &[("misbehave", misbehaviour), ("last", last)]).unwrap_err(),
            &[words],
        );
    }
}

#[test]
fn an_error_holds_no_secret() {
    let error = scan(&sunda(), "probe", "rows", &[("runtime_in", "open"), ("password", "correct-horse")]).unwrap_err();
    assert_eq!(
        (error.kind(), &*error.java_exception().unwrap().message),
        (ErrorKind::JavaException, "boom in open***")
    );
    assert!(!format!("{error:?}").contains("correct-horse"));
}

#[test]
fn statistics_arrive_with_the_end() {
    let mut scanner = sunda_with(&[("batch_rows", "2")]).scanner("probe", "rows", [("last", "5")]).unwrap();
    assert_eq!(scanner.by_ref().count(), 3);
    assert_eq!(scanner.statistics()["probe_batches"], 3);
}
