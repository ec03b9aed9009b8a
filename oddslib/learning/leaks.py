"""A response's winnings, broken down by the decisions of the strategy that it beats."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib._ext.learning.leaks import ACTIONS, MEASURES, play_leaks
from oddslib.engine.positions import position_names
from oddslib.engine.rules import Rules, big_blind_chips, setup_for
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Estimate, mean_estimate, side_columns
from oddslib.strategies.bots import Bot
from oddslib.strategies.pace import chunk_limit
from oddslib.strategies.seating import Entry, runs_python, seat_players

# The columns that name a row, for each value of `by`.
BREAKDOWNS = {"street": ("street",), "position": ("position",), "action": ("street", "action")}


@dataclass(frozen=True)
class Leaks:
    """A sampler whose units are sets: one deal, with the response in each seat in turn."""

    response: Bot
    strategy: Entry
    rules: Rules
    seats: int
    chips: int
    by: str

    @property
    def chunk_range(self) -> tuple[int, int]:
        most = (400 if runs_python([self.strategy]) else 20_000) // self.seats**2
        return 2000, chunk_limit(most, [self.strategy])

    def _row_of_each_decision(self) -> list[tuple[str, ...]]:
        decisions = (
            {"street": street, "position": position, "action": action}
            for street, position, action in product(STREETS, position_names(self.seats), ACTIONS)
        )
        return [tuple(decision[name] for name in BREAKDOWNS[self.by]) for decision in decisions]

    def __call__(self, chunk: Chunk) -> Tally:
        numbers: dict[tuple[str, ...], int] = {}
        rows = [numbers.setdefault(row, len(numbers)) for row in self._row_of_each_decision()]
        groups = np.array(rows, np.uint8).reshape(len(STREETS), self.seats, len(ACTIONS))
        entries, game = [self.response, *[self.strategy] * (self.seats - 1)], self.rules.game
        lineups = [
            [*others[:seat], response, *others[seat:]]
            for seat, (response, *others) in enumerate(seat_players(entries, game, self.seats))
        ]
        model = seat_players([Bot("expert")] * self.seats, game)[0][0]
        table = setup_for(self.rules, self.seats), self.chips
        return play_leaks(*table, lineups, model, groups, chunk.seed, chunk.size)

    def _estimate(self, tally: Tally, sets: int, measure: str) -> Estimate:
        totals, squares = tally[..., MEASURES.index(measure)]
        if measure in ("won", "leak"):
            per_100 = 100 / (self.seats * big_blind_chips(self.rules))
            return mean_estimate(totals, squares, sets, step=self._big_pot).scaled(per_100)
        decisions = self.seats * (self.seats - 1)
        return mean_estimate(totals, squares, sets, step=1).scaled(1 / decisions)

    @property
    def _big_pot(self) -> int:
        """What a rare row may hide, in chips."""
        in_fixed_limit = min(self.chips, 10 * big_blind_chips(self.rules))
        return in_fixed_limit if self.rules.limit == "fixed" else self.chips

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return max(float(self._estimate(tally, count, x).stderr.max()) for x in ("won", "leak"))

    def columns(self, tally: Tally, sets: int) -> dict[str, Any]:
        """The rows that never came up are left out."""
        met = np.flatnonzero(tally[1].any(axis=1))
        rows = np.array(list(dict.fromkeys(self._row_of_each_decision())))[met]
        won, leak, taken, by_expert = (
            self._estimate(tally[:, met], sets, measure) for measure in MEASURES
        )
        others = {"leak": leak}
        if "action" in BREAKDOWNS[self.by]:
            others |= {"frequency": taken, "expert_frequency": by_expert}
        labels = dict(zip(BREAKDOWNS[self.by], rows.T.tolist(), strict=True))
        return {**labels, "bb_per_100": won.value, **won.error_columns(), **side_columns(others)}
