"""A spot laid out for the native walk: its tree, its boards, and the memory that they need."""

import math
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.solving import cfr
from oddslib._ext.solving.boards import Boards
from oddslib._ext.solving.tree import MOST_ACTIONS, MOST_NODES, Tree, tree_after_flop
from oddslib.cards.combos import COMBO_INDEX, COMBOS
from oddslib.cards.notation import Cards
from oddslib.errors import InputError
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.locks import Lock
from oddslib.solving.ranges import scaled_reaches, unblocked_reach
from oddslib.solving.spots import Spot
from oddslib.solving.suits import (
    NO_SWAP,
    Swap,
    next_cards,
    stand_in,
    swapped_card,
    swapped_combos,
    swaps_keeping,
)
from oddslib.solving.trees import node_of, walk_build

# Regrets, or sums of past strategies.
Stored: TypeAlias = NDArray[np.float32]
# A regret and an average, for each hand and action.
_BYTES_EACH = 8
_USABLE_MEMORY = 0.8
_WHAT_TO_CUT = (
    "Use fewer bet sizes, above all on the river, allow only all-in raises, narrow the ranges, or "
    "start on a later street."
)


def tree_of(spot: Spot) -> Tree:
    betting = spot.betting
    tree = tree_after_flop(
        betting.stakes, spot.street, betting.pot, betting.stack, betting.bets, betting.raises
    )
    if tree.complete:
        return tree
    if tree.size <= MOST_NODES:
        raise InputError(
            f"The tree is too large: a hand could have over {MOST_ACTIONS} actions. Use larger "
            "raises or a smaller stack.",
            argument="raises",
        )
    least = Runouts(spot).boards.floats_needed(tree.edge_counts) * _BYTES_EACH
    raise InputError(
        f"The tree is too large: it has over {tree.sequences:,} betting sequences, which is past "
        f"the limit of {MOST_NODES:,} nodes, and would need over {_gigabytes(least)} of memory. "
        f"{_WHAT_TO_CUT}",
        argument="bets",
    )


def machine_memory() -> int:
    """In bytes. A container may have less than its machine."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        return min(memory, int(Path("/sys/fs/cgroup/memory.max").read_bytes()))
    return memory


def _gigabytes(size: float) -> str:
    return f"{size / 1e9:,.0f} GB" if size >= 1e11 else f"{size / 1e9:.3g} GB"


class Runouts:
    """The boards of a spot. Of those that differ only in suits that play alike, one is kept."""

    def __init__(self, spot: Spot, locks: Sequence[Lock] = ()) -> None:
        swaps = swaps_keeping(spot.board)
        for card in {card for lock in locks for card in lock.line.board[len(spot.board) :]}:
            swaps = swaps_keeping([card], swaps)
        rows = np.vstack([spot.weights, *(lock.probabilities for lock in locks)])
        swaps = tuple(swap for swap in swaps if (rows[:, swapped_combos(swap)] == rows).all())
        self._start = len(spot.board)
        self._kept: list[tuple[Cards, tuple[Swap, ...]]] = [(spot.board, swaps)]
        later: list[Any] = []
        for parent, (board, own) in enumerate(self._kept):
            for card, weight, left in next_cards(board, own) if len(board) < 5 else ():
                later.append((parent, card, weight, left))
                self._kept.append(((*board, card), left))
        self._indexes = {board: index for index, (board, _) in enumerate(self._kept)}
        self.boards = Boards(spot.board, [COMBOS[own > 0] for own in spot.weights], swaps, later)

    def find(self, board: Cards) -> tuple[int, list[NDArray[np.intp]]]:
        """The kept board that stands for this one, and which of COMBOS each of its hands is."""
        index, swap = 0, NO_SWAP
        for card in board[self._start :]:
            kept, swaps = self._kept[index]
            further = stand_in(swapped_card(card, swap), swaps)
            swap = tuple(further[suit] for suit in swap)
            index = self._indexes[(*kept, swapped_card(card, swap))]
        back = np.argsort(swapped_combos(swap))
        hands = (self.boards.hands(index, player) for player in range(2))
        return index, [back[COMBO_INDEX[cards[:, 0], cards[:, 1]]] for cards in hands]


class Game:
    """Its arrays of hands are over COMBOS, and its values are in chips."""

    def __init__(self, spot: Spot, tree: Tree, locks: Sequence[Lock]) -> None:
        self.spot, self.tree, self.locks = spot, tree, tuple(locks)
        self.reaches = scaled_reaches(spot.weights)
        self.deals = math.fsum(self.reaches[0] * unblocked_reach(self.reaches[1]))

    @cached_property
    def runouts(self) -> Runouts:
        """Made on first use, as a study checks all of its spots before it solves any."""
        return Runouts(self.spot, self.locks)

    @cached_property
    def native(self) -> cfr.Game:
        placed = []
        for lock in self.locks:
            board, combos = self.runouts.find(lock.line.board)
            own = combos[node_of(self.tree, lock.line.node).player]
            placed.append((board, lock.line.node, lock.probabilities[:, own]))
        return cfr.Game(self.tree, self.runouts.boards, placed)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.spot, self.locks)

    def check_memory(self, gigabytes: float | None) -> None:
        most = _USABLE_MEMORY * machine_memory() if gigabytes is None else gigabytes * 1e9
        edges, hands = self.tree.edge_counts, int(np.count_nonzero(self.spot.weights))
        to_come = 5 - len(self.spot.board)
        # The walk's own rows count for little, unless there is only one board.
        each = _BYTES_EACH * (1 if to_come else 2)
        # Most trees fit so easily that there is no need to lay out their boards.
        if int(np.max(edges)) * (hands + 16) * 53**to_come * each <= most:
            return
        if (needed := self.runouts.boards.floats_needed(edges) * each) > most:
            limit = "that this machine can spare" if gigabytes is None else "of max_memory"
            raise InputError(
                f"The tree is too large: its {self.tree.sequences:,} betting sequences need "
                f"{_gigabytes(needed)} of memory, which is over the {_gigabytes(most)} {limit}. "
                f"{_WHAT_TO_CUT}",
                argument="bets",
            )

    def walker(
        self,
        regrets: Stored | None,
        averages: Stored,
        threads: int,
        board: Cards,
        node: int,
        reaches: Floats,
    ) -> cfr.Walker:
        index, combos = self.runouts.find(board)
        own = [reach[hands] for reach, hands in zip(reaches, combos, strict=True)]
        return cfr.Walker(self.native, regrets, averages, index, node, own, threads, walk_build())


def _rebuilt(spot: Spot, locks: Sequence[Lock]) -> Game:
    return Game(spot, tree_of(spot), locks)
