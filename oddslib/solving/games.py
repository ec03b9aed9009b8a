"""A tree, a board and two ranges, laid out for the native walk.

Arrays of hands are over COMBOS, and values are in chips.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.solving import cfr
from oddslib._ext.solving.tree import Tree
from oddslib.cards.combos import COMBOS
from oddslib.cards.notation import Cards
from oddslib.errors import InputError
from oddslib.machine import available_memory
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.menus import WHAT_TO_CUT
from oddslib.solving.ranges import scaled_reaches, unblocked_reach
from oddslib.solving.runouts import Runouts, Sample
from oddslib.solving.trees import node_of, walk_build

# Regrets, or sums of past strategies.
Stored: TypeAlias = NDArray[np.floating[Any]]
# A mode, the walker, and in training the discounts.
Pass: TypeAlias = tuple[int, int, tuple[float, ...]]
# The probability that marks a hand which the solver still plays as it likes.
UNLOCKED = -1.0
# About how many stored numbers are walked between two chances to answer Ctrl-C.
STEP_WORK = 2 * 10**8
_USABLE_MEMORY = 0.8


@dataclass(frozen=True, eq=False)
class Lock:
    node: int
    board: Cards
    # A row of COMBOS for each action.
    probabilities: Floats
    # The line that leads to it.
    text: str = ""
    # In a lock by frequency, the share of the range for each action, or NaN where it is free.
    shares: tuple[float, ...] = ()


def _gigabytes(size: float) -> str:
    return f"{size / 1e9:,.0f} GB" if size >= 1e11 else f"{size / 1e9:.3g} GB"


class Game:
    """`sample` is as for `Runouts`."""

    def __init__(
        self,
        tree: Tree,
        board: Cards,
        weights: Floats,
        locks: Sequence[Lock] = (),
        sample: Sample | None = None,
    ) -> None:
        self.tree, self.board, self.weights = tree, board, weights
        self.locks, self.sample, self.pot = tuple(locks), sample, node_of(tree, 0).pot
        self.reaches = scaled_reaches(weights)
        self.deals = float((self.reaches[0] * unblocked_reach(self.reaches[1])).sum())

    @cached_property
    def runouts(self) -> Runouts:
        """Made on first use, as a study checks all of its spots before it solves any."""
        rows = np.vstack([self.weights, *(lock.probabilities for lock in self.locks)])
        fixed = [card for lock in self.locks for card in lock.board[len(self.board) :]]
        return Runouts(self.board, rows, fixed, self.sample)

    @cached_property
    def native(self) -> cfr.Game:
        placed = []
        for lock in self.locks:
            board, combos = self.runouts.find(lock.board)
            own = combos[node_of(self.tree, lock.node).player]
            placed.append((board, lock.node, lock.probabilities[:, own]))
        return cfr.Game(self.tree, self.runouts.boards, placed)

    def memory_needed(self, bytes_each: int, most: float) -> float:
        """`bytes_each` is for one action of one hand on one board. Up to `most`, it is a bound."""
        edges, hands = self.tree.edge_counts, int(np.count_nonzero(self.weights))
        to_come = 5 - len(self.board)
        # The walk's own rows count for little, unless there is only one board.
        each = bytes_each + (0 if to_come else 8)
        # Most trees fit so easily that there is no need to lay out their boards.
        bound: int = max(map(max, edges)) * (hands + 32) * 53**to_come * each
        return bound if bound <= most else self.runouts.boards.floats_needed(edges) * each

    def check_memory(self, bytes_each: int, gigabytes: float | None) -> None:
        most = _USABLE_MEMORY * available_memory() if gigabytes is None else gigabytes * 1e9
        if (needed := self.memory_needed(bytes_each, most)) > most:
            limit = "that this machine can spare" if gigabytes is None else "of max_memory"
            raise InputError(
                f"The tree is too large: its {self.tree.sequences:,} betting sequences need "
                f"{_gigabytes(needed)} of memory, which is over the {_gigabytes(most)} {limit}. "
                f"{WHAT_TO_CUT}",
                argument="bets",
            )

    def walker(
        self,
        regrets: Stored | None,
        averages: Stored,
        threads: int,
        node: int,
        board: Cards,
        reaches: Floats,
    ) -> cfr.Walker:
        index, combos = self.runouts.find(board)
        own = [reach[hands] for reach, hands in zip(reaches, combos, strict=True)]
        return cfr.Walker(self.native, regrets, averages, index, node, own, threads, walk_build())

    def run(
        self,
        walker: cfr.Walker,
        passes: Sequence[Pass],
        executor: Executor,
        whole_street: bool = False,
    ) -> tuple[NDArray[np.float32], ...]:
        """Returns each player's values from their last pass."""
        outputs, tasks = walker.start(passes, whole_street), walker.tasks_per_pass
        stride = max(2 * tasks * STEP_WORK // max(self.native.size, 1), 2 * walker.threads)
        for limit in range(stride, len(passes) * tasks + stride, stride):

            def work(chunk: Chunk, limit: int = limit) -> Tally:
                walker.work(limit)
                return np.zeros(())

            executor.side_by_side(work, walker.threads)
        return outputs

    def probabilities(self, stored: Stored, node: int, board: Cards) -> Floats:
        """A row for each action, with 0 for the hands that the player cannot hold."""
        index, combos = self.runouts.find(board)
        weights = np.maximum(stored[self.native.places_at(index, node)], 1e-25, dtype=float)
        chances = np.zeros((len(weights), len(COMBOS)))
        chances[:, combos[node_of(self.tree, node).player]] = weights / weights.sum(axis=0)
        for lock in self.locks:
            if (lock.node, lock.board) == (node, board):
                chances = np.where(lock.probabilities < 0, chances, lock.probabilities)
        return chances

    def sums(
        self,
        averages: Stored,
        mode: int,
        player: int,
        node: int,
        board: Cards,
        reaches: Floats,
        executor: Executor,
        whole_street: bool = False,
    ) -> Floats:
        """Payoffs beyond an even split, summed over the opponent's reach.

        There is a row for the node and one for each action, or with `whole_street` one for each
        node of the first street.
        """
        walker = self.walker(None, averages, executor.run.threads, node, board, reaches)
        rows = self.run(walker, [(mode, player, ())], executor, whole_street)[player]
        sums = np.zeros((len(rows), len(COMBOS)))
        sums[:, self.runouts.find(board)[1][player]] = rows
        return sums * self.pot
