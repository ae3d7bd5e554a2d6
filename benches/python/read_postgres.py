"""connectorx, reading a table into Arrow over one connection."""

import argparse

import connectorx
from tally import serve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("table")
    arguments = parser.parse_args()
    serve(lambda: connectorx.read_sql(arguments.url, f"SELECT * FROM {arguments.table}", return_type="arrow"))


if __name__ == "__main__":
    main()
