"""Cash-game hands between strategies, and the estimates that their tally gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib._ext.table.match import MEASURES, play_sets
from oddslib.engine.rules import Rules, big_blind_chips, setup_for
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Estimate, Floats, mean_estimate
from oddslib.montecarlo.options import Stop
from oddslib.strategies.pace import chunk_limit, is_slow
from oddslib.strategies.seating import Entry, runs_python, seat_players

DEFAULT_HANDS = 200_000


def stop_in_sets(
    hands: int | None, precision: float | None, seats: int, default: int = DEFAULT_HANDS
) -> Stop:
    stop = Stop.checked("hands", hands, precision, default)
    return Stop("sets", stop.count and -(-stop.count // seats), stop.precision)


@dataclass(frozen=True)
class Match:
    """A sampler whose units are sets: one hand for each rotation of a shuffled seating."""

    entries: Sequence[Entry]
    rules: Rules
    chips: int
    luck_removal: str = "all"
    # The rows that are wanted, as `compare` names them.
    by: str = "strategy"

    @property
    def chunk_range(self) -> tuple[int, int]:
        seats, hands = len(self.entries), 400 if runs_python(self.entries) else 80_000
        # Big pots are rare, so a fair error takes a few thousand sets.
        return 200 if is_slow(self.entries) else 2000, chunk_limit(hands // seats**2, self.entries)

    def __call__(self, chunk: Chunk) -> Tally:
        seats = len(self.entries)
        lineups = seat_players(self.entries, self.rules.game, copies=seats)
        table = setup_for(self.rules, seats), self.chips, lineups
        breakdown = self.by in ("position", "street")
        return play_sets(*table, self.luck_removal, chunk.seed, chunk.size, breakdown)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(self.rates(tally, count).stderr.max())

    def rates(self, tally: Tally, sets: int) -> Estimate:
        """The bb/100 of each row."""
        seats, won = len(self.entries), partial(self.winnings, tally, sets)
        if self.by == "pair":
            return self.differences(tally, sets, np.transpose(np.triu_indices(seats, 1)))
        if self.by == "position":
            return by_entry([won(f"seat_{seat}") for seat in range(seats)]).scaled(seats)
        return by_entry([won(f"chips_{x}") for x in STREETS]) if self.by == "street" else won()

    def winnings(
        self, tally: Tally, sets: int, measure: str = "chips", comparisons: int = 1
    ) -> Estimate:
        """Each entry's chips in bb/100."""
        return mean_estimate(*_sums(tally, measure), sets, comparisons).scaled(self._bb_per_100)

    def share_of_hands(self, tally: Tally, sets: int, measure: str) -> Estimate:
        return mean_estimate(*_sums(tally, measure), sets, step=1).scaled(1 / len(self.entries))

    def deviation(self, tally: Tally, sets: int) -> Estimate:
        """The standard deviation of 100 hands' results as they are really dealt, in big blinds."""
        seats = len(self.entries)
        mean = _sums(tally, "raw_chips")[0] / (sets * seats)
        squares = mean_estimate(*_sums(tally, "raw_squares"), sets).scaled(1 / seats)
        variance = squares.shifted(-mean * mean)
        value, low, high = (np.sqrt(np.maximum(variance[at], 0)) for at in (0, 2, 3))
        stderr = variance.stderr / np.where(value > 0, 2 * value, 1)
        return Estimate(value, stderr, low, high).scaled(10 / big_blind_chips(self.rules))

    def differences(self, tally: Tally, sets: int, pairs: Tally) -> Estimate:
        first, second = pairs.T
        products = tally[:, 2 * len(MEASURES) :]
        squares = products[first, first] + products[second, second] - 2 * products[first, second]
        totals = tally[first, 0] - tally[second, 0]
        return mean_estimate(totals, squares, sets, len(pairs)).scaled(self._bb_per_100)

    @property
    def _bb_per_100(self) -> float:
        return 100 / (len(self.entries) * big_blind_chips(self.rules))


def by_entry(estimates: Sequence[Estimate]) -> Estimate:
    """Estimates for each entry as one column, with an entry's rows together."""
    return Estimate(*(np.stack(parts, axis=1).ravel() for parts in zip(*estimates, strict=True)))


def _sums(tally: Tally, measure: str) -> tuple[Floats, Floats]:
    at = MEASURES.index(measure)
    return tally[:, at], tally[:, len(MEASURES) + at]
