"""Many games of Bar Limit, summed up. All come from histograms, so memory stays flat."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from oddslib._ext.drinking.bar_state import EXITS
from oddslib.drinking.alcohol import NUDGE, UK_UNITS
from oddslib.drinking.quantities import CAUSES
from oddslib.drinking.setups import HEAVIEST, BarSetup, by_field
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import (
    Estimate,
    Floats,
    chance_estimate,
    histogram_mean,
    histogram_quantile,
    mean_estimate,
    side_columns,
)
from oddslib.strategies.registry import label

WAYS_OUT = tuple(way.replace(" ", "_") for way in EXITS[1:])
# Each way out counts the hand on which a seat left that way, or 0 if it did not.
_OF_SEAT = ("shots", *CAUSES, "hands", *WAYS_OUT, "over")
_OF_TABLE = ("drunk", "heaviest", "length", "pot", "anyone_over", "most_alcohol")
_QUANTILES = {"p10": 0.1, "median": 0.5, "p90": 0.9}
_GLASS_OZ_A_PLAYER = 11
_MOST_DRINKS = "heaviest drinker's standard drinks"
_ANYONE_OVER = "anyone over the threshold"


def histograms_and_sums(counted: Tally, measured: Floats) -> Tally:
    """A histogram of each row of whole numbers, then the sum and squares of each other row."""
    bins = max(counted.max() + 1, 2)
    places = counted + bins * np.arange(len(counted))[:, None]
    counts = np.bincount(places.ravel(), minlength=bins * len(counted)).reshape(-1, bins)
    sums = np.zeros((len(measured), bins))
    sums[:, 0], sums[:, 1] = measured.sum(axis=1), (measured * measured).sum(axis=1)
    return np.vstack([counts, sums])


@dataclass(frozen=True)
class GameSampler:
    """Its tally has a histogram for each measure of each seat, and then for the table's.

    Alcohol does not come in whole shots where beers differ, so the last rows hold its sum and its
    sum of squares, for each seat and for whoever had most.
    """

    setup: BarSetup

    @property
    def chunk_range(self) -> tuple[int, int]:
        return 200, self.setup.games_per_chunk

    def __call__(self, chunk: Chunk) -> Tally:
        games = by_field(self.setup.play(chunk))
        for code, way in enumerate(WAYS_OUT, 1):
            games[way] = games["hands"] * (games["exit"] == code)
        alcohol = np.vstack([games["strong_shots"], games["strong_shots"].max(axis=0)])
        games["over"] = self.setup.over_threshold(games["strong_shots"])
        largest = [games[name].max(axis=0) for name in ("shots", "hands", "pot", "over")]
        largest.append(alcohol[-1].round().astype(np.int64))
        rows = np.vstack(
            [*(games[name] for name in _OF_SEAT), games["shots"].sum(axis=0), *largest]
        )
        return histograms_and_sums(rows, alcohol)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(Summary(self.setup, tally, count).mean("shots").stderr.max())


class Summary:
    """Each `by_` method gives the columns of a result."""

    def __init__(self, setup: BarSetup, tally: Tally, games: int) -> None:
        self._setup, self._games, self._seats = setup, games, len(setup.drinkers)
        self._amounts = np.arange(tally.shape[1], dtype=float)
        tally, moments = np.split(tally, [-self._seats - 1])
        alcohol = mean_estimate(moments[:, 0], moments[:, 1], games, step=1)
        self._drinks = alcohol.scaled(setup.beers.drinks_per_shot)
        of_seats = tally[: -len(_OF_TABLE)].reshape(len(_OF_SEAT), self._seats, -1)
        self._counts: dict[str, Floats] = dict(
            zip((*_OF_SEAT, *_OF_TABLE), (*of_seats, *tally[-len(_OF_TABLE) :]), strict=True)
        )

    def mean(self, measure: str) -> Estimate:
        return histogram_mean(self._counts[measure], self._amounts, step=1)

    def _chance(self, games: Any) -> Estimate:
        return chance_estimate(games, self._games)

    def _sides(self, estimates: dict[str, Estimate]) -> dict[str, Any]:
        return side_columns(estimates, games=self._games, method="sample")

    def by_player(self) -> dict[str, Any]:
        setup, shots, counts = self._setup, self.mean("shots"), self._counts["shots"]
        left = {way: self._games - self._counts[way][:, 0] for way in WAYS_OUT}
        drinks = self._drinks.taken(slice(-1))
        others = {
            **{cause: self.mean(cause) for cause in CAUSES},
            "standard_drinks": drinks,
            "win": self._chance(self._games - sum(left.values())),
            "hands_per_game": self.mean("length"),
            **{
                f"shots_{name}": histogram_quantile(counts, self._amounts, share)
                for name, share in _QUANTILES.items()
            },
            "uk_units": drinks.scaled(UK_UNITS),
            "over_threshold": self._chance(self._counts["over"][:, 1]),
            **{way: self._chance(games) for way, games in left.items()},
            "hands_played": self.mean("hands"),
        }
        return {
            "player": setup.names,
            "strategy": [label(entry) for entry in setup.entries],
            "shots": shots.value,
            **shots.error_columns(),
            **self._sides(others),
            "stops_at": setup.tolerance_words,
        }

    def by_shots(self) -> dict[str, Any]:
        counts = np.vstack([self._counts["shots"], self._counts["heaviest"]])
        seen = np.flatnonzero(counts.any(axis=0))
        shots = np.arange(seen[0], seen[-1] + 1)
        counts = counts[:, shots]
        chance = self._chance(counts.ravel())
        at_least = self._chance(counts[:, ::-1].cumsum(axis=1)[:, ::-1].ravel())
        return {
            "player": np.repeat([*self._setup.names, HEAVIEST], len(shots)).tolist(),
            "shots": np.tile(shots, len(counts)),
            "standard_drinks": np.tile(shots, len(counts)) * self._setup.beers.mean_drinks_per_shot,
            "probability": chance.value,
            **chance.error_columns(),
            **self._sides({"at_least": at_least}),
        }

    def by_hand(self) -> dict[str, Any]:
        longest = np.flatnonzero(self._counts["length"])[-1]
        gone = {way: self._counts[way][:, 1 : longest + 1].cumsum(1).ravel() for way in WAYS_OUT}
        still_in = self._chance(self._games - sum(gone.values()))
        return {
            "player": np.repeat(self._setup.names, longest).tolist(),
            "hand": np.tile(np.arange(1, longest + 1), self._seats),
            "still_in": still_in.value,
            **still_in.error_columns(),
            **self._sides({way: self._chance(games) for way, games in gone.items()}),
        }

    def by_host(self) -> dict[str, Any]:
        setup, amounts, brought = self._setup, self._amounts, sum(self._setup.stacks)
        beers = setup.beers
        glasses = self._seats * math.ceil(_GLASS_OZ_A_PLAYER / beers.shot_oz - NUDGE)
        measures = {
            "cans brought": ("drunk", 0 * amounts + beers.cans_brought),
            "cans opened": ("drunk", np.ceil(amounts * beers.cans_per_shot - NUDGE)),
            "cans left over": ("drunk", beers.cans_left(amounts)),
            "shots drunk": ("drunk", amounts),
            "shots left over": ("drunk", brought - amounts),
            "glasses needed": ("drunk", 0 * amounts + glasses),
            "shots in the largest pot": ("pot", amounts),
            "hands": ("length", amounts),
            "hours": ("length", amounts * setup.minutes_per_hand / 60),
            "heaviest drinker's shots": ("heaviest", amounts),
            _MOST_DRINKS: ("most_alcohol", amounts * beers.drinks_per_shot),
            _ANYONE_OVER: ("anyone_over", amounts.clip(0, 1)),
        }
        means, *quantiles = np.array(
            [
                self._spread(self._counts[source], values, name == _ANYONE_OVER)
                for name, (source, values) in measures.items()
            ]
        ).transpose(1, 2, 0)
        means[:, list(measures).index(_MOST_DRINKS)] = self._drinks.taken(-1)
        mean = Estimate(*means)
        return {
            "measure": list(measures),
            "mean": mean.value,
            **mean.error_columns(),
            **self._sides({k: Estimate(*q) for k, q in zip(_QUANTILES, quantiles, strict=True)}),
        }

    def _spread(self, counts: Floats, values: Floats, is_chance: bool) -> list[Estimate]:
        """A measure's mean and quantiles."""
        if values.min() == values.max() and not is_chance:
            return [Estimate.exact(values[0])] * (1 + len(_QUANTILES))
        order = np.argsort(values, kind="stable")
        counts, values = counts[order], values[order]
        step = np.diff(values).max()
        return [
            self._chance(counts @ values) if is_chance else histogram_mean(counts, values, step),
            *(histogram_quantile(counts, values, share) for share in _QUANTILES.values()),
        ]
