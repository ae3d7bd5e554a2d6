"""The Python package against JPype, JayDeBeApi and JayDeBeApiArrow, from Python's main thread and in one JVM.

Usage: hosts.py POSTGRESQL_DRIVER_JAR     It needs TEST_POSTGRES_PORT, which bin/servers sets.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import jaydebeapi
import jaydebeapiarrow
import jpype
import pyarrow as pa
import pyarrow.compute as pc
import sunda

FUNCTION_ROWS, DUCKDB_ROWS, DATABASE_ROWS = 10_000_000, 2_000_000, 5_000_000
ROUNDS = 3
SOURCES = {
    "Next": "public Long evaluate(Long x) { return x == null ? null : x + 1; }",
    "Mask": 'public String evaluate(String s) { return s == null ? null : "****" + s.substring(s.length() - 4); }',
}
URL = f"jdbc:postgresql://127.0.0.1:{os.environ['TEST_POSTGRES_PORT']}/postgres"
LOGIN = {"user": "sunda", "password": "sunda-secret"}
SELECT = "SELECT * FROM hosts_bench"


def compare(work: str, rows: int, sides: dict[str, Callable[[], object]]) -> None:
    """The sides take turns, and must give one answer. A side that takes over 10 s needs no second round to be warm."""
    best: dict[str, float] = {}
    answers = set()
    for _ in range(ROUNDS):
        for name, side in sides.items():
            if best.get(name, 0) < 10:
                started = time.perf_counter()
                answers.add(side())
                best[name] = min(best.get(name, float("inf")), time.perf_counter() - started)
    if len(answers) != 1:
        sys.exit(f"error: {work} gave different answers: {answers}")
    ours = best.pop("Sunda")
    for name, seconds in best.items():
        print("figure", work, ours / rows * 1e9, name, seconds / rows * 1e9, "ns", sep="\t", flush=True)


def functions(classes: Path) -> None:
    numbers, ours, theirs = (
        pa.arange(0, FUNCTION_ROWS),
        sunda.function("Next", classes),
        jpype.JClass("Next")().evaluate,
    )
    listed = numbers.to_pylist()
    sides = {"Sunda": lambda: ours(numbers)[-1].as_py(), "JPype": lambda: int([theirs(it) for it in listed][-1])}
    compare("`Long evaluate(Long)`", FUNCTION_ROWS, sides)


def inside_duckdb(classes: Path) -> None:
    engine, theirs = duckdb.connect(), jpype.JClass("Mask")().evaluate
    engine.execute(f"CREATE TABLE t AS SELECT '+62812' || (1000000 + range) AS phone FROM range({DUCKDB_ROWS})")
    sunda.function("Mask", classes).register(engine, "ours", ["VARCHAR"])

    def through_jpype(phones: pa.ChunkedArray) -> pa.Array:
        return pa.array([str(theirs(it)) for it in phones.to_pylist()], pa.string())

    engine.create_function("theirs", through_jpype, ["VARCHAR"], "VARCHAR", type="arrow")

    def query(name: str) -> Callable[[], object]:
        return lambda: engine.sql(f"SELECT sum(hash({name}(phone))) FROM t").fetchall()[0]

    compare("A string function in DuckDB", DUCKDB_ROWS, {"Sunda": query("ours"), "JPype": query("theirs")})


def tally(table: pa.Table) -> object:
    return table.num_rows, pc.sum(table[0]).as_py(), pc.sum(pc.binary_length(table[3])).as_py()


def from_postgres(driver: str) -> None:
    ours = sunda.connect(URL, driver, user=LOGIN["user"], password=LOGIN["password"])
    rows = f"SELECT n::bigint AS id, n % 1000 AS quantity, n / 7::float8 AS score, 'customer-' || n AS name FROM generate_series(1, {DATABASE_ROWS}) n"
    ours.cursor().execute(f"CREATE TABLE hosts_bench AS {rows}")
    ours.commit()
    # Without these options the driver would hold the whole result on the Java heap.
    peers = [
        it.connect("org.postgresql.Driver", URL, LOGIN | {"defaultRowFetchSize": "8192"})
        for it in (jaydebeapi, jaydebeapiarrow)
    ]
    for peer in peers:
        peer.jconn.setAutoCommit(False)

    def with_sunda() -> object:
        with ours.cursor() as cursor:
            return tally(cursor.execute(SELECT).fetch_arrow_table())

    def with_jaydebeapi() -> object:
        with peers[0].cursor() as cursor:
            cursor.execute(SELECT)
            ids, quantities, scores, names = zip(*cursor.fetchall(), strict=True)
        return tally(pa.table([ids, quantities, scores, [str(it) for it in names]], names=list("abcd")))

    def with_its_arrow_fork() -> object:
        with peers[1].cursor() as cursor:
            cursor.execute(SELECT)
            return tally(cursor.fetch_arrow_table())

    sides = {"Sunda": with_sunda, "JayDeBeApiArrow": with_its_arrow_fork, "JayDeBeApi": with_jaydebeapi}
    compare("PostgreSQL into Arrow", DATABASE_ROWS, sides)


def main(driver: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        classes = Path(scratch)
        for name, method in SOURCES.items():
            (classes / f"{name}.java").write_text(f"public class {name} {{ {method} }}", encoding="utf-8")
        subprocess.run(["javac", *classes.glob("*.java")], check=True)
        arrow_jars = Path(jaydebeapiarrow.__file__).parent.glob("lib/*.jar")
        jpype.startJVM(
            "--add-opens=java.base/java.nio=ALL-UNNAMED", classpath=[classes, driver, *arrow_jars], convertStrings=True
        )
        functions(classes)
        inside_duckdb(classes)
        from_postgres(driver)


if __name__ == "__main__":
    main(sys.argv[1])
