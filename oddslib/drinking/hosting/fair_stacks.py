"""Starting stacks with which everyone wins about as often: in the first game, or over the night."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from oddslib._ext.drinking.drinkers import MAX_SHOTS
from oddslib.drinking.alcohol import NUDGE
from oddslib.drinking.beers import Beers
from oddslib.drinking.hosting.nights import Night, NightSummary
from oddslib.drinking.searches import Search
from oddslib.montecarlo.intervals import Z_95, Floats

# Shares of the wins that differ by no more than this are about the same.
_FAIR_GAP = 0.05
_STEPS, MOST_TRIALS = 20, 44
# A stack for the night may be as large as any that was given, or else this many half cans.
_MOST_HALVES = 8

Stacks = tuple[int, ...]


def with_stacks(night: Night, stacks: Stacks) -> Night:
    return night.changed(beers=night.setup.beers.with_stacks(stacks))


def are_fair(found: NightSummary) -> bool:
    """Whether the shares of the wins are close, or so few nights cannot tell them apart."""
    wins = found.mean("games_won")
    close = max(_FAIR_GAP * wins.value.sum(), 2 * Z_95 * wins.stderr.max())
    return found.night.setup.seats_are_alike or bool(np.ptp(wins.value) <= close)


class _Trials:
    """Each seat's shortfall from an equal share of the wins, for all the stacks tried so far."""

    def __init__(self, night: Night, games: int) -> None:
        self._night, self._games, seats = night, games, len(night.setup.stacks)
        self._noise = np.sqrt((seats - 1) / seats**2 / games)
        self.shortfalls: dict[Stacks, Floats] = {}

    def shortfall(self, stacks: Stacks) -> Search[Floats]:
        if stacks not in self.shortfalls:
            found = yield from with_stacks(self._night, stacks).tried(self._games)
            wins = found.mean("games_won").value
            self.shortfalls[stacks] = 1 / len(wins) - wins / wins.sum()
        return self.shortfalls[stacks]

    def will_do(self, stacks: Stacks) -> Search[bool]:
        """Simple stacks stand if they are fair by symmetry, or are not plainly unfair."""
        if with_stacks(self._night, stacks).setup.seats_are_alike:
            return True
        gap = np.ptp((yield from self.shortfall(stacks)))
        return bool(gap < max(0.6 * _FAIR_GAP, 2 * self._noise))

    @property
    def best(self) -> Stacks:
        return min(self.shortfalls, key=lambda stacks: float(np.ptp(self.shortfalls[stacks])))

    def walk(self, start: Stacks, pour: Callable[[Floats], tuple[Floats, Stacks]]) -> Search[None]:
        """Move beer from those who win too often to those who win too seldom.

        A shot may be worth several points of a chance or none at all, so each seat has a step of
        its own, which grows while it keeps its direction and is halved when it turns. `pour` gives
        the nearest stacks that are allowed, before and after rounding.
        """
        stacks, weights = start, np.array(start, float)
        steps, last = np.full(len(start), 0.15), np.zeros(len(start))
        for _ in range(_STEPS):
            shortfall = yield from self.shortfall(stacks)
            if abs(shortfall).max() < self._noise:
                return
            steps = np.minimum(steps * np.where(shortfall * last < 0, 0.5, 1.25), 0.6)
            push, last = np.clip(shortfall / (4 * self._noise), -1, 1), shortfall
            weights, stacks = pour(weights * (1 + steps * abs(push)) ** np.sign(push))


def for_one_game(night: Night, games: int) -> Search[Stacks]:
    trials, given = _Trials(night, games), night.setup.beers.stacks
    pour = partial(_same_beer, sum(given))
    for simple in (given, pour(np.ones(len(given)))[1]):
        if (yield from trials.will_do(simple)):
            return simple
    yield from trials.walk(given, pour)
    return trials.best


def for_the_night(night: Night, games: int) -> Search[Stacks]:
    """A short stack also makes for more games, which the walk cannot see. So neighbours follow."""
    trials, beers = _Trials(night, games), night.setup.beers
    pour = partial(_half_cans, beers)
    equal = pour(np.full(len(beers.stacks), np.mean(beers.stacks)))[1]
    for simple in (beers.stacks, equal):
        if (yield from trials.will_do(simple)):
            return simple
    yield from trials.walk(equal, pour)
    while len(trials.shortfalls) < MOST_TRIALS:
        shortfall = trials.shortfalls[trials.best]
        near = (pour(each)[1] for each in _neighbours(beers, trials.best, shortfall))
        untried = next((each for each in near if each not in trials.shortfalls), None)
        if untried is None or np.ptp(shortfall) < _FAIR_GAP / 2:
            break
        yield from trials.shortfall(untried)
    return trials.best


def _neighbours(beers: Beers, stacks: Stacks, shortfall: Floats) -> Iterator[Floats]:
    """Changes to one stack, the likeliest first. A stack matters only once it is short."""
    half = _half_a_can(beers)
    for changed in (np.divide(stacks, 3), stacks - half, stacks + half, np.multiply(stacks, 2)):
        for seat in shortfall.argsort(kind="stable"):
            yield np.where(np.arange(len(stacks)) == seat, changed, stacks)


def _same_beer(total: int, weights: Floats) -> tuple[Floats, Stacks]:
    """Whole shots in about these proportions, and at least one each."""
    weights = np.maximum(weights, weights.sum() / (4 * total))
    edges = np.round(weights.cumsum() / weights.sum() * (total - len(weights)))
    return weights, tuple((np.diff(edges, prepend=0) + 1).clip(1, MAX_SHOTS).astype(int).tolist())


def _half_a_can(beers: Beers) -> Floats:
    return np.array(beers.can_oz, np.float64) / (2 * beers.shot_oz)


def in_cans(beers: Beers) -> Floats:
    """As whole half cans, where those pour into the same shots."""
    half, stacks = _half_a_can(beers), np.array(beers.stacks)
    halves = np.ceil(stacks / half - NUDGE)
    return np.where(np.floor(halves * half + NUDGE) == stacks, halves / 2, beers.cans)


def _half_cans(beers: Beers, shots: Floats) -> tuple[Floats, Stacks]:
    """At least half a can each, and no more beer in all than was brought."""
    half = _half_a_can(beers)
    total = 2 * half @ beers.cans
    shots = np.minimum(shots, np.maximum(max(beers.stacks), _MOST_HALVES * half))
    shots = np.maximum(shots * min(1, total / shots.sum()), half)
    halves = np.round(shots / half)
    while halves @ half > total + NUDGE and halves.max() > 1:
        halves[halves.argmax()] -= 1
    return shots, tuple((halves * half + NUDGE).clip(1, MAX_SHOTS).astype(int).tolist())
