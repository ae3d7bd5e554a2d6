//! The manual's commands that start and reach servers, on free ports of loopback.

use std::process::Command;

use super::Backend;
use crate::cli::{new_home, stdout};
use crate::manual::{blocks, shell_in, with_replaced};
use crate::support::*;

/// `exec` makes the server this test's own child.
fn serve(exports: &str, line: &str) -> Backend {
    let home = new_home();
    let mut shell = shell_in(&home, &format!("{exports}\nexec {line}"));
    shell.env("SUNDA_HTTP_ADDR", "127.0.0.1:0").env("SUNDA_FLIGHT_ADDR", "127.0.0.1:0");
    Backend::spawn(home, shell)
}

fn beside(backend: &Backend, commands: &str) -> Command {
    let addresses = [("http://127.0.0.1:8040", &backend.http), ("grpc://127.0.0.1:8050", &backend.flight)];
    let mut shell = shell_in(&backend.home, &with_replaced(commands.to_owned(), &addresses));
    shell.env("SUNDA_FLIGHT_ADDR", address(backend)).env("TOKEN", backend.token());
    shell
}

fn address(backend: &Backend) -> &str {
    backend.flight.trim_start_matches("grpc://")
}

#[test]
#[ignore = "needs curl"]
fn the_readme_serves_queries_and_scrapes() {
    let commands = &blocks("README.md", "sh")[1];
    let (first, others) = commands.split_once('\n').unwrap();
    assert_says(stdout(&mut beside(&serve("", first), others)), &["| 1 ", "sunda_queries_total{outcome=\"ok\"} 1"]);
}

#[test]
#[ignore = "needs curl, python"]
fn the_pages_on_the_server_on_monitoring_and_on_reloading_work() {
    let commands = blocks("docs/server.md", "sh").concat();
    let [doctor, server, client] = commands.lines().collect::<Vec<_>>()[..] else { panic!("{commands}") };
    assert_says(stdout(&mut shell_in(&new_home(), doctor)), &["plugin jdbc loads", "Java heap"]);
    let backend = serve("", server);
    assert_says(stdout(&mut beside(&backend, client)), &["| 1 "]);
    let watched = stdout(&mut beside(&backend, &blocks("docs/monitoring.md", "sh").concat()));
    assert_says(watched, &[r#""status":"ok""#, r#""java":"absent""#, "sunda_queries_total", "loadedCount"]);

    let connect =
        with_replaced(blocks("docs/server.md", "python").concat(), &[("grpc://127.0.0.1:8050", &backend.flight)]);
    let query = "with connection, connection.cursor() as cursor: cursor.execute('SELECT 7'); print(cursor.fetchone())";
    let script = format!("token = '{}'\n{connect}{query}", backend.token());
    assert_eq!(stdout(Command::new(root().join("target/venv/bin/python")).args(["-c", &script])), "(7,)\n");

    assert_eq!(stdout(&mut beside(&backend, &blocks("docs/reloading.md", "sh").concat())), r#"{"reloaded":"jdbc"}"#);
    assert_eq!(backend.logs().matches("reload plugin=").count(), 2);
}

#[test]
fn the_page_on_clusters_gives_a_coordinator_whose_workers_read() {
    let commands = blocks("docs/cluster.md", "sh").concat();
    let [export, worker, coordinator] = commands.lines().collect::<Vec<_>>()[..] else { panic!("{commands}") };
    let workers = [(); 2].map(|()| serve(export, &worker.replace("0.0.0.0:8050", "127.0.0.1:0")));
    let addresses = [("10.0.0.2:8050", address(&workers[0])), ("10.0.0.3:8050", address(&workers[1]))];
    let coordinator = serve(export, &with_replaced(coordinator.to_owned(), &addresses));
    let statements = "CREATE CATALOG p PROPERTIES ('type' = 'probe'); SELECT count(*) FROM p.main.numbers";
    let client = format!("{export}\nsunda sql --connect grpc://127.0.0.1:8050 -c \"{statements}\"");
    stdout(&mut beside(&coordinator, &client));
    assert!(workers.iter().any(|worker| worker.get("/metrics").contains("sunda_plugin_rows_total")));
}
