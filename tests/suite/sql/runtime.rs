//! Blocking Java leaves the async runtime's workers free.

use std::time::{Duration, Instant};

use super::{Sql, hive_form};
use crate::support::*;

/// With two workers and eight calls of two seconds, a worker that ran Java itself would stall the timer for that long.
#[test]
fn sleeping_functions_scans_and_catalogs_do_not_stall_a_timer() {
    let sql = Sql::new();
    sql.run(&hive_form("nap", "Hostile$Sleep"));
    sql.run("CREATE CATALOG scan PROPERTIES ('type' = 'probe', 'sleep_in' = 'next', 'sleep_ms' = '2000')");
    sql.run("CREATE CATALOG lookup PROPERTIES ('type' = 'probe', 'sleep_in' = 'table', 'sleep_ms' = '2000')");
    // These look quick at first, and wait only after many batches.
    let nap = "static long nap() { try { Thread.sleep(2000); } catch (InterruptedException e) {} return 0; }";
    sql.run(&format!(
        "CREATE FUNCTION late LANGUAGE JAVA AS $$ public class Late {{ {nap}
         static class Slow {{ static final long ZERO = nap(); }}
         public long evaluate(long x) {{ return x == 900000 ? Slow.ZERO : x; }} }} $$"
    ));
    sql.run(&format!(
        "CREATE AGGREGATE FUNCTION tally LANGUAGE JAVA AS $$ import java.io.*; public class Tally {{ {nap}
         public static class State {{ long rows; boolean slept; }}
         public State create() {{ return new State(); }}
         public void destroy(State state) {{}}
         public void add(State state, long x) {{ state.rows++; }}
         public void serialize(State state, DataOutputStream out) {{
             if (state.rows > 150000 && !state.slept) {{ state.slept = nap() == 0; }} }}
         public void deserialize(State state, DataInputStream in) {{}}
         public void merge(State state, State other) {{}}
         public long getValue(State state) {{ return 0; }} }} $$"
    ));
    for statement in [
        "SELECT nap(2000)",
        "SELECT max(late(value)) FROM generate_series(1, 1000000)",
        "SELECT tally(value) FROM generate_series(1, 1000000)",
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

#[test]
fn dropping_the_rows_stops_a_function_and_one_that_will_not_stop_releases_its_reader() {
    isolated(|| {
        let (sql, folder) = (Sql::new(), new_folder());
        sql.run(&hive_form("runaway", "Runaway$Loop"));
        let statement = |how| format!("SELECT runaway('{how}', '{}')", folder.join(how).display());
        let frame = sql.runtime.block_on(sql.session.sql(&statement("spin"))).unwrap();
        let reading = sql.runtime.spawn(frame.collect());
        eventually("it spins", || folder.join("spin").exists());
        reading.abort();
        eventually("it has stopped", || total(&sql.sunda, |usage| usage.native_bytes) == 0);

        let query = sql.session.query();
        let frame = sql.runtime.block_on(sql.session.sql_under(&statement("stubborn"), &query)).unwrap();
        let reading = sql.runtime.spawn(frame.collect());
        eventually("it runs", || folder.join("stubborn").exists());
        query.cancel();
        assert_says(sql.runtime.block_on(reading).unwrap().unwrap_err(), &["cancelled"]);
        std::fs::remove_file(folder.join("stubborn")).unwrap();

        let frame = sql.runtime.block_on(sql.session.sql(&statement("fine"))).unwrap();
        for _again in 0..2 {
            assert_eq!(rows(&sql.runtime.block_on(frame.clone().collect()).unwrap()).len(), 1);
        }
    });
}
