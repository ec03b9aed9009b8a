"""Shrinkage from the turn's discard, which is solved together with the betting.

A trio is the three cards that a player holds. A hand in the walk is a trio and its discard: the two
cards that are kept, and a dead one that still blocks the opponent's cards and the river. Neither
player sees the other's discard, so both choose at once, and their choices set the walk's reach.
"""

import math
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.solving.cfr import RESPOND
from oddslib._ext.solving.tree import Tree
from oddslib.cards.notation import Cards
from oddslib.montecarlo.executor import State
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.games import Game
from oddslib.solving.runouts import Runouts
from oddslib.solving.training import Trainer
from oddslib.solving.trees import Node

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


class DiscardGame(Game):
    """`weights` has a row for each player, over `trios`. Its hands are by trio, then by discard."""

    def __init__(self, tree: Tree, board: Cards, trios: NDArray[np.uint8], weights: Floats) -> None:
        self.tree, self.board, self.trios, self.locks = tree, board, trios, ()
        self.root = Node(tree)
        self.weights = weights / weights.max(axis=1, keepdims=True)
        self.reaches = np.repeat(self.weights, 3, axis=1)
        self.against = np.array([unblocked_trios(trios, own) for own in self.weights[::-1]])
        self.deals = float((self.weights[0] * self.against[0]).sum())

    @cached_property
    def runouts(self) -> Runouts:
        return Runouts(self.board, self.reaches, hands=self.trios[:, KEPT_AND_DEAD].reshape(-1, 3))

    def memory_needed(self, bytes_each: int, most: float) -> float:
        hands = np.count_nonzero(self.reaches, axis=1)
        # A hand leaves 45 rivers.
        edges = np.add(self.tree.edges[2], np.multiply(self.tree.edges[3], 45))
        each = edges * bytes_each + _HAND_BYTES + _SEQUENCE_BYTES * self.tree.sequences
        return float((hands * each).sum())


def _chances(weights: Floats) -> Floats:
    positive = np.maximum(weights, 1e-30)
    return np.asarray(positive / positive.sum(axis=-1, keepdims=True))


class DiscardTrainer(Trainer):
    """The discards have their own regrets and averages, by player, trio and card."""

    game: DiscardGame

    def start(self, state: State) -> None:
        super().start(state)
        for name in ("discard_regrets", "discard_averages"):
            state.setdefault(name, np.zeros((2, len(self.game.trios), 3)))

    @property
    def discards(self) -> Floats:
        return _chances(self.state["discard_averages"])

    def sums(self, chances: Floats, mode: int, player: int, *discounts: float) -> Floats:
        """By trio and discard: the payoffs, summed over the opponent's range."""
        sums = self.walk.sums((mode, player, discounts), self.reaches * chances.reshape(2, -1))[0]
        return np.asarray(sums.reshape(-1, 3) / self.scales[1 - player])

    def iterate(self, first: int, last: int) -> None:
        regrets, averages = self.state["discard_regrets"], self.state["discard_averages"]
        for number in range(first, last + 1):
            for mode, player, discounts in self.passes(number):
                chances = _chances(regrets)
                averages[1 - player] *= discounts[1]
                averages[1 - player] += chances[1 - player] / number
                sums = self.sums(chances, mode, player, *discounts)
                regrets[player] *= np.where(regrets[player] > 0, discounts[0], 0.5)
                regrets[player] += sums - (sums * chances[player]).sum(axis=1, keepdims=True)

    def payoffs(self, mode: int, *players: int) -> list[float]:
        found = []
        for player in players:
            sums = self.sums(self.discards, mode, player)
            own = (
                sums.max(axis=1) if mode == RESPOND else (sums * self.discards[player]).sum(axis=1)
            )
            found.append(math.fsum(self.game.weights[player] * own) / self.game.deals)
        return found
