"""Nights of Bar Limit, summed up. Games follow one another, and drink carries over."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from oddslib._ext.drinking.bar_state import ALCOHOL_PER_SHOT
from oddslib._ext.drinking.nights import OF_NIGHT, OF_SEAT, play_nights
from oddslib.drinking.alcohol import NUDGE
from oddslib.drinking.histograms import Figures, Histograms, tally_of
from oddslib.drinking.searches import Search, Trial
from oddslib.drinking.setups import BarSetup, GamesByField
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, range_of_chances
from oddslib.montecarlo.options import Stop
from oddslib.strategies.pace import chunk_limit

MAX_NIGHT_HANDS = 10_000
# The share of nights that the beer and the glasses should be enough for.
ENOUGH = 0.9


@dataclass(frozen=True)
class Night:
    setup: BarSetup
    hours: float
    minutes_between_games: float
    refills: bool = True
    most_games: int = MAX_NIGHT_HANDS

    def changed(self, **changes: Any) -> Self:
        """With other fields in its set-up."""
        return replace(self, setup=replace(self.setup, **changes))

    def sampled(self, executor: Executor, name: str, stop: Stop) -> "NightSummary":
        return NightSummary(self, *executor.sample(name, self, stop))

    def tried(self, nights: int) -> Search["NightSummary"]:
        return NightSummary(self, (yield Trial(self, nights)), nights)

    @property
    def hands(self) -> float:
        """How many there is time for, if no game ends."""
        return self.hours * 60 / self.setup.minutes_per_hand + NUDGE

    @property
    def chunk_range(self) -> tuple[int, int]:
        decisions = int(self.hands) * len(self.setup.drinkers)
        most = (4000 if self.setup.runs_python else 150_000) // decisions
        return 200, chunk_limit(most, self.setup.entries)

    def play(self, chunk: Chunk) -> GamesByField:
        """Each figure by night, and first by seat if it has one."""
        pause = self.minutes_between_games / self.setup.minutes_per_hand
        evening, seed = (self.hands, pause, self.most_games), kernel_seed(chunk.job_seed)
        seats, nights = play_nights(
            self.setup.table(), *evening, self.refills, seed, chunk.start, chunk.size
        )
        figures = [*seats.transpose(1, 2, 0), *nights.T]
        return dict(zip((*OF_SEAT, *OF_NIGHT), figures, strict=True))

    def figures(self, chunk: Chunk) -> Figures:
        setup, beers, nights = self.setup, self.setup.beers, self.play(chunk)
        strong_shots, refilled = nights.pop("alcohol") / ALCOHOL_PER_SHOT, nights.pop("refilled")
        drinks, over = strong_shots * beers.drinks_per_shot, setup.over_threshold(strong_shots)
        minutes = nights["hands"] * setup.minutes_per_hand
        extra = [
            refilled[at].sum(axis=0) * beers.shot_oz / oz for (oz, _), at in beers.kinds.items()
        ]
        return nights | {
            "drinks": drinks,
            "heaviest": drinks.max(axis=0),
            "over": over,
            "anyone_over": over.max(axis=0),
            "hours": (minutes + nights["breaks"] * self.minutes_between_games) / 60,
            "cans_poured": _whole(setup.cans_left() + refilled.sum(axis=0) * beers.cans_per_shot),
            "cans_drunk": _whole(nights["shots"].sum(axis=0) * beers.cans_per_shot),
            # Beyond what was brought, for each kind of beer.
            "extra_cans": _whole(np.array(extra)),
        }

    def __call__(self, chunk: Chunk) -> Tally:
        return tally_of(self.figures(chunk))

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(NightSummary(self, tally, count).drinks.stderr.max())


def _whole(cans: Any) -> Any:
    return np.ceil(cans - NUDGE).astype(np.int64)


class NightSummary(Histograms):
    def __init__(self, night: Night, tally: Tally, count: int) -> None:
        super().__init__(night.figures, tally, count)
        self.night, per_shot = night, night.setup.beers.drinks_per_shot
        self.drinks, self.heaviest = self.mean("drinks", per_shot), self.mean("heaviest", per_shot)
        self.hours = self.mean("hours", night.setup.minutes_per_hand / 60)

    def enough(self, name: str) -> Estimate:
        return self.quantile(name, ENOUGH)

    @property
    def extra_cans(self) -> Estimate:
        """Of all kinds together. They go up and down together, so their errors are added."""
        return Estimate(*(part.sum() for part in self.enough("extra_cans")))

    @property
    def win_gap(self) -> Estimate:
        """The best less the worst chance of winning the first game."""
        if self.night.setup.seats_are_alike:
            return Estimate.exact(np.zeros(()))
        return range_of_chances(self.counts["won_first"][:, 1], self.count)
