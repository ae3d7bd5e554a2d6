"""Spark's side of the benchmark of Hive functions. Prints one JSON object on standard output."""

import argparse
import json
import statistics
import time
from pathlib import Path

from local_spark import local_spark
from pyspark.sql import Row, SparkSession

WARM_UPS = 2
TIMED_RUNS = 5
CREATE_MASK = "CREATE TEMPORARY FUNCTION mask_text AS 'bench.hive.MaskText'"
CREATE_TOTAL = "CREATE TEMPORARY FUNCTION total AS 'bench.hive.SumLongs'"


def measure(spark: SparkSession, query: str) -> tuple[float, list[Row]]:
    """Gives the median seconds of a warm query, and its rows."""
    seconds = []
    for _ in range(WARM_UPS + TIMED_RUNS):
        start = time.perf_counter()
        rows = spark.sql(query).collect()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[WARM_UPS:]), rows


def warm(spark: SparkSession, parquet: Path) -> dict[str, object]:
    spark.sql(CREATE_MASK)
    spark.sql(CREATE_TOTAL)
    spark.read.parquet(str(parquet)).createOrReplaceTempView("t")
    scalar_seconds, lengths = measure(spark, "SELECT sum(length(mask_text(s))) FROM t")
    aggregate_seconds, totals = measure(spark, "SELECT k, total(v) FROM t GROUP BY k")
    return {
        "scalar_seconds": scalar_seconds,
        "scalar_answer": lengths[0][0],
        "aggregate_seconds": aggregate_seconds,
        "aggregate_answer": sum(total for _, total in totals if total is not None),
    }


def first(spark: SparkSession) -> dict[str, object]:
    spark.sql(CREATE_MASK)
    return {"answer": spark.sql("SELECT mask_text('abcdefgh')").collect()[0][0]}


def existing_path(text: str) -> Path:
    path = Path(text).resolve()
    if not path.exists():
        raise argparse.ArgumentTypeError(f"{path} does not exist")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    warm_mode = modes.add_parser("warm", help="time a scalar and an aggregate query")
    warm_mode.add_argument("parquet", type=existing_path, help="a folder with the columns s STRING, k INT, v BIGINT")
    first_mode = modes.add_parser("first", help="print one result as soon as possible")
    for mode in (warm_mode, first_mode):
        mode.add_argument("jar", type=existing_path, help="the jar with the classes of bench.hive")
    arguments = parser.parse_args()
    settings = {
        "spark.driver.extraClassPath": str(arguments.jar),
        # At its default of 128 groups, Spark stops hashing a Hive aggregate and sorts every row.
        "spark.sql.objectHashAggregate.sortBased.fallbackThreshold": str(2**21),
    }
    with local_spark(settings) as spark:
        result = warm(spark, arguments.parquet) if arguments.mode == "warm" else first(spark)
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
