"""The drinking games."""

from collections.abc import Iterator

from benchmarks.harness import Row, growth_row
from oddslib.drinking.bar_limit import DEFAULT_GAMES


def rows() -> Iterator[Row]:
    yield growth_row("Bar Limit games", "ol.expected_shots(4, games={})", DEFAULT_GAMES)
