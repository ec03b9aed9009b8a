"""Shrinkage. No peer has it, so the baseline is pokerfast on exact AsAh against a random hand."""

from collections.abc import Iterator

import oddslib as ol
from benchmarks.harness import Row, best_seconds, time_row
from benchmarks.peers import yardstick


def rows() -> Iterator[Row]:
    (deal,) = best_seconds(lambda: ol.discard_values("AsKd7h4c2s", versus="random", threads=1))
    yield time_row("Exact discard values at the deal, v random", deal, yardstick(), 5)
