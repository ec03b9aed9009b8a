"""Starting stacks that give everyone about the same chance of winning a night's first game."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oddslib._ext.drinking.drinkers import MAX_SHOTS
from oddslib.drinking.hosting.nights import Night
from oddslib.drinking.searches import Search
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Floats, chance_estimate, range_of_chances

# Chances that differ by no more than this are about the same.
_FAIR_GAP = 0.05
STEPS = 24


@dataclass(frozen=True)
class FirstGames:
    """Its tally is how many each seat won."""

    night: Night
    games: int = 0
    tables = 1

    @classmethod
    def with_stacks(cls, night: Night, stacks: Sequence[int], games: int = 0) -> "FirstGames":
        setup = night.setup.changed(beers=night.setup.beers.with_stacks(stacks))
        return cls(dataclasses.replace(night, setup=setup), games)

    @property
    def chunk_range(self) -> tuple[int, int]:
        return self.night.chunk_range

    def __call__(self, chunk: Chunk) -> Tally:
        wins: Tally = self.night.play(chunk, most_games=1)["won_first"].sum(axis=1)
        return wins

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(chance_estimate(tally, count).stderr.max())


def are_fair(wins: Floats, games: int) -> bool:
    """Whether the chances are close, or so few games cannot tell them apart."""
    gap = range_of_chances(wins, games)
    return bool(gap.value <= _FAIR_GAP or gap.low <= 0)


def _shared_out(weights: Floats, total: int) -> list[int]:
    """Whole shots in about these proportions, and at least one each."""
    edges = np.round(weights.cumsum() / weights.sum() * (total - len(weights)))
    stacks: list[int] = (np.diff(edges, prepend=0) + 1).clip(1, MAX_SHOTS).astype(int).tolist()
    return stacks


def fair_stacks(night: Night, games: int) -> Search[Sequence[int]]:
    """Move beer from those who win too often to those who win too seldom.

    A shot may be worth several points of a chance or none at all, so each seat has a step of its
    own, which grows while it keeps its direction and is halved when it turns.
    """
    stacks = night.setup.stacks
    seats, total = len(stacks), sum(stacks)
    noise = np.sqrt((seats - 1) / seats**2 / games)
    weights, steps, last = np.array(stacks, float), np.full(seats, 0.15), np.zeros(seats)
    tried: list[tuple[float, Sequence[int]]] = []
    for _ in range(STEPS):
        shortfall = 1 / seats - (yield FirstGames.with_stacks(night, stacks, games)) / games
        tried.append((float(np.ptp(shortfall)), stacks))
        # The stacks that people chose stand unless they are plainly unfair.
        if abs(shortfall).max() < (3 if len(tried) == 1 else 1) * noise:
            break
        steps = np.minimum(steps * np.where(shortfall * last < 0, 0.5, 1.25), 0.6)
        push, last = np.clip(shortfall / (4 * noise), -1, 1), shortfall
        weights = weights * np.where(push > 0, 1 + steps * push, 1 / (1 - steps * push.clip(max=0)))
        weights = np.maximum(weights, weights.sum() / (4 * total))
        stacks = _shared_out(weights, total)
    return min(tried, key=lambda pair: pair[0])[1]
