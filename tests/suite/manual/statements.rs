//! Each page's SQL through the program, with this test's paths and addresses in place of the page's.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::{blocks, copy, shell_in, with_replaced};
use crate::cli::{new_home, program_at, stdout};
use crate::sql::{hive_tables, lakes};
use crate::storage::Folder;
use crate::support::*;

/// Someone who follows the manual, in an installation of their own. It also stands for `/data` and `/opt`.
struct Reader {
    home: PathBuf,
    replacements: Vec<(String, String)>,
    environment: Vec<(&'static str, String)>,
}

impl Reader {
    fn new() -> Self {
        let home = new_home();
        let folder = format!("{}/", text(&home));
        let replacements = ["/data/", "/opt/"].map(|place| (place.to_owned(), folder.clone())).into();
        Self { home, replacements, environment: Vec::new() }
    }

    fn replacing(mut self, theirs: &str, ours: impl Into<String>) -> Self {
        self.replacements.push((theirs.to_owned(), ours.into()));
        self
    }

    fn with_variable(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.environment.push((name, value.into()));
        self
    }

    /// The page's SQL between two scripts of the test's, as the CSV that all of them print.
    #[track_caller]
    fn run(&self, before: &str, page: &str, after: &str) -> String {
        let pages = with_replaced(blocks(page, "sql").concat(), &self.replacements);
        let mut program = program_at(&self.home);
        program.envs(self.environment.iter().cloned());
        stdout(program.args(["sql", "--format=csv", "-c", before, "-c", &pages, "-c", after]))
    }

    fn write(&self, name: &str, contents: &str) {
        let path = self.home.join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, contents)).unwrap();
    }

    fn compile(&self, jar: &str, classes: &[String]) {
        let folder = new_folder();
        for class in classes {
            let body = class.trim_start_matches("package com.acme;");
            let name = body.split_whitespace().skip_while(|word| *word != "class").nth(1).unwrap();
            let source = folder.join(format!("{name}.java"));
            fs::write(&source, format!("package com.acme; import java.io.*; import java.util.*; {body}")).unwrap();
            stdout(
                Command::new(java_home().join("bin/javac")).args(["--release", "17", "-d"]).args([&folder, &source]),
            );
        }
        pack(&self.home.join(jar), "", &folder);
    }

    fn add_driver(&self, name: &str, published: &str) {
        copy(&library(published), &self.home.join("plugins/jdbc_drivers").join(name));
    }

    fn with_metastore(self) -> Self {
        self.replacing("thrift://metastore:9083", hive_tables::metastore_uri(4))
    }

    /// Puts a folder of the installation into `s3://bucket/`, whose keys are in Hadoop's configuration.
    fn with_bucket(self, folder: &str) -> Self {
        let endpoint = format!("http://127.0.0.1:{}", std::env::var("TEST_S3_PORT").unwrap());
        let settings = [
            ("endpoint", &*endpoint),
            ("endpoint.region", "us-east-1"),
            ("path.style.access", "true"),
            ("access.key", "sunda"),
            ("secret.key", "sunda-secret"),
            ("aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider"),
        ];
        let site = settings
            .map(|(key, value)| format!("<property><name>fs.s3a.{key}</name><value>{value}</value></property>"));
        self.write("plugins/hadoop_conf/core-site.xml", &format!("<configuration>{}</configuration>", site.concat()));
        let bucket = format!("lake/manual-{}-", std::process::id());
        let mut upload = Command::new(java_home().join("bin/java"));
        upload.current_dir(&self.home).env("AWS_EC2_METADATA_DISABLED", "true");
        upload.args(["-cp", &format!("plugins/hadoop_conf:{}/plugins/jni/paimon/*", text(home()))]);
        stdout(upload.args(["org.apache.hadoop.fs.FsShell", "-put", "-d", folder, &format!("s3a://{bucket}{folder}")]));
        self.replacing("s3://bucket/", format!("s3://{bucket}")).with_variable("AWS_EC2_METADATA_DISABLED", "true")
    }
}

/// A server in Java, which prints its address and ends when this is dropped.
struct Peer {
    process: Child,
    url: String,
}

impl Peer {
    fn start(class_path: &str, arguments: &[&str]) -> Self {
        let mut java = Command::new(java_home().join("bin/java"));
        java.args(["--add-opens=java.base/java.nio=ALL-UNNAMED", "-Dsun.misc.unsafe.memory.access=allow"]);
        java.args(["-XX:TieredStopAtLevel=1", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", class_path]);
        let mut process = java.args(arguments).stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(process.stdout.as_mut().unwrap()).lines().next().expect("it did not start").unwrap();
        Self { process, url }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Without the headers that DataFusion derives from expressions.
fn values(printed: &str) -> Vec<&str> {
    printed.lines().filter(|line| !line.contains('(')).collect()
}

#[test]
fn the_readmes_sql_prints_the_readmes_rows() {
    let mut command = program_at(&new_home());
    command.args(["sql", "-c", &blocks("README.md", "sql")[0]]).current_dir(root().join("examples/shop/target"));
    assert_eq!(stdout(&mut command), blocks("README.md", "text")[0]);
}

#[test]
fn any_java_is_a_function() {
    assert_eq!(values(&Reader::new().run("", "docs/libraries.md", "")), ["SS,,+6281234567890", "42"]);
    let mut program = program_at(&new_home());
    assert_says(stdout(program.args(["sql", "-c", &blocks("README.md", "sql")[1]])), &["| SS "]);
}

#[test]
fn answers() {
    assert_says(Reader::new().run("", "docs/answers.md", ""), &["\n142.945\n", "\n1\n", "\n0.30000000000000004\n"]);
}

#[test]
#[ignore = "needs s3, hdfs"]
fn files() {
    let (s3, hdfs) = (Folder::in_s3("lake", "sunda"), Folder::in_hdfs());
    let reader = Reader::new().replacing("https://s3.example.com", &s3.properties[0].1);
    let reader = reader.replacing("s3://bucket", s3.location).replacing("hdfs://namenode:8020", &hdfs.location);
    let reader = reader.with_variable("S3_KEY", "sunda").with_variable("S3_SECRET", "sunda-secret");
    let archive = format!("COPY (SELECT 7 AS x) TO '{}/archive/' STORED AS PARQUET", hdfs.location);
    assert_says(reader.run(&archive, "docs/files.md", "SELECT * FROM archive"), &["\n3,2\n", "count\n3\nx\n7\n"]);
}

#[test]
fn functions() {
    let reader = Reader::new();
    reader.compile("udfs.jar", &blocks("docs/functions.md", "java"));
    let tables = "CREATE TABLE sales (region TEXT, day INT, amount BIGINT) AS VALUES ('west', 1, 5), ('west', 2, 6);
                  CREATE TABLE docs (id INT, body TEXT) AS VALUES (7, 'one two')";
    let printed = reader.run(tables, "docs/functions.md", "SELECT mask('0812345')");
    assert_eq!(values(&printed), ["west,11", "5", "11", "id,word", "7,one", "7,two", "****2345"]);
}

#[test]
fn hives_functions() {
    let reader = Reader::new();
    reader.compile("geo.jar", &["public class Geo { public int evaluate(int n) { return -n; } }".to_owned()]);
    reader.compile("maps.jar", &["class Maps {}".to_owned()]);
    reader.write("cities.csv", "Bandung\n");
    let printed = reader.run("", "docs/hive-functions.md", "SELECT geo(4)");
    assert_eq!(values(&printed), ["3", "2.5", "pos,val", "0,a", "1,b", "-4"]);
}

fn create_shop(folder: &Path) -> String {
    let url = format!("jdbc:sqlite:{}/shop.db", text(folder));
    let rows = "INSERT INTO orders VALUES (1, 'old', '2023-05-06'), (200, 'new', '2024-05-06')";
    run_jdbc("sqlite-jdbc", &url, &["CREATE TABLE orders (id INTEGER, note TEXT, day DATE)", rows]);
    url
}

#[test]
fn jdbc() {
    let reader = Reader::new().with_variable("H2_PASSWORD", "h2-secret");
    reader.add_driver("sqlite.jar", "sqlite-jdbc");
    reader.add_driver("h2.jar", "h2");
    create_shop(&reader.home);
    let sales = format!("jdbc:h2:{}/sales;USER=sa;PASSWORD=h2-secret", text(&reader.home));
    run_jdbc("h2", &sales, &["CREATE TABLE sales (region VARCHAR, amount INT) AS VALUES ('west', 5), ('west', 6)"]);
    let printed =
        reader.run("", "docs/jdbc.md", "SELECT note FROM shop.main.orders WHERE id = 101; SELECT * FROM totals");
    assert_says(
        printed,
        &["id,note,day\n200,new,2024-05-06\ncount\n1\nversion\n3.", "note\ngift\nREGION,TOTAL\nwest,11\n"],
    );
}

#[test]
#[ignore = "needs postgres"]
fn writing() {
    let (reader, database) = (Reader::new(), Database::postgres());
    database
        .run("CREATE TABLE orders (id int, total numeric(8,2)); CREATE TABLE archive (id int, note text, day date)");
    let shop =
        format!("'jdbc_url' = '{}', 'driver_url' = '{}'", create_shop(&reader.home), text(library("sqlite-jdbc")));
    let catalogs =
        format!("{}; CREATE CATALOG shop PROPERTIES ('type' = 'jdbc', {shop})", database.create_catalog("pg", ""));
    assert_eq!(
        reader.run(&catalogs, "docs/writing.md", ""),
        ["2", "1", "2", "2", "2", "2"].map(|rows| format!("count\n{rows}\n")).concat()
    );
    assert_eq!(database.run("SELECT * FROM totals ORDER BY id"), ["1|39.98", "2|7.00", "3|1.00"]);
    assert_eq!(database.run("SELECT * FROM archive"), ["1|old|2023-05-06"]);
    assert_eq!(fs::read_to_string(reader.home.join("orders.csv")).unwrap(), "1,19.99\n2,5.00\n");
}

#[test]
#[ignore = "needs postgres"]
fn a_database_to_parquet() {
    let database = Database::postgres();
    database.run("CREATE TABLE orders (id int PRIMARY KEY, total numeric(8,2), day date)");
    database.run("INSERT INTO orders VALUES (1, 19.99, '2024-01-01'), (2, 5, '2024-01-02')");
    let reader = Reader::new().replacing("jdbc:postgresql://db.example.com/shop", database.url());
    let new_row = "CALL EXECUTE_STMT('pg', 'INSERT INTO orders VALUES (3, 1, ''2024-01-02'')'); CREATE EXTERNAL";
    let reader = reader.replacing("'reader'", "'sunda'").replacing("CREATE EXTERNAL", new_row);
    let printed = reader.with_variable("PG_PASSWORD", "sunda-secret").run("", "docs/guide-parquet.md", "");
    assert_says(printed, &["count\n2\n", "count\n1\n", "\n3,25.99\n"]);
}

#[test]
fn lake_tables() {
    let reader = Reader::new().replacing("2024-01-31", "2124-01-31").replacing("t.city = 'Bandung'", "t.id = 7");
    copy(&lakes::table("paimon"), &reader.home.join("warehouse/shop.db/orders"));
    copy(&lakes::table("hudi"), &reader.home.join("trips"));
    let printed = reader.run("", "docs/lakes.md", "");
    assert_eq!(printed.matches(",customer-7,").count(), 20 + 1);
    assert_says(printed, &["snapshot_id,", ",APPEND,"]);
}

#[test]
#[ignore = "needs metastore-4, s3"]
fn paimon() {
    let reader = Reader::new().with_metastore();
    copy(&lakes::table("paimon"), &reader.home.join("shop.db/orders"));
    copy(&lakes::table("paimon"), &reader.home.join("warehouse/shop.db/orders"));
    let checks =
        "SELECT max(id) FROM orders; SELECT max(id) FROM lake.shop.orders; SHOW SCHEMAS FROM shared LIKE 'default'";
    let printed = reader.with_bucket("warehouse").run("", "docs/paimon.md", checks);
    assert_eq!(values(&printed), ["19999", "19999", "catalog_name,schema_name", "shared,default"]);
}

#[test]
#[ignore = "needs metastore-4, s3"]
fn hudi() {
    let reader = Reader::new().with_metastore();
    copy(&lakes::table("hudi"), &reader.home.join("trips"));
    let checks = "SELECT max(id) FROM trips; SHOW SCHEMAS FROM lake LIKE 'default'";
    let printed = reader.with_bucket("trips").run("", "docs/hudi.md", checks);
    assert_eq!(values(&printed), ["19999", "catalog_name,schema_name", "lake,default"]);
}

#[test]
#[ignore = "needs iceberg-rest"]
fn iceberg() {
    let (reader, built) = (Reader::new(), text(root().join("tests/servers/iceberg-rest/target")));
    copy(&lakes::table("iceberg"), &reader.home.join("copy"));
    copy(&lakes::table("iceberg"), &reader.home.join("warehouse/shop/orders"));
    let class_path = format!("{built}/classes:{}", fs::read_to_string(format!("{built}/classpath")).unwrap());
    let catalog = Peer::start(&class_path, &["sunda.servers.IcebergRest", &text(reader.home.join("warehouse"))]);
    let reader =
        reader.replacing("https://catalog.example.com", &catalog.url).with_variable("CATALOG_TOKEN", "a-token");
    let printed = reader.run("", "docs/iceberg.md", "SELECT max(id) FROM t; SELECT max(id) FROM lake.shop.orders");
    assert_eq!(values(&printed), ["19999", "19999"]);
}

#[test]
#[ignore = "needs metastore-4"]
fn hive_tables() {
    let reader = Reader::new().with_metastore().replacing("day >= DATE '2024-01-01'", "part >= 30");
    hive_tables::write_table(&hive_tables::metastore_uri(4), "shop", "orders");
    reader.write("parts/000000_0", "1,bolt\n");
    let visits = "COPY (SELECT '/a' AS url) TO 'visits/day=2024-01-01/000000_0.parquet'";
    let printed = reader.run(visits, "docs/hive.md", "SELECT * FROM parts, visits");
    assert_eq!(values(&printed), ["count", "1", "100", "id,name,url,day", "1,bolt,/a,2024-01-01"]);
}

#[test]
#[ignore = "needs postgres, trino-postgresql"]
fn trino() {
    let (reader, database) = (Reader::new(), Database::postgres());
    database.run("CREATE TABLE t AS SELECT 7 AS id");
    stdout(&mut shell_in(&reader.home, &blocks("docs/trino.md", "sh").concat()));
    let connector = reader.home.join("plugins/trino_connectors/postgresql");
    std::os::unix::fs::symlink(root().join("target/trino-connectors/postgresql"), connector).unwrap();
    let reader = reader.replacing("jdbc:postgresql://db.example.com/shop", database.url()).replacing("reader", "sunda");
    let checks = "SELECT id FROM pg.public.t; SELECT count(*) AS n FROM nation";
    let printed = reader.with_variable("PG_PASSWORD", "sunda-secret").run("", "docs/trino.md", checks);
    assert_says(printed, &["P,363\n", "id\n7\nn\n25\n"]);
}

/// Against the plugin's stand-in, since the service cannot run here.
#[test]
fn max_compute() {
    let built = text(root().join("plugins/max-compute/target"));
    let service = Peer::start(&format!("{built}/test-classes:{built}/plugin/*"), &["sunda.maxcompute.StandIn"]);
    let options = ["endpoint", "tunnel_endpoint", "access_key", "secret_key"];
    let options = options.map(|key| format!("'mc.{key}' '${{env:MC_{}}}'", key.to_uppercase()));
    let reader = Reader::new()
        .replacing("...", options.join(", "))
        .replacing("\"mc.endpoint\"", "'mc.region' = 'loopback', 'mc.endpoint'")
        .replacing("'mc.default.project' 'shop'", "'mc.region' 'loopback', 'mc.default.project' 'shop'")
        .with_variable("MC_ENDPOINT", format!("{}/api", service.url))
        .with_variable("MC_TUNNEL_ENDPOINT", &service.url)
        .with_variable("MC_ACCESS_KEY", "stand-in-id")
        .with_variable("MC_SECRET_KEY", "stand-in-secret");
    let printed = reader.run("", "docs/max-compute.md", "SELECT * FROM orders WHERE id >= 100 ORDER BY id");
    assert_says(printed, &["id,note\n1,note 1\n4,\n", "id,note,ds\n100,late,20260104\n101,,20260104\n"]);
}

#[test]
fn the_job_in_hiveql_runs() {
    let reader = Reader::new();
    reader.write("visits/day=2024-01-31/000000_0", "ann\thome,shop\t{\"country\": \"no\"}\nbo\thome\t{}\n");
    assert_eq!(reader.run("", "docs/hiveql.md", r"SELECT 'it\'s;' AS s"), "country,_c1,_c2\nNO,home,0.25\ns\nit's;\n");
}

#[test]
fn planning_and_hives_formats() {
    let reader = Reader::new();
    ["a", "b", "c"].into_iter().for_each(|name| reader.write(&format!("visits/{name}"), name));
    assert_says(reader.run("", "docs/planning.md", ""), &["splits=3", "splits_reused=3"]);
    reader.write("parts/000000_0", "1|bolt|m6,steel|\\N\n");
    assert_eq!(reader.run("", "docs/hive-formats.md", ""), "name,material,price\nbolt,steel,\n");
}

#[test]
fn jdbc_types() {
    let reader = Reader::new();
    reader.add_driver("sqlite.jar", "sqlite-jdbc");
    create_shop(&reader.home);
    assert_says(reader.run("", "docs/jdbc-types.md", ""), &["id,Int64", "WHERE", "> ?"]);
}

#[test]
#[ignore = "needs s3"]
fn storage() {
    let reader = Reader::new().replacing("https://s3.example.com", &Folder::in_s3("lake", "sunda").properties[0].1);
    copy(&lakes::table("paimon"), &reader.home.join("stored/shop.db/orders"));
    let reader = reader.replacing("bucket/warehouse", "bucket/stored").with_bucket("stored");
    fs::remove_file(reader.home.join("plugins/hadoop_conf/core-site.xml")).unwrap();
    let reader = reader.with_variable("S3_KEY", "sunda").with_variable("S3_SECRET", "sunda-secret");
    assert_eq!(values(&reader.run("", "docs/storage.md", "")), ["19999"]);
}
