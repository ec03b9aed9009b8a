"""Many games of Bar Limit, summed up."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from oddslib.drinking.alcohol import NUDGE, UK_UNITS
from oddslib.drinking.histograms import Figures, Histograms, tally_of
from oddslib.drinking.quantities import CAUSES, WAYS_OUT
from oddslib.drinking.setups import HEAVIEST, BarSetup
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import (
    Estimate,
    Floats,
    chance_estimate,
    histogram_mean,
    histogram_quantile,
    side_columns,
)
from oddslib.strategies.registry import label

_QUANTILES = {"p10": 0.1, "median": 0.5, "p90": 0.9}
_GLASS_OZ_A_PLAYER = 11
_MOST_DRINKS = "heaviest drinker's standard drinks"
_ANYONE_OVER = "anyone over the threshold"


@dataclass(frozen=True)
class GameSampler:
    setup: BarSetup

    @property
    def chunk_range(self) -> tuple[int, int]:
        return 200, self.setup.games_per_chunk

    def figures(self, chunk: Chunk) -> Figures:
        games = self.setup.by_field(self.setup.play(chunk))
        most_alcohol = games["strong_shots"].max(axis=0)
        return {
            **{k: games[k] for k in ("shots", *CAUSES, "hands", "win", "strong_shots", "over")},
            # One more than the hands after which a seat left that way, or 0 if it did not.
            **{
                way: (games["hands"] + 1) * (games["exit"] == n)
                for n, way in enumerate(WAYS_OUT, 1)
            },
            "anyone_over": games["over"].max(axis=0),
            "drunk": games["shots"].sum(axis=0),
            "heaviest": games["shots"].max(axis=0),
            "length": games["hands"].max(axis=0),
            "pot": games["pot"].max(axis=0),
            "most_alcohol": most_alcohol,
            "most_alcohol_rounded": most_alcohol.round().astype(np.int64),
        }

    def __call__(self, chunk: Chunk) -> Tally:
        return tally_of(self.figures(chunk))

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(Summary(self, tally, count).mean("shots").stderr.max())


class Summary(Histograms):
    """Each `by_` method gives the columns of a result."""

    def __init__(self, sampler: GameSampler, tally: Tally, games: int) -> None:
        super().__init__(sampler.figures, tally, games)
        self._setup, self._seats = sampler.setup, len(sampler.setup.drinkers)

    def _chance(self, games: Any) -> Estimate:
        return chance_estimate(games, self.count)

    def _sides(self, estimates: dict[str, Estimate]) -> dict[str, Any]:
        return side_columns(estimates, games=self.count, method="sample")

    def by_player(self) -> dict[str, Any]:
        setup, shots = self._setup, self.mean("shots")
        drinks = self.mean("strong_shots").scaled(setup.beers.drinks_per_shot)
        others = {
            **{cause: self.mean(cause) for cause in CAUSES},
            "standard_drinks": drinks,
            "win": self.chance("win"),
            "hands_per_game": self.mean("length"),
            **{f"shots_{name}": self.quantile("shots", at) for name, at in _QUANTILES.items()},
            "uk_units": drinks.scaled(UK_UNITS),
            "over_threshold": self.chance("over"),
            **{way: self.chance(way) for way in WAYS_OUT},
            "hands_played": self.mean("hands"),
        }
        return {
            "player": setup.names,
            "strategy": [label(entry) for entry in setup.entries],
            **shots.columns("shots"),
            **self._sides(others),
            "stops_at": setup.tolerance_words,
            "drunk_before": np.array([drinker.drunk for drinker in setup.drinkers]),
        }

    def by_shots(self) -> dict[str, Any]:
        counts = np.vstack([self.counts["shots"], self.counts["heaviest"]])
        seen = np.flatnonzero(counts.any(axis=0))
        shots = np.arange(seen[0], seen[-1] + 1)
        counts = counts[:, shots]
        chance = self._chance(counts.ravel())
        at_least = self._chance(counts[:, ::-1].cumsum(axis=1)[:, ::-1].ravel())
        return {
            "player": np.repeat([*self._setup.names, HEAVIEST], len(shots)).tolist(),
            "shots": np.tile(shots, len(counts)),
            "standard_drinks": np.tile(shots, len(counts)) * self._setup.beers.mean_drinks_per_shot,
            **chance.columns("probability"),
            **self._sides({"at_least": at_least}),
        }

    def by_hand(self) -> dict[str, Any]:
        longest = max(1, np.flatnonzero(self.counts["length"])[-1])
        left = {way: np.pad(self.counts[way][:, 1:], [(0, 0), (0, 1)]) for way in WAYS_OUT}
        gone = {way: n.cumsum(axis=1)[:, 1 : longest + 1].ravel() for way, n in left.items()}
        still_in = self._chance(self.count - sum(gone.values()))
        return {
            "player": np.repeat(self._setup.names, longest).tolist(),
            "hand": np.tile(np.arange(1, longest + 1), self._seats),
            **still_in.columns("still_in"),
            **self._sides({way: self._chance(games) for way, games in gone.items()}),
        }

    def by_host(self) -> dict[str, Any]:
        setup, amounts, brought = self._setup, self.amounts, sum(self._setup.stacks)
        beers = setup.beers
        glasses = self._seats * math.ceil(_GLASS_OZ_A_PLAYER / beers.shot_oz - NUDGE)
        measures = {
            "cans brought": ("drunk", 0 * amounts + setup.cans_left()),
            "cans opened": ("drunk", np.ceil(amounts * beers.cans_per_shot - NUDGE)),
            "cans left over": ("drunk", setup.cans_left(amounts)),
            "shots drunk": ("drunk", amounts),
            "shots left over": ("drunk", brought + setup.carried - amounts),
            "glasses needed": ("drunk", 0 * amounts + glasses),
            "shots in the largest pot": ("pot", amounts),
            "hands": ("length", amounts),
            "hours": ("length", amounts * setup.minutes_per_hand / 60),
            "heaviest drinker's shots": ("heaviest", amounts),
            _MOST_DRINKS: ("most_alcohol_rounded", amounts * beers.drinks_per_shot),
            _ANYONE_OVER: ("anyone_over", amounts.clip(0, 1)),
        }
        found = {name: self._spread(*measure) for name, measure in measures.items()}
        found[_MOST_DRINKS]["mean"] = self.mean("most_alcohol").scaled(beers.drinks_per_shot)
        found[_ANYONE_OVER]["mean"] = self.chance("anyone_over")
        columns = {k: Estimate.joined(row[k] for row in found.values()) for k in found["hands"]}
        return {
            "measure": list(measures),
            **columns.pop("mean").columns("mean"),
            **self._sides(columns),
        }

    def _spread(self, figure: str, values: Floats) -> dict[str, Estimate]:
        """The mean and quantiles of a measure that has these `values` as the figure counts up."""
        if values.min() == values.max():
            return dict.fromkeys(("mean", *_QUANTILES), Estimate.exact(values[0]))
        order = np.argsort(values, kind="stable")
        counts, values = self.counts[figure][order], values[order]
        return {
            "mean": histogram_mean(counts, values, np.diff(values).max()),
            **{name: histogram_quantile(counts, values, at) for name, at in _QUANTILES.items()},
        }
