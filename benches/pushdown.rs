//! Queries whose work goes to PostgreSQL, against psql.

#[expect(dead_code, reason = "it times whole queries, not batches")]
mod support;

use support::postgres::Database;
use support::sql::Sql;
use support::{Outcome, in_turns, report};

const ROWS: i64 = 5_000_000;

const QUERIES: [(&str, &str); 8] = [
    ("`count(*)`", "SELECT count(*) FROM whole"),
    ("`min` and `max`", "SELECT min(day), max(score), max(name) FROM whole"),
    ("`sum`, with a filter", "SELECT sum(amount), sum(id) FROM whole WHERE active"),
    ("`GROUP BY`, 3,650 groups", "SELECT day, count(*), sum(amount) FROM whole GROUP BY day"),
    ("`DISTINCT`, 3,650 values", "SELECT DISTINCT day FROM whole"),
    ("`ORDER BY ... LIMIT 10`", "SELECT * FROM whole ORDER BY amount DESC NULLS LAST, id LIMIT 10"),
    ("A filter on a scalar subquery", "SELECT * FROM whole WHERE day >= (SELECT max(day) FROM whole)"),
    ("A join with 1,000 keys", "SELECT * FROM whole JOIN few USING (id)"),
];

fn main() -> Outcome {
    support::off_main_thread(|| {
        let (database, sql) = (Database::create()?, Sql::new()?);
        database.fill("whole", ROWS)?;
        database.run(&format!("CREATE TABLE few AS SELECT generate_series(1, {ROWS}, 5000) AS id; ANALYZE few"))?;
        let pairs: Vec<_> =
            database.properties(&[]).iter().map(|(key, value)| format!("'{key}' = '{value}'")).collect();
        sql.run(&format!("CREATE CATALOG pg PROPERTIES ('type' = 'jdbc', {})", pairs.join(", ")))?;
        sql.run("USE pg.public")?;
        for (work, query) in QUERIES {
            let [ours, psql] = in_turns((1, 5), [&mut || sql.run(query), &mut || database.run(query)])?;
            report(work, ours, "`psql`", psql, "s");
        }
        Ok(())
    })
}
