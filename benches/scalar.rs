//! Scalar functions through the blocking API, against rewrites of Doris's and StarRocks's boxed-column techniques.

#[expect(dead_code, reason = "it times batches, not whole tables")]
mod support;

use std::hint::black_box;
use std::sync::Arc;

use sunda::arrow::array::{ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray};
use sunda::arrow::compute::kernels::numeric::add_wrapping;
use sunda::arrow::datatypes::DataType;
use sunda::{ScalarFunction, Sunda};
use support::{Bench, JAR, Outcome, ROWS, Random, in_turns, report};

/// The plugins that run each function: ours first.
const RUNNERS: [&str; 3] = ["java-udf", "doris", "starrocks"];

fn main() -> Outcome {
    support::off_main_thread(|| {
        let bench = Bench::new()?;
        let mut random = Random::default();
        let mut longs = |null_percent: u64| -> ArrayRef {
            let values = (0..ROWS).map(|_| (random.below(100) >= null_percent).then(|| random.below(1 << 40) as i64));
            Arc::new(values.collect::<Int64Array>())
        };
        let (dense, sparse) = ([longs(0), longs(0)], [longs(6), longs(6)]);
        let strings: [ArrayRef; 1] =
            [Arc::new(StringArray::from_iter_values((0..ROWS).map(|row| format!("+62-812-{row:09}"))))];
        let doubles: [ArrayRef; 1] = [Arc::new(Float64Array::from_iter_values((0..ROWS).map(|row| row as f64)))];

        // Call sites that functions share have then seen many classes, as in a server that has been up for a while.
        let others: [(&str, &[ArrayRef]); 6] = [
            ("Multiply", &dense),
            ("Max", &sparse),
            ("Negate", &sparse[..1]),
            ("Half", &doubles),
            ("Upper", &strings),
            ("Length", &strings),
        ];
        for (class, columns) in others {
            let batch = batch_of(columns)?;
            for function in bind_all(&bench, class, &batch)? {
                (0..200).try_for_each(|_| function.call(&batch).map(drop))?;
            }
        }

        compare(&bench, "`Long` add", "Add", &dense)?;
        compare(&bench, "`Long` add, with 6% nulls in each argument", "Add", &sparse)?;
        compare(&bench, "The string mask", "Mask", &strings)?;
        against_arrow(&bench, &batch_of(&dense)?)?;
        repeated_values(&bench)?;
        two_threads(&bench, &batch_of(&strings)?)?;
        fresh_classes(&bench, &batch_of(&dense)?)
    })
}

fn against_arrow(bench: &Bench, batch: &RecordBatch) -> Outcome {
    let add = bench.sunda.function(JAR, "sunda.bench.udf.Add").scalar(&[DataType::Int64, DataType::Int64])?;
    let mut ours = || Ok(black_box(add.call(batch)).map(drop)?);
    let mut native = || Ok(black_box(add_wrapping(batch.column(0), batch.column(1))).map(drop)?);
    let [ours, native] = support::nanos_per_row([&mut ours, &mut native])?;
    report("`Long` add", ours, "arrow-rs's own", native, "ns");
    Ok(())
}

fn repeated_values(bench: &Bench) -> Outcome {
    for (work, class, distinct) in [
        ("An `immutable` digest of 100 distinct values", "Digest", 100),
        ("An `immutable` digest of values that all differ", "Digest", ROWS),
        ("An `immutable` mask of values that all differ", "Mask", ROWS),
    ] {
        let texts = StringArray::from_iter_values((0..ROWS).map(|row| format!("+62-812-{:09}", row % distinct)));
        let batch = batch_of(&[Arc::new(texts)])?;
        let function = bench.sunda.function(JAR, &format!("sunda.bench.udf.{class}"));
        let (plain, immutable) = (function.scalar(&[DataType::Utf8])?, function.immutable().scalar(&[DataType::Utf8])?);
        assert_eq!(&plain.call(&batch)?, &immutable.call(&batch)?);
        let call = |function: &ScalarFunction| -> Outcome { Ok(black_box(function.call(&batch)).map(drop)?) };
        let [plain, immutable] = support::nanos_per_row([&mut || call(&plain), &mut || call(&immutable)])?;
        report(work, immutable, "The same, undeclared", plain, "ns");
    }
    Ok(())
}

fn two_threads(bench: &Bench, batch: &RecordBatch) -> Outcome {
    const CALLS: usize = 600;
    let mask = bench.sunda.function(JAR, "sunda.bench.udf.Mask").scalar(&[DataType::Utf8])?;
    let run = |threads: usize| {
        let work = || (0..CALLS / threads).try_for_each(|_| mask.call(batch).map(drop));
        std::thread::scope(|scope| {
            let running: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
            running.into_iter().try_for_each(|thread| -> Outcome { Ok(thread.join().map_err(|_| "it panicked")??) })
        })
    };
    let [two, one] = in_turns((1, 21), [&mut || run(2), &mut || run(1)])?.map(|it| it * 1e9 / (CALLS * ROWS) as f64);
    report("The string mask on two threads", two, "One thread", one, "ns");
    Ok(())
}

/// Times whole queries. A class with static state is loaded and compiled anew for each.
fn fresh_classes(bench: &Bench, batch: &RecordBatch) -> Outcome {
    let function = |class| bench.sunda.function(JAR, &format!("sunda.bench.udf.{class}"));
    let functions = [function("Add").property("static_load", "true"), function("Add"), function("AddOffset")];
    let query = |which: usize| -> Outcome {
        let bound = functions[which].scalar(&[DataType::Int64, DataType::Int64])?;
        Ok((0..100).try_for_each(|_| bound.call(batch).map(drop))?)
    };
    // The second pair runs apart, because what it leaves for the compiler to do would slow whichever came next.
    for (work, which) in [("A whole query of 819,200 rows", 1), ("The same, if the class has a static field", 2)] {
        let [ours, kept] = in_turns((100, 101), [&mut || query(which), &mut || query(0)])?;
        report(work, ours, "The same with `static_load`", kept, "s");
    }
    Ok(())
}

fn batch_of(columns: &[ArrayRef]) -> Outcome<RecordBatch> {
    Ok(RecordBatch::try_from_iter(columns.iter().enumerate().map(|(i, column)| (i.to_string(), Arc::clone(column))))?)
}

/// The function in each runner, checked to give the same results.
fn bind_all(bench: &Bench, class: &str, batch: &RecordBatch) -> Outcome<Vec<ScalarFunction>> {
    let types: Vec<_> = batch.columns().iter().map(|column| column.data_type().clone()).collect();
    let bind = |sunda: &Sunda, plugin: &str| {
        sunda.function(JAR, &format!("sunda.bench.udf.{class}")).plugin(plugin).scalar(&types)
    };
    let functions = RUNNERS.iter().map(|plugin| bind(&bench.sunda, plugin)).collect::<Result<Vec<_>, _>>()?;
    for function in &functions[1..] {
        assert_eq!(&function.call(batch)?, &functions[0].call(batch)?, "{class}");
    }
    Ok(functions)
}

fn compare(bench: &Bench, label: &str, class: &str, columns: &[ArrayRef]) -> Outcome {
    let batch = batch_of(columns)?;
    let functions = bind_all(bench, class, &batch)?;
    let call = |runner: usize| -> Outcome {
        black_box(functions[runner].call(&batch)?);
        Ok(())
    };
    let [ours, doris, starrocks] = support::nanos_per_row([&mut || call(0), &mut || call(1), &mut || call(2)])?;
    report(label, ours, "Doris's technique", doris, "ns");
    report(label, ours, "StarRocks's technique", starrocks, "ns");
    Ok(())
}
