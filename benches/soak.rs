//! Many clients mix good, failing and cancelled queries on one server, whose threads, descriptors and memory must
//! then be where they were. Usage: `soak [SECONDS]`.

#[expect(dead_code, reason = "it looks for leaks, and times nothing")]
mod support;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use arrow_flight::error::FlightError;
use arrow_flight::sql::client::FlightSqlServiceClient;
use futures::TryStreamExt;
use sunda::arrow::util::display::array_value_to_string;
use support::{JAR, Outcome, ROOT, report};
use tonic::transport::{Channel, Endpoint};

type Client = FlightSqlServiceClient<Channel>;

const CLIENTS: usize = 32;
const TOKEN: &str = "soak-token";
/// Longer than any pool keeps an idle thread.
const SETTLING: Duration = Duration::from_secs(30);
/// Each reading has its metric, its name, and the growth that counts as flat: a share of it, and an amount.
const READINGS: [(&str, &str, f64, f64); 5] = [
    ("process_threads", "Threads", 0.0, 8.0),
    ("process_open_fds", "File descriptors", 0.0, 8.0),
    ("sunda_plugin_open_handles", "Open handles", 0.0, 0.0),
    ("jvm_memory_used_bytes{area=\"heap\"}", "Java heap in use", 0.1, 8e6),
    ("process_resident_memory_bytes", "Resident memory", 0.15, 0.0),
];

struct Server {
    process: Child,
    http: String,
    flight: String,
}

#[tokio::main]
async fn main() -> Outcome {
    let total = Duration::from_secs(std::env::args().nth(1).and_then(|seconds| seconds.parse().ok()).unwrap_or(300));
    let (root, folder) = (Path::new(ROOT), tempfile::tempdir()?);
    let server = Server::start(root, folder.path())?;
    let mut admin = server.connect().await?;
    let driver = root.join("tests/target/libs/h2.jar");
    let table = |name: &str, query: &str| {
        format!(
            "CREATE EXTERNAL TABLE {name} STORED AS jdbc LOCATION 'jdbc:h2:mem:soak;LAZY_QUERY_EXECUTION=1' \
             OPTIONS (driver_url '{}', query_sql '{query}')",
            driver.display()
        )
    };
    for statement in [
        format!("CREATE FUNCTION plus AS 'sunda.bench.udf.Add' USING JAR '{JAR}'"),
        table("small", "SELECT x FROM system_range(1, 1000)"),
        table("broken", "SELECT 1 / (x - 500) AS x FROM system_range(1, 1000)"),
        table("endless", "SELECT x FROM system_range(1, 1000000000000)"),
    ] {
        admin.execute_update(statement, None).await?;
    }

    // The first third warms everything up: the JIT, the pools and the allocators.
    let warm_up = server.load(total / 3).await?;
    let before = server.settled_readings().await?;
    let queries = warm_up + server.load(total - total / 3).await?;
    let after = server.settled_readings().await?;
    println!("{CLIENTS} clients ran {queries} queries in {total:?}");
    let mut flat = true;
    for (((metric, name, share, amount), before), after) in READINGS.iter().zip(before).zip(after) {
        let (size, unit) = if metric.contains("bytes") { (f64::from(1 << 20), "MiB") } else { (1.0, "") };
        report(name, after / size, "After a third of the time", before / size, unit);
        flat &= after <= before * (1.0 + share) + amount;
    }
    if flat { Ok(()) } else { Err("a reading grew".into()) }
}

impl Server {
    fn start(root: &Path, folder: &Path) -> Outcome<Self> {
        let settings = ["http_addr=127.0.0.1:0", "flight_addr=127.0.0.1:0", "data_dir=data", "log_dir=log"];
        let mut command = Command::new(env!("CARGO_BIN_EXE_sunda"));
        command.arg("serve").args(settings.iter().flat_map(|setting| ["--set", setting])).current_dir(folder);
        // A heap that is touched from the start keeps its own growth out of the resident memory.
        command.env("SUNDA_JAVA_OPTS", "-Xms256m -Xmx256m -XX:+AlwaysPreTouch");
        let mut process = command
            .env("SUNDA_HOME", root.join("target/home"))
            .env("SUNDA_ADMIN_TOKEN", TOKEN)
            .stderr(Stdio::piped())
            .spawn()?;
        let mut greeting = String::new();
        BufReader::new(process.stderr.as_mut().ok_or("no stream")?).read_line(&mut greeting)?;
        let mut urls =
            greeting.split_whitespace().filter(|word| word.contains("://")).map(|url| url.replace("grpc", "http"));
        Ok(Self { http: urls.next().ok_or(&*greeting)?, flight: urls.next().ok_or(&*greeting)?, process })
    }

    async fn connect(&self) -> Outcome<Client> {
        let mut client = Client::new(Endpoint::from_shared(self.flight.clone())?.connect().await?);
        client.set_token(TOKEN.to_owned());
        Ok(client)
    }

    /// Gives the number of queries.
    async fn load(&self, time: Duration) -> Outcome<usize> {
        let (until, mut clients) = (Instant::now() + time, tokio::task::JoinSet::new());
        for first in 0..CLIENTS {
            let mut client = self.connect().await?;
            clients.spawn(async move {
                let mut done = 0;
                while Instant::now() < until {
                    run_one(&mut client, first + done).await?;
                    done += 1;
                }
                Outcome::Ok(done)
            });
        }
        clients.join_all().await.into_iter().sum()
    }

    async fn settled_readings(&self) -> Outcome<[f64; READINGS.len()]> {
        tokio::time::sleep(SETTLING).await;
        let get = |path| {
            Command::new("curl").args(["-sf", "--oauth2-bearer", TOKEN, &format!("{}{path}", self.http)]).output()
        };
        // A histogram collects the garbage first.
        get("/api/jvm/heap_histogram")?;
        let metrics = String::from_utf8(get("/metrics")?.stdout)?;
        let values = |name| {
            metrics
                .lines()
                .filter(move |line| line.starts_with(name))
                .filter_map(|it| it.rsplit_once(' ')?.1.parse::<f64>().ok())
        };
        Ok(READINGS.map(|(name, ..)| values(name).sum()))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// The first value of the result. The rest is dropped unread.
async fn first_value(client: &mut Client, statement: &str) -> Result<String, FlightError> {
    let info = client.execute(statement.to_owned(), None).await?;
    let mut batches = client.do_get(info.endpoint[0].ticket.clone().unwrap_or_default()).await?;
    let batch = batches.try_next().await?.ok_or_else(|| FlightError::protocol("no rows"))?;
    let value = array_value_to_string(batch.column(0), 0)?;
    if batch.num_rows() == 1 {
        batches.try_next().await?;
    }
    Ok(value)
}

async fn run_one(client: &mut Client, turn: usize) -> Outcome {
    let (statement, expected) = [
        ("SELECT sum(plus(x, x)) FROM small", Ok("1001000")),
        ("SELECT count(*) FROM generate_series(1, 1000)", Ok("1000")),
        ("SELECT sum(x) FROM broken", Err("Division by zero")),
        ("SELECT plus('a')", Err("no method")),
        ("SELECT plus(x, x) > 0 FROM endless", Ok("true")),
    ][turn % 5];
    match (first_value(client, statement).await, expected) {
        (Ok(value), Ok(expected)) if value == expected => Ok(()),
        (Err(error), Err(words)) if error.to_string().contains(words) => Ok(()),
        (outcome, _) => Err(format!("{statement} gave {outcome:?}").into()),
    }
}
