"""The command's start-up, and a report on a large result."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import oddslib as ol
from benchmarks.harness import Row, best_seconds, memory_row, time_row
from benchmarks.studies import write_spots


def rows() -> Iterator[Row]:
    def run(*command: object) -> None:
        subprocess.run(list(map(str, command)), capture_output=True, check=True)

    ours, pandas = best_seconds(
        lambda: run(Path(sys.executable).with_name("oddslib"), "--help"),
        lambda: run(sys.executable, "-c", "import pandas"),
    )
    yield time_row("`oddslib --help`, against importing pandas", ours, pandas, 1)

    with tempfile.TemporaryDirectory() as scratch:
        spots, folder, page = (Path(scratch, name) for name in ("spots.csv", "out", "page.html"))
        write_spots(spots, 50_000)  # two result rows each
        ol.run_study(spots, folder, progress=False)
        work = "a report on 100,000 result rows"
        yield memory_row(work, f"ol.write_report({str(folder)!r}, {str(page)!r})", 1000)
        size = page.stat().st_size / 1e6
        yield Row(f"Size, {work}", f"{size:.2f} MB", "5 MB allowed", size / 5, 1, at_most=True)
