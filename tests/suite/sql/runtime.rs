//! Blocking Java leaves the async runtime's workers free.

use std::time::{Duration, Instant};

use super::{Sql, hive_form};

/// With two workers and eight calls of two seconds, a worker that ran Java itself would stall the timer for that long.
#[test]
fn sleeping_functions_scans_and_catalogs_do_not_stall_a_timer() {
    let sql = Sql::new();
    sql.run(&hive_form("nap", "Hostile$Sleep"));
    sql.run("CREATE CATALOG scan PROPERTIES ('type' = 'probe', 'sleep_in' = 'next', 'sleep_ms' = '2000')");
    sql.run("CREATE CATALOG lookup PROPERTIES ('type' = 'probe', 'sleep_in' = 'table', 'sleep_ms' = '2000')");
    for statement in [
        "SELECT nap(2000)",
        "SELECT id FROM scan.main.numbers WHERE id <= 1",
        "SELECT max(id) FROM lookup.\"Main\".\"Numbers\"",
    ] {
        let queries = [(); 8].map(|()| {
            let session = sql.session.clone();
            sql.runtime.spawn(async move {
                session.sql(statement).await?.collect().await.map(|batches| crate::support::rows(&batches).len())
            })
        });
        let timer = sql.runtime.spawn(async move {
            let mut longest = Duration::ZERO;
            while !queries.iter().all(|query| query.is_finished()) {
                let before = Instant::now();
                tokio::time::sleep(Duration::from_millis(10)).await;
                longest = longest.max(before.elapsed());
            }
            (longest, queries)
        });
        let (longest, queries) = sql.runtime.block_on(timer).unwrap();
        assert!(longest < Duration::from_millis(1900), "{statement}: {longest:?}");
        queries.into_iter().for_each(|query| assert_eq!(sql.runtime.block_on(query).unwrap().unwrap(), 1));
    }
}
