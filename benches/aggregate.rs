//! A sum over 10 million rows through the blocking API, against a rewrite of Doris's technique.

#[expect(dead_code, reason = "it times whole aggregations, not batches")]
mod support;

use std::sync::Arc;
use std::time::Instant;

use sunda::AggregateFunction;
use sunda::arrow::array::{ArrayRef, AsArray, Int64Array, RecordBatch};
use sunda::arrow::datatypes::{DataType, Int64Type};
use support::{Bench, JAR, Outcome, ROWS, Random, report};

const BATCHES: usize = 10_000_000usize.div_ceil(ROWS);
const ROUNDS: usize = 5;

/// Each batch with its rows' groups.
type Input = Vec<(RecordBatch, Vec<usize>)>;

fn main() -> Outcome {
    support::off_main_thread(|| {
        let bench = Bench::new()?;
        let sum = bench.sunda.function(JAR, "sunda.bench.udf.Sum");
        let ours = sum.clone().aggregate(&[DataType::Int64])?;
        let doris = sum.plugin("doris").aggregate(&[DataType::Int64])?;
        for (groups, group_count) in [("1,000", 1_000), ("a million", 1_000_000)] {
            let input = input(group_count)?;
            let mut times = [Vec::new(), Vec::new()];
            // The first round warms up.
            for _ in 0..=ROUNDS {
                let (all_at_once, time) = aggregate(&ours, &input, group_count, group_count)?;
                let (one_by_one, baseline) = aggregate(&doris, &input, group_count, 1)?;
                assert!(all_at_once == one_by_one);
                times[0].push(time);
                times[1].push(baseline);
            }
            let [time, baseline] = times.map(|mut times| support::median(times.split_off(1)));
            report(&format!("A sum of {groups} groups"), time, "Doris's technique", baseline, "ns");
        }
        Ok(())
    })
}

fn input(group_count: usize) -> Outcome<Input> {
    let mut random = Random::default();
    let batch = |_| {
        let values: ArrayRef = Arc::new(Int64Array::from_iter_values((0..ROWS).map(|_| random.below(1 << 30) as i64)));
        let groups = (0..ROWS).map(|_| random.below(group_count as u64) as usize).collect();
        Ok((RecordBatch::try_from_iter([("value", values)])?, groups))
    };
    (0..BATCHES).map(batch).collect()
}

/// Gives the sums, and the nanoseconds a row.
fn aggregate(
    function: &AggregateFunction,
    input: &Input,
    group_count: usize,
    groups_per_call: usize,
) -> Outcome<(Vec<i64>, f64)> {
    let (started, mut groups, mut sums) = (Instant::now(), function.groups()?, Vec::new());
    input.iter().try_for_each(|(batch, numbers)| groups.update(batch, numbers, group_count))?;
    while groups.count() > 0 {
        sums.extend(groups.emit_results(groups_per_call)?.as_primitive::<Int64Type>().values().iter());
    }
    Ok((sums, started.elapsed().as_nanos() as f64 / (BATCHES * ROWS) as f64))
}
