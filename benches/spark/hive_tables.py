"""Spark's side of the benchmark of planning. Usage: hive_tables.py METASTORE_URI

Each line of input is a number and a statement. It runs that many at once, and prints their rows as one line of JSON.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

from local_spark import local_spark


def main() -> None:
    settings = {
        "spark.hadoop.hive.metastore.uris": sys.argv[1],
        # Its default lists more than 32 folders with a task for each, which on one machine is only slower.
        "spark.sql.sources.parallelPartitionDiscovery.threshold": "1000000",
    }
    with local_spark(settings) as spark:
        for line in sys.stdin:
            clients, statement = line.split(" ", 1)
            with ThreadPoolExecutor(int(clients)) as threads:
                answers = list(threads.map(lambda text: spark.sql(text).collect(), [statement] * int(clients)))
            print(json.dumps([[row[:2] for row in rows] for rows in answers]), flush=True)


if __name__ == "__main__":
    main()
