"""Nights of Bar Limit, summed up. Games follow one another, and drink carries over."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from oddslib._ext.drinking.bar_state import ALCOHOL_PER_SHOT
from oddslib._ext.drinking.nights import OF_NIGHT, OF_SEAT, play_nights
from oddslib.drinking.alcohol import NUDGE
from oddslib.drinking.setups import BarSetup, GamesByField
from oddslib.drinking.summaries import histograms_and_sums
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.intervals import (
    Estimate,
    Floats,
    chance_estimate,
    histogram_mean,
    histogram_quantile,
    mean_estimate,
    range_of_chances,
)

MAX_NIGHT_HANDS = 10_000
# The share of nights that the beer and the glasses should be enough for.
ENOUGH = 0.9
_OF_SEAT = ("shots", "games_won", "won_first", "at_limit", "over")
_OF_NIGHT = ("poured", "drunk", "pot", "games", "stopped", "anyone_over")


@dataclass(frozen=True)
class Night:
    """Its tally has histograms, and then sums of each seat's drinks, the most, and the hours."""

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

    def __call__(self, chunk: Chunk) -> Tally:
        setup, nights = self.setup, self.play(chunk)
        strong_shots = nights["alcohol"] / ALCOHOL_PER_SHOT
        nights["over"], nights["drunk"] = setup.over_threshold(strong_shots), nights["shots"].sum(0)
        nights["anyone_over"] = nights["over"].max(axis=0)
        drinks = strong_shots * setup.beers.drinks_per_shot
        minutes = nights["hands"] * setup.minutes_per_hand
        hours = (minutes + nights["breaks"] * self.minutes_between_games) / 60
        return histograms_and_sums(
            np.vstack([nights[name] for name in (*_OF_SEAT, *_OF_NIGHT)]),
            np.vstack([drinks, drinks.max(axis=0), hours]),
        )

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(NightSummary(self, tally, count).drinks.stderr.max())


class NightSummary:
    def __init__(self, night: Night, tally: Tally, count: int) -> None:
        self.count, self._beers, seats = count, night.setup.beers, len(night.setup.drinkers)
        of_seats, of_night, sums = np.split(tally, [len(_OF_SEAT) * seats, -seats - 2])
        histograms = [*of_seats.reshape(len(_OF_SEAT), seats, -1), *of_night]
        self._counts: dict[str, Floats] = dict(zip(_OF_SEAT + _OF_NIGHT, histograms, strict=True))
        self._amounts = np.arange(tally.shape[1], dtype=float)
        steps = [self._beers.drinks_per_shot] * (seats + 1) + [night.setup.minutes_per_hand / 60]
        means = mean_estimate(sums[:, 0], sums[:, 1], count, step=np.array(steps))
        self.drinks, self.heaviest, self.hours = map(means.taken, (slice(seats), -2, -1))

    def mean(self, name: str) -> Estimate:
        return histogram_mean(self._counts[name], self._amounts, step=1)

    def chance(self, name: str) -> Estimate:
        return chance_estimate(self._counts[name][..., 1], self.count)

    def enough(self, name: str) -> Estimate:
        """The amount that nine nights in ten do not pass."""
        return histogram_quantile(self._counts[name], self._amounts, ENOUGH)

    def _whole_cans(self) -> Floats:
        return np.ceil(self._amounts * self._beers.cans_per_shot - NUDGE)

    def cans(self, name: str) -> Estimate:
        """The cans that hold the shots "poured" or "drunk" on nine nights in ten."""
        return histogram_quantile(self._counts[name], self._whole_cans(), ENOUGH)

    def running_short(self) -> tuple[Any, Estimate, Estimate]:
        """Numbers of cans, and the chances that more are poured and that more are drunk."""
        needed = self._whole_cans().astype(np.int64)
        poured, drunk = (np.bincount(needed, self._counts[name]) for name in ("poured", "drunk"))
        cans = np.arange(max(np.flatnonzero(drunk)[0] - 1, 0), np.flatnonzero(poured)[-1] + 1)
        short_of_poured, short_of_drunk = (
            chance_estimate(self.count - nights.cumsum()[cans], self.count)
            for nights in (poured, drunk)
        )
        return cans, short_of_poured, short_of_drunk

    @property
    def win_gap(self) -> Estimate:
        """The best less the worst chance of winning the first game."""
        return range_of_chances(self._counts["won_first"][:, 1], self.count)
