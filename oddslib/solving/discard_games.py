"""Shrinkage from the turn's discard, which is solved together with the betting.

A trio is the three cards that a player holds. A hand in the walk is a trio and its discard: the two
cards that are kept, and a dead one that still blocks the opponent's cards and the river. Neither
player sees the other's discard, so both choose at once, and their choices set the walk's reach.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.solving.boards import Boards
from oddslib._ext.solving.cfr import RESPOND
from oddslib._ext.solving.tree import Tree
from oddslib.cards.notation import Cards
from oddslib.montecarlo.executor import Executor, State
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.games import Game
from oddslib.solving.training import Goal, Trainer

# For each discard from a descending trio: the places of the two cards that are kept, and its own.
KEPT_AND_DEAD = np.array([[1, 2, 0], [0, 2, 1], [0, 1, 2]])
# What the boards and one thread's walk take for each hand, and then for each betting sequence.
_HAND_BYTES, _SEQUENCE_BYTES = 800, 20


def unblocked_trios(trios: NDArray[np.uint8], reach: Floats) -> Floats:
    """For each trio, the total of those that share no card with it."""
    left = reach.sum() - reach
    for size, sign in ((1, -1), (2, 1)):
        parts = np.array(list(combinations(trios.T.astype(int), size)))
        keys = (parts * 52 ** np.arange(size)[:, None]).sum(axis=1)
        left += sign * np.bincount(keys.ravel(), np.tile(reach, 3))[keys].sum(axis=0)
    return np.where(left > 1e-12 * reach.sum(), left, 0.0)


class _Rivers:
    """In place of `Runouts`. Arrays of hands are by trio and then by discard."""

    def __init__(self, board: Cards, trios: NDArray[np.uint8], reaches: Floats) -> None:
        self._hands = [np.flatnonzero(own) for own in reaches]
        cards = trios[:, KEPT_AND_DEAD].reshape(-1, 3)
        rivers: list[Any] = [(0, card, 1, ()) for card in range(52) if card not in board]
        self.boards = Boards(board, [cards[own] for own in self._hands], (), rivers)

    def find(self, board: Cards) -> tuple[int, list[NDArray[np.intp]]]:
        return 0, self._hands


class DiscardGame(Game):
    """`weights` has a row for each player, over `trios`."""

    def __init__(self, tree: Tree, board: Cards, trios: NDArray[np.uint8], weights: Floats) -> None:
        self.tree, self.board, self.trios, self.locks = tree, board, trios, ()
        self.pot = tree.node(0)["pot"]
        self.weights = weights / weights.max(axis=1, keepdims=True)
        self.reaches = np.repeat(self.weights, 3, axis=1)
        self.against = np.array([unblocked_trios(trios, own) for own in self.weights[::-1]])
        self.deals = float((self.weights[0] * self.against[0]).sum())

    @cached_property
    def runouts(self) -> Any:
        return _Rivers(self.board, self.trios, self.reaches)

    def memory_needed(self, bytes_each: int, most: float) -> float:
        hands = np.count_nonzero(self.reaches, axis=1)
        # A hand leaves 45 rivers.
        edges = np.add(self.tree.edge_counts[2], np.multiply(self.tree.edge_counts[3], 45))
        each = edges * bytes_each + _HAND_BYTES + _SEQUENCE_BYTES * self.tree.sequences
        return float((hands * each).sum())


def _chances(weights: Floats) -> Floats:
    positive = np.maximum(weights, 1e-30)
    return np.asarray(positive / positive.sum(axis=-1, keepdims=True))


class DiscardTrainer(Trainer):
    """The discards have their own regrets and averages, by player, trio and card."""

    game: DiscardGame

    def __init__(self, game: DiscardGame, goal: Goal, executor: Executor, state: State) -> None:
        super().__init__(game, goal, executor, state)
        for name in ("discard_regrets", "discard_averages"):
            state.setdefault(name, np.zeros((2, len(game.trios), 3)))

    @property
    def discards(self) -> Floats:
        return _chances(self.state["discard_averages"])

    def _walk(self, chances: Floats, mode: int, player: int, discounts: Sequence[float]) -> Floats:
        """By trio and discard: the payoffs, summed over the opponent's range."""
        game, hands = self.game, self.game.runouts.find(self.game.board)[1]
        reaches = game.reaches * self.scales[:, None] * chances.reshape(2, -1)
        self.walker.set_reaches([reach[own] for reach, own in zip(reaches, hands, strict=True)])
        sums = np.zeros(reaches.shape[1])
        rows = game.run(self.walker, [(mode, player, tuple(discounts))], self.executor)[player]
        sums[hands[player]] = rows[0]
        return np.asarray(sums.reshape(-1, 3) / self.scales[1 - player])

    def iterate(self, first: int, last: int) -> None:
        regrets, averages = self.state["discard_regrets"], self.state["discard_averages"]
        for number in range(first, last + 1):
            for mode, player, discounts in self.passes(number):
                chances = _chances(regrets)
                averages[1 - player] *= discounts[1]
                averages[1 - player] += chances[1 - player] / number
                sums = self._walk(chances, mode, player, discounts)
                regrets[player] *= np.where(regrets[player] > 0, discounts[0], 0.5)
                regrets[player] += sums - (sums * chances[player]).sum(axis=1, keepdims=True)

    def best_sums(self, player: int) -> Floats:
        """As `_walk` gives them, for the best betting against the solution after each discard."""
        return self._walk(self.discards, RESPOND, player, ())

    def payoffs(self, mode: int, *players: int) -> list[float]:
        found = []
        for player in players:
            sums = self._walk(self.discards, mode, player, ())
            own = (
                sums.max(axis=1) if mode == RESPOND else (sums * self.discards[player]).sum(axis=1)
            )
            found.append(math.fsum(self.game.weights[player] * own) / self.game.deals)
        return found
