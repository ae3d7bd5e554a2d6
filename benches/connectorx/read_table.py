"""connectorx's side of the JDBC benchmark.

For each line of standard input, "sum" or "count", it reads the table into Arrow over one connection and prints a JSON
array: the rows, the NULLs, and the sum of the values or 0.
"""

import argparse
import ctypes
import json
import sys

import connectorx
import pyarrow as pa
import pyarrow.compute as pc


def numbers(column: pa.Array) -> pa.Array:
    """The values as `sum` in benches/jdbc.rs counts them."""
    if pa.types.is_floating(column.type):
        return column.view(pa.int64())
    if pa.types.is_decimal(column.type):
        return pc.multiply(column.cast(pa.decimal128(12, 2)), 100)
    if pa.types.is_string(column.type):
        return pc.binary_length(column)
    if pa.types.is_date(column.type):
        return column.cast(pa.date32()).view(pa.int32())
    if pa.types.is_timestamp(column.type):
        return column.cast(pa.timestamp("us"))
    return column


def tally(url: str, table: str, sums: bool) -> list[int]:
    rows = connectorx.read_sql(url, f"SELECT * FROM {table}", return_type="arrow")
    chunks = [chunk for column in rows.columns for chunk in column.chunks]
    total = sum(pc.sum(numbers(chunk).cast(pa.int64()), min_count=0).as_py() for chunk in chunks) if sums else 0
    return [rows.num_rows, sum(chunk.null_count for chunk in chunks), ctypes.c_int64(total).value]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("table")
    arguments = parser.parse_args()
    for line in sys.stdin:
        print(json.dumps(tally(arguments.url, arguments.table, line.strip() == "sum")), flush=True)


if __name__ == "__main__":
    main()
