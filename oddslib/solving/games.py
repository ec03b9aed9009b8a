"""A tree, a board and two ranges, laid out for the native walk."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.solving import cfr
from oddslib._ext.solving.tree import Tree
from oddslib.cards.notation import Cards
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.ranges import deals_of, scaled_reaches
from oddslib.solving.runouts import Runouts, Sample
from oddslib.solving.trees import Node, walk_build

# Regrets, or sums of past strategies.
Stored: TypeAlias = NDArray[np.floating[Any]]
# A mode, the walker, and in training the discounts.
Pass: TypeAlias = tuple[int, int, tuple[float, ...]]
# The probability that marks a hand which the solver still plays as it likes.
UNLOCKED = -1.0
# About how many stored numbers are walked between two chances to answer Ctrl-C.
STEP_WORK = 2 * 10**8


@dataclass(frozen=True, eq=False)
class Lock:
    node: Node
    board: Cards
    # A row of COMBOS for each action.
    probabilities: Floats
    # The line that leads to it.
    text: str = ""
    # In a lock by frequency, the share of the range for each action, or NaN where it is free.
    shares: tuple[float, ...] = ()


class Game:
    """`weights` has a row of COMBOS for each player. `sample` is as for `Runouts`."""

    def __init__(
        self,
        tree: Tree,
        board: Cards,
        weights: Floats,
        locks: Sequence[Lock] = (),
        sample: Sample | None = None,
    ) -> None:
        self.tree, self.board, self.weights = tree, board, weights
        self.locks, self.sample, self.root = tuple(locks), sample, Node(tree)
        self.reaches = scaled_reaches(weights)
        self.deals = deals_of(self.reaches)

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
            placed.append((board, lock.node.index, lock.probabilities[:, combos[lock.node.player]]))
        return cfr.Game(self.tree, self.runouts.boards, placed)

    def lock_at(self, node: Node, board: Cards) -> Lock | None:
        return next((x for x in self.locks if (x.node.index, x.board) == (node.index, board)), None)

    def places(self, node: Node, board: Cards) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """The hands that can act at a decision, and where each action's row of them is stored."""
        index, hands = self.runouts.find(board)
        places = self.native.places(index, node.player, node.edge, node.edge + node.children)
        return hands[node.player], places

    def memory_needed(self, bytes_each: int, most: float) -> float:
        """`bytes_each` is for one action of one hand on one board. Up to `most`, it is a bound."""
        edges, hands = self.tree.edges, int(np.count_nonzero(self.weights))
        to_come = 5 - len(self.board)
        # The walk's own rows count for little, unless there is only one board.
        each = bytes_each + (0 if to_come else 8)
        # Most trees fit so easily that there is no need to lay out their boards.
        bound: int = max(map(max, edges)) * (hands + 32) * 53**to_come * each
        return bound if bound <= most else self.native.size * each


class Walk:
    """Passes from one node of a game. There are no `regrets` if none of them is to train."""

    def __init__(
        self,
        game: Game,
        node: Node,
        board: Cards,
        regrets: Stored | None,
        averages: Stored,
        executor: Executor,
    ) -> None:
        self._executor, threads = executor, executor.run.threads
        index, self.hands = game.runouts.find(board)
        self._walker = walker = cfr.Walker(
            game.native, regrets, averages, index, node.index, threads, walk_build()
        )
        tasks = 2 * walker.tasks_per_pass * STEP_WORK // max(game.native.size, 1)
        self._stride = max(tasks, 2 * walker.threads)

    def run(
        self, passes: Sequence[Pass], reaches: Floats, whole_street: bool = False
    ) -> tuple[NDArray[np.float32], ...]:
        """Each player's values from their last pass, for their `hands`. See `cfr.Walker.start`."""
        walker, stride = self._walker, self._stride
        own = [reach[hands] for reach, hands in zip(reaches, self.hands, strict=True)]
        outputs = walker.start(passes, own, whole_street)
        for limit in range(stride, len(passes) * walker.tasks_per_pass + stride, stride):

            def work(chunk: Chunk, limit: int = limit) -> Tally:
                walker.work(limit)
                return np.zeros(())

            self._executor.side_by_side(work, walker.threads)
        return outputs

    def sums(self, one: Pass, reaches: Floats, whole_street: bool = False) -> Floats:
        """The walker's payoffs beyond an even split, in pots, summed over the opponent's reach."""
        rows = self.run([one], reaches, whole_street)[one[1]]
        sums = np.zeros((len(rows), reaches.shape[1]))
        sums[:, self.hands[one[1]]] = rows
        return sums
