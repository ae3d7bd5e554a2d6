"""Writes a benchmark's figures into docs/performance.md, and draws docs/performance.svg from that page.

Usage: BENCHMARK | report.py [NAME JDK]     Without a name, the figures are only shown.

A figure is a line with "figure", the work, our number, the baseline, its number and the unit, between tabs.
"""

import math
import re
import sys
from html import escape
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs/performance.md"
CHART = PAGE.with_suffix(".svg")
# The tables hold this JDK's figures. Another's ratio is written only where a table has a column for it.
MAIN_JDK = "17"
NANOSECONDS = {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}
RATIO = 4

# Each bar has its benchmark, work and baseline as the page names them, and its label.
BARS = [
    ("python", "`Long evaluate(Long)`", "JPype", "Long function from Python"),
    ("scalar", "`Long` add", "StarRocks's technique", "Long add"),
    ("scalar", "`Long` add", "arrow-rs's own", "Long add"),
    ("scalar", "The string mask", "StarRocks's technique", "String mask"),
    ("sql", "`Long` add", "The built-in `+`", "Long add in SQL"),
    ("sql", "A sum of 1,000 groups", "The built-in `sum`", "Java aggregate in SQL"),
    ("hive", "A `GenericUDF` that masks a string", "Spark 4", "Hive function in SQL"),
    ("hive", "A `GenericUDAF` that sums 1,000 groups", "Spark 4", "Hive aggregate in SQL"),
    ("planning", "A sum over 10,000 tiny files, cold", "Spark 3.5", "Hive table of 10,000 tiny files"),
    ("postgres", "Reading over one connection", "connectorx", "PostgreSQL into Arrow"),
    ("pushdown", "`GROUP BY`, 3,650 groups", "`psql`", "GROUP BY on PostgreSQL"),
    ("lake", "Iceberg, plain", "pyiceberg", "Iceberg scan"),
    ("lake", "Iceberg, plain", "The `parquet` crate", "Iceberg scan"),
    ("lake", "Hudi, a fifth updated", "hudi-rs", "Hudi scan with updates"),
    ("storage", "200 files of 1 MB", "object_store's own client", "Small Parquet files on S3"),
]


def rounded(value: float, digits: int) -> str:
    places = digits - 1 - math.floor(math.log10(value)) if value > 0 else 0
    return f"{value:,.{max(places, 0)}f}"


def amount(value: float, unit: str) -> str:
    if unit not in NANOSECONDS:
        return f"{rounded(value, 3)} {unit}" if unit else f"{value:.0f}"
    nanoseconds = value * NANOSECONDS[unit]
    unit = next((name for name, size in reversed(NANOSECONDS.items()) if nanoseconds >= size), "ns")
    return f"{rounded(nanoseconds / NANOSECONDS[unit], 3)} {unit}"


def ratio(ours: float, theirs: float, unit: str) -> str:
    def times(factor: float) -> str:
        return rounded(factor, 3 if factor < 2 else 2) + "x"

    if unit not in NANOSECONDS:
        return f"{ours / theirs:.2f}x as much" if theirs else ""
    return f"{times(theirs / ours)} as fast" if ours < theirs else f"{times(ours / theirs)} the time"


def line_of(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |\n"


def table(page: str, benchmark: str) -> tuple[slice, list[str], list[list[str]]]:
    """Gives where the rows of a benchmark's table are in the page, its header and those rows."""
    found = re.search(rf"<!-- bin/bench {benchmark} -->\n\n(.*)\n.*\n((?:\|.*\n)*)", page)
    if not found:
        sys.exit(f"error: {PAGE} has no table under <!-- bin/bench {benchmark} -->; add one")
    header, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in [found[1], *found[2].splitlines()])
    return slice(*found.span(2)), header, rows


def with_row(page: str, benchmark: str, jdk: str, cells: list[str]) -> str:
    place, header, rows = table(page, benchmark)
    row = next((row for row in rows if (row[0], row[2]) == (cells[0], cells[2])), None)
    if jdk == MAIN_JDK and row:
        row[: len(cells)] = cells
    elif jdk == MAIN_JDK:
        rows.append(cells + [""] * (len(header) - len(cells)))
    elif row and f"On JDK {jdk}" in header:
        row[header.index(f"On JDK {jdk}")] = cells[RATIO]
    return page[: place.start] + "".join(map(line_of, rows)) + page[place.stop :]


def chart(page: str) -> str:
    """Bars grow to the right where Sunda is the faster and to the left where it is the slower, on a logarithmic scale."""
    middle, decade, step = 560, 90, 24
    shapes: list[str] = []
    for benchmark, work, baseline, label in BARS:
        for text in (row[RATIO] for row in table(page, benchmark)[2] if (row[0], row[2]) == (work, baseline)):
            y, length = 44 + step * len(shapes), decade * math.log10(float(text.split("x")[0].replace(",", "")))
            wins = text.endswith("as fast")
            left, colour = (middle, "#1a7f64") if wins else (middle - length, "#c2571a")
            peer = re.sub("^The ", "the ", baseline.replace("`", ""))
            shapes.append(
                f'<text x="12" y="{y + 13}">{escape(label)} <tspan fill="#666">against {escape(peer)}</tspan></text>'
                f'<rect x="{left:.1f}" y="{y}" width="{max(length, 1):.1f}" height="17" fill="{colour}"/>'
                f'<text x="{middle + length * wins + 6:.1f}" y="{y + 13}" fill="{colour}">{text}</text>\n'
            )
    height = 52 + step * len(shapes)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="900" height="{height}" font-family="sans-serif" font-size="13">\n'
        '<rect width="100%" height="100%" fill="#fff"/>\n'
        '<text x="12" y="24" font-weight="bold">Sunda against each baseline in the same run, on a logarithmic scale</text>\n'
        f'<path d="M{middle} 38V{height - 8}" stroke="#666"/>\n{"".join(shapes)}</svg>\n'
    )


def main(benchmark: str = "", jdk: str = "") -> None:
    for line in sys.stdin:
        match line.rstrip("\n").split("\t"):
            case ["figure", work, our_text, baseline, their_text, unit]:
                ours, theirs = float(our_text), float(their_text)
                cells = [work, amount(ours, unit), baseline, amount(theirs, unit), ratio(ours, theirs, unit)]
                if benchmark:
                    page = with_row(PAGE.read_text(encoding="utf-8"), benchmark, jdk, cells)
                    PAGE.write_text(page, encoding="utf-8")
                    CHART.write_text(chart(page), encoding="utf-8")
                line = line_of(cells)
        print(line, end="", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
