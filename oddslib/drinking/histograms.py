"""Tallies whose size does not grow with the games: histograms of counts, and sums of the rest."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import (
    Estimate,
    Floats,
    chance_estimate,
    histogram_mean,
    histogram_quantile,
    mean_estimate,
)

# Figures by name. Each has a value for every game, or a row of them for every seat.
Figures = Mapping[str, Any]


def tally_of(figures: Figures) -> Tally:
    """A row for each: a histogram if it is in whole numbers, or else its sum and its squares."""
    rows = [
        np.array([row.sum(), (row * row).sum()]) if row.dtype == float else np.bincount(row)
        for each in figures.values()
        for row in np.atleast_2d(each)
    ]
    tally = np.zeros((len(rows), max(2, *map(len, rows))))
    for padded, row in zip(tally, rows, strict=True):
        padded[: len(row)] = row
    return tally


class Histograms:
    """Reads a tally of `count` games. The `figures` of no games tell what its rows are."""

    def __init__(self, figures: Callable[[Chunk], Any], tally: Tally, count: int) -> None:
        self.count, self.amounts = count, np.arange(tally.shape[1], dtype=float)
        self._layout, rows = figures(Chunk(figures, 0, 0, 0)), iter(tally)
        self.counts: dict[str, Floats] = {
            name: np.array([next(rows) for _ in each]) if each.ndim > 1 else next(rows)
            for name, each in self._layout.items()
        }

    def mean(self, name: str, step: float = 1) -> Estimate:
        """`step` is the least by which the figure can change."""
        counts = self.counts[name]
        if self._layout[name].dtype == float:
            return mean_estimate(counts[..., 0], counts[..., 1], self.count, step=step)
        return histogram_mean(counts, self.amounts, step)

    def chance(self, name: str) -> Estimate:
        """That the figure is not zero."""
        return chance_estimate(self.count - self.counts[name][..., 0], self.count)

    def quantile(self, name: str, share: float) -> Estimate:
        return histogram_quantile(self.counts[name], self.amounts, share)
