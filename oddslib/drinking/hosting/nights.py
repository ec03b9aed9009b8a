"""Nights of Bar Limit, summed up. Games follow one another, and drink carries over."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from oddslib._ext.drinking.bar_state import ALCOHOL_PER_SHOT
from oddslib._ext.drinking.nights import OF_NIGHT, OF_SEAT, play_nights
from oddslib.drinking.alcohol import NUDGE
from oddslib.drinking.histograms import Figures, Histograms, tally_of
from oddslib.drinking.setups import BarSetup, GamesByField
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.intervals import (
    Estimate,
    Floats,
    chance_estimate,
    histogram_quantile,
    range_of_chances,
)

MAX_NIGHT_HANDS = 10_000
# The share of nights that the beer and the glasses should be enough for.
ENOUGH = 0.9


@dataclass(frozen=True)
class Night:
    setup: BarSetup
    hours: float
    minutes_between_games: float

    @property
    def hands(self) -> float:
        """How many there is time for, if no game ends."""
        return self.hours * 60 / self.setup.minutes_per_hand + NUDGE

    @property
    def chunk_range(self) -> tuple[int, int]:
        decisions = int(self.hands) * len(self.setup.drinkers)
        return 200, max(1, (4000 if self.setup.runs_python else 150_000) // decisions)

    def play(self, chunk: Chunk, most_games: int = MAX_NIGHT_HANDS) -> GamesByField:
        """Each figure by night, and first by seat if it has one."""
        pause = self.minutes_between_games / self.setup.minutes_per_hand
        table, seed = self.setup.table(), kernel_seed(chunk.job_seed)
        seats, nights = play_nights(
            table, self.hands, pause, most_games, seed, chunk.start, chunk.size
        )
        figures = [*seats.transpose(1, 2, 0), *nights.T]
        return dict(zip((*OF_SEAT, *OF_NIGHT), figures, strict=True))

    def figures(self, chunk: Chunk) -> Figures:
        setup, nights = self.setup, self.play(chunk)
        strong_shots = nights.pop("alcohol") / ALCOHOL_PER_SHOT
        drinks, over = (
            strong_shots * setup.beers.drinks_per_shot,
            setup.over_threshold(strong_shots),
        )
        minutes = nights["hands"] * setup.minutes_per_hand
        return nights | {
            "drinks": drinks,
            "heaviest": drinks.max(axis=0),
            "over": over,
            "anyone_over": over.max(axis=0),
            "drunk": nights["shots"].sum(axis=0),
            "hours": (minutes + nights["breaks"] * self.minutes_between_games) / 60,
        }

    def __call__(self, chunk: Chunk) -> Tally:
        return tally_of(self.figures(chunk))

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(NightSummary(self, tally, count).drinks.stderr.max())


class NightSummary(Histograms):
    def __init__(self, night: Night, tally: Tally, count: int) -> None:
        super().__init__(night.figures(Chunk(night, 0, 0, 0)), tally, count)
        self._beers = night.setup.beers
        self.drinks = self.mean("drinks", self._beers.drinks_per_shot)
        self.heaviest = self.mean("heaviest", self._beers.drinks_per_shot)
        self.hours = self.mean("hours", night.setup.minutes_per_hand / 60)

    def _whole_cans(self) -> Floats:
        return np.ceil(self.amounts * self._beers.cans_per_shot - NUDGE)

    def cans(self, name: str) -> Estimate:
        """The cans that hold the shots "poured" or "drunk" on nine nights in ten."""
        return histogram_quantile(self.counts[name], self._whole_cans(), ENOUGH)

    def running_short(self) -> tuple[Any, Estimate, Estimate]:
        """Numbers of cans, and the chances that more are poured and that more are drunk."""
        needed = self._whole_cans().astype(np.int64)
        poured, drunk = (np.bincount(needed, self.counts[name]) for name in ("poured", "drunk"))
        cans = np.arange(max(np.flatnonzero(drunk)[0] - 1, 0), np.flatnonzero(poured)[-1] + 1)
        short_of_poured, short_of_drunk = (
            chance_estimate(self.count - nights.cumsum()[cans], self.count)
            for nights in (poured, drunk)
        )
        return cans, short_of_poured, short_of_drunk

    @property
    def win_gap(self) -> Estimate:
        """The best less the worst chance of winning the first game."""
        return range_of_chances(self.counts["won_first"][:, 1], self.count)
