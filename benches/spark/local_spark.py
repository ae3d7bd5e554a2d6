"""A Spark for the benchmarks. Spark 3.5 needs JAVA_HOME to be a JDK 17."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pyspark.sql import SparkSession


@contextmanager
def local_spark(more: Mapping[str, str]) -> Iterator[SparkSession]:
    """Runs Spark on two cores and on loopback, with all of its files in a temporary folder."""
    with tempfile.TemporaryDirectory(prefix="spark-bench-") as scratch:
        os.chdir(scratch)  # Derby and the warehouse use the working folder.
        os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="localhost", SPARK_LOCAL_DIRS=scratch)
        settings = {
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.memory": "3g",
            "spark.driver.extraJavaOptions": f'"-Djava.io.tmpdir={scratch}"',
            "spark.hadoop.hive.exec.scratchdir": f"{scratch}/hive",
            "spark.sql.shuffle.partitions": "2",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            **more,
        }
        spark = SparkSession.builder.master("local[2]").config(map=settings).enableHiveSupport().getOrCreate()
        try:
            yield spark
        finally:
            spark.stop()
