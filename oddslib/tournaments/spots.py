"""A push-or-fold spot: its decisions, and what going all-in gains at each of them.

A strategy is an array with one row per decision and one column per starting hand, which holds the
chance of going all-in.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.tournaments.push_fold_tree import Tree
from oddslib.engine.positions import position_names
from oddslib.engine.rules import Setup
from oddslib.montecarlo.intervals import Floats
from oddslib.odds import matchups
from oddslib.odds.matchups import COMBO_COUNTS, HANDS


@dataclass(frozen=True)
class Spot:
    """Stacks are in chips, before posting. With no prizes, payoffs are in big blinds."""

    setup: Setup
    stacks: tuple[int, ...]
    prizes: tuple[float, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        """The native tree does not pickle, so a worker grows its own."""
        return Spot, (self.setup, self.stacks, self.prizes)

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.setup, self.stacks, self.prizes)

    @cached_property
    def decisions(self) -> list[tuple[int, int, int]]:
        """Each one's seat, the decision before it or -1, and whether that seat went all-in."""
        return self.tree.list_decisions()

    @cached_property
    def seat_of(self) -> NDArray[np.intp]:
        return np.array([seat for seat, _, _ in self.decisions])

    @cached_property
    def turns(self) -> list[NDArray[np.intp]]:
        """The decisions of each seat that has any, in the order of play."""
        in_order = np.roll(np.arange(len(self.stacks)), -self.seat_of[0])
        return [np.flatnonzero(self.seat_of == seat) for seat in in_order if seat in self.seat_of]

    @property
    def positions(self) -> list[str]:
        return ["BB", "SB"] if len(self.stacks) == 2 else position_names(len(self.stacks))

    def all_in_before(self, number: int) -> list[int]:
        """The seats that chose to go all-in before a decision, in their order."""
        _, parent, action = self.decisions[number]
        return [] if parent < 0 else self.all_in_before(parent) + [self.seat_of[parent]] * action

    def range_products(self, strategy: Floats) -> Floats:
        """The chance of reaching each decision if each player had a deck of their own."""
        all_in = np.minimum((strategy * COMBO_COUNTS).sum(axis=1) / 1326, 1).tolist()
        reach = [1.0]
        for _, parent, action in self.decisions[1:]:
            reach.append(reach[parent] * (all_in[parent] if action else 1 - all_in[parent]))
        return np.array(reach)


class HeadsUp:
    """Exact gains for two players, from the table of matchups.

    Two players' prizes are linear in their chips, so a split pot is worth half of a win. Sums are
    not left to BLAS, whose rounding depends on the processor.
    """

    def __init__(self, spot: Spot) -> None:
        outcome, equity = spot.tree.outcome, matchups.equities()
        # These are the payoffs of seat 1, the small blind. What it wins, the big blind loses.
        self._folded = outcome([True, False], [0, 1])[1]
        # A big blind that is all-in from posting cannot fold, and this is then unused.
        self._stolen = outcome([False, True], [0, 1])[1]
        won, lost = (outcome([True, True], order)[1] for order in ([0, 1], [1, 0]))
        self._total = sum(outcome([True, True], [0, 1]))
        self._deals = matchups.chances()
        self._calling = self._deals * (equity * won + (1 - equity) * lost - self._stolen)
        self._unopposed = self._deals.sum(axis=1) * (self._stolen - self._folded)

    def gains(self, strategy: Floats, decision: int) -> Floats:
        """The chance of facing a decision with each hand, and that times the gain of all-in."""
        if decision == 0:
            calls = strategy[1] if len(strategy) > 1 else np.ones(HANDS)
            gains = self._unopposed + (self._calling * calls).sum(axis=1)
            return np.array([COMBO_COUNTS / 1326, gains])
        pushes = strategy[0][:, None] if strategy[0].any() else np.ones((HANDS, 1))
        return np.array([(self._deals * pushes).sum(axis=0), -(self._calling * pushes).sum(axis=0)])

    def values(self, strategy: Floats) -> Floats:
        small_blind = self._folded + (strategy[0] * self.gains(strategy, 0)[1]).sum()
        return np.array([self._total - small_blind, small_blind])
