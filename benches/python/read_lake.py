"""Each lake format's own Python package, on as many threads as it likes."""

import argparse
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
from hudi import HudiTable
from pyiceberg.table import StaticTable
from pypaimon import CatalogFactory
from tally import serve

COLUMNS = ["id", "quantity", "score", "name", "note", "day", "active"]


def read_paimon(table: Path) -> pa.Table:
    catalog = CatalogFactory.create({"warehouse": str(table.parents[1])})
    builder = catalog.get_table(f"{table.parent.stem}.{table.name}").new_read_builder()
    return builder.new_read().to_arrow(builder.new_scan().plan().splits())


def read_hudi(table: Path) -> pa.Table:
    return pa.Table.from_batches(HudiTable(str(table)).read())


def read_iceberg(table: Path) -> pa.Table:
    return StaticTable.from_metadata(str(table)).scan().to_arrow()


READERS: dict[str, Callable[[Path], pa.Table]] = {"paimon": read_paimon, "hudi": read_hudi, "iceberg": read_iceberg}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("format", choices=READERS)
    parser.add_argument("table", type=Path)
    arguments = parser.parse_args()
    serve(lambda: READERS[arguments.format](arguments.table).select(COLUMNS))


if __name__ == "__main__":
    main()
