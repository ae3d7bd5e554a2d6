"""Spark's side of the benchmarks. Usage: statements.py [KEY=VALUE...]

Each line of input is a number and a statement. It runs that many at once, and prints their rows as one line of JSON.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

from local_spark import local_spark


def main() -> None:
    with local_spark(dict(setting.split("=", 1) for setting in sys.argv[1:])) as spark:
        for line in sys.stdin:
            clients, statement = line.split(" ", 1)
            with ThreadPoolExecutor(int(clients)) as threads:
                answers = list(threads.map(lambda text: spark.sql(text).collect(), [statement] * int(clients)))
            print(json.dumps([[row[:2] for row in rows] for rows in answers]), flush=True)


if __name__ == "__main__":
    main()
