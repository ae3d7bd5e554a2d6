//! A Hive table of many small files: queries here and on Spark, partition batches behind a slow link, and memory.

#[expect(dead_code, reason = "it times whole queries, not batches")]
mod support;

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use sunda::{ScanPlan, ScanRequest, Sunda};
use support::sql::{Answers, Spark, Sql};
use support::tally::{jdk_program, succeed};
use support::{Outcome, ROOT, median, report};

const PARTITIONS: usize = 1_000;
const LIMIT: &str = "SELECT id, CAST(part AS BIGINT) FROM bench.t10 LIMIT 10";
const SUM: &str = "SELECT count(*), sum(id) FROM bench.t10";
const LINK_DELAY: Duration = Duration::from_millis(20);

fn main() -> Outcome {
    let runs = std::env::args().skip(1).find(|argument| argument != "--bench").map_or(Ok(3), |runs| runs.parse())?;
    support::off_main_thread(move || {
        // Spark 3.5 has the client of Hive 2.3.
        let metastore = format!("127.0.0.1:{}", std::env::var("TEST_METASTORE_2_PORT")?);
        let sql = Sql::new()?;
        [10, 100].into_iter().try_for_each(|files| write_table(&metastore, files))?;
        against_spark(&sql, &metastore, runs)?;
        partition_batches(&sql.sunda, &slow_link(&metastore)?, runs)?;
        memory(&sql.sunda, &metastore)
    })
}

fn write_table(metastore: &str, files: usize) -> Outcome {
    let mut java = jdk_program("java");
    java.args(["-cp", &format!("{ROOT}/benches/lake/hive/target/lib/*"), "sunda.bench.lake.Main", "write"]);
    java.args([&format!("thrift://{metastore}"), "bench", &format!("t{files}")]);
    succeed(java.args([
        &format!("{ROOT}/target/lake-bench/hive-{files}"),
        &PARTITIONS.to_string(),
        &files.to_string(),
        "5",
    ]))
}

fn against_spark(sql: &Sql, metastore: &str, runs: usize) -> Outcome {
    // Spark keeps its listings until a refresh, so Sunda's caches get lifetimes too.
    let lifetimes =
        ["schema", "partition", "file_list"].map(|it| format!(", 'meta.cache.hive.{it}.ttl-second' = '600'"));
    let properties = format!("'type' = 'hive', 'hive.metastore.uris' = 'thrift://{metastore}'{}", lifetimes.concat());
    sql.run(&format!("CREATE CATALOG h PROPERTIES ({properties})"))?;
    sql.run("SET datafusion.catalog.default_catalog = 'h'")?;
    // Spark's default lists more than 32 folders with a task for each, which on one machine is only slower.
    let lists_alone = "spark.sql.sources.parallelPartitionDiscovery.threshold=1000000";
    let mut spark =
        Spark::start("3.5", &[lists_alone, &format!("spark.hadoop.hive.metastore.uris=thrift://{metastore}")])?;
    let mut run = |on_spark: bool, clients, statement: &str| -> Outcome<Answers> {
        if on_spark { spark.ask(clients, statement) } else { sql.ask(clients, statement) }
    };
    for warm_up in [LIMIT, SUM, "REFRESH TABLE bench.t10", LIMIT, SUM] {
        [false, true].into_iter().try_for_each(|on_spark| run(on_spark, 1, warm_up).map(drop))?;
    }

    for (name, statement) in [("A sum over 10,000 tiny files", SUM), ("`LIMIT 10`", LIMIT)] {
        for (how, cold, clients) in [("cold", true, 1), ("warm", false, 1), ("warm, for four clients", false, 4)] {
            let mut seconds = [Vec::new(), Vec::new()];
            for on_spark in [false, true].repeat(runs) {
                if cold {
                    run(on_spark, 1, "REFRESH TABLE bench.t10")?;
                }
                let started = Instant::now();
                let answers = run(on_spark, clients, statement)?;
                seconds[usize::from(on_spark)].push(started.elapsed().as_secs_f64());
                let is_right = |rows: &Vec<[i64; 2]>| match statement {
                    SUM => *rows == [[50_000, 49_999 * 25_000]],
                    _ => rows.len() == 10 && rows.iter().all(|[id, part]| id / 50 == *part),
                };
                assert!(answers.len() == clients && answers.iter().all(is_right), "{answers:?}");
            }
            let [ours, spark] = seconds.map(median);
            report(&format!("{name}, {how}"), ours, "Spark 3.5", spark, "s");
        }
    }
    Ok(())
}

/// The address of a proxy that holds back each call.
fn slow_link(server: &str) -> Outcome<String> {
    fn relay(mut from: TcpStream, mut to: TcpStream, before_each: impl Fn() + Send + 'static) {
        std::thread::spawn(move || -> std::io::Result<()> {
            let mut buffer = vec![0; 1 << 16];
            to.set_nodelay(true)?;
            while let length @ 1.. = from.read(&mut buffer)? {
                before_each();
                to.write_all(&buffer[..length])?;
            }
            to.shutdown(std::net::Shutdown::Write)
        });
    }
    let (listener, server) = (TcpListener::bind("127.0.0.1:0")?, server.to_owned());
    let address = listener.local_addr()?.to_string();
    std::thread::spawn(move || -> std::io::Result<()> {
        loop {
            let (client, server) = (listener.accept()?.0, TcpStream::connect(&server)?);
            let answered = Arc::new(AtomicBool::new(true));
            let begins_a_call = Arc::clone(&answered);
            relay(client.try_clone()?, server.try_clone()?, move || {
                if begins_a_call.swap(false, Ordering::SeqCst) {
                    std::thread::sleep(LINK_DELAY);
                }
            });
            relay(server, client, move || answered.store(true, Ordering::SeqCst));
        }
    });
    Ok(address)
}

/// On a new catalog, so that every cache is cold.
fn cold_plan(sunda: &Sunda, metastore: &str, files: usize, property: (&str, &str)) -> Outcome<ScanPlan> {
    let catalog = sunda.catalog("hive", [("hive.metastore.uris", &*format!("thrift://{metastore}")), property])?;
    Ok(catalog.table("bench", &format!("t{files}"))?.ok_or("the table is missing")?.plan(&ScanRequest::default())?)
}

fn partition_batches(sunda: &Sunda, metastore: &str, runs: usize) -> Outcome {
    let mut seconds = [Vec::new(), Vec::new()];
    for (turn, cap) in ["5000", "16"].repeat(1 + runs).into_iter().enumerate() {
        let (started, mut splits) = (Instant::now(), 0);
        let plan = cold_plan(sunda, metastore, 10, ("hive.hms_partitions_batch_size_per_rpc", cap))?;
        while let more @ 1.. = plan.next_splits(512)?.len() {
            splits += more;
        }
        assert_eq!(splits, PARTITIONS * 10);
        seconds[turn % 2].extend((turn >= 2).then(|| started.elapsed().as_secs_f64()));
    }
    let [large, small] = seconds.map(median);
    report("Planning, with 20 ms added to each metastore call", large, "16 partitions a call", small, "s");
    Ok(())
}

fn memory(sunda: &Sunda, metastore: &str) -> Outcome {
    let live_heap = || -> Outcome<f64> {
        succeed(jdk_program("jcmd").args([&std::process::id().to_string(), "GC.run"]).stdout(Stdio::null()))?;
        let families = sunda.collector().collect();
        let used = families.iter().find(|family| family.name() == "jvm_memory_used_bytes").ok_or("no readings")?;
        Ok(used.get_metric()[0].get_gauge().get_value() / f64::from(1 << 20))
    };
    for (cache, entry_bytes) in [("without", "0"), ("with", "8388608")] {
        let growth = |files| -> Outcome<f64> {
            let (before, total) = (live_heap()?, PARTITIONS * files);
            let plan = cold_plan(sunda, metastore, files, ("hive.file_listing_cache_entry_max_bytes", entry_bytes))?;
            let (mut splits, mut most) = (0, before);
            for quarter in 1..=4 {
                while splits < total * quarter / 4 {
                    splits += plan.next_splits(512)?.len();
                }
                most = most.max(live_heap()?);
            }
            Ok(most - before)
        };
        let (few, many) = (growth(10)?, growth(100)?);
        report(
            &format!("Live heap for 100,000 files, {cache} the cache of listings"),
            many,
            "10,000 files",
            few,
            "MiB",
        );
    }
    Ok(())
}
