"""The boards that a spot can reach."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.solving.boards import Boards
from oddslib.cards.combos import COMBOS
from oddslib.cards.notation import Cards
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.suits import (
    NO_SWAP,
    NextCard,
    Swap,
    first_twins,
    next_cards,
    swapped_card,
    swapped_combos,
    swaps_keeping,
    swaps_unseen,
)

# For a board, the next cards to deal, with weights in proportion to how many each stands for.
Sample: TypeAlias = Callable[[Cards], Sequence[tuple[int, float]]]


def _sampled_cards(board: Cards, sample: Sample) -> list[NextCard]:
    chosen = sample(board)
    scale = (52 - len(board)) / sum(weight for _, weight in chosen)
    return [NextCard(card, weight * scale, ()) for card, weight in chosen]


class Runouts:
    """Of the boards that differ only in suits that play alike, one is kept.

    Suits play alike if neither the board, nor a card of `fixed`, nor any of `rows` over COMBOS
    tells them apart. The first two rows are the ranges. With `sample`, only its cards are dealt.
    Over other `hands` than COMBOS, no suits play alike.
    """

    def __init__(
        self,
        board: Cards,
        rows: Floats,
        fixed: Sequence[int] = (),
        sample: Sample | None = None,
        hands: NDArray[np.uint8] = COMBOS,
    ) -> None:
        swaps = () if sample or len(board) == 5 or hands is not COMBOS else swaps_keeping(board)
        for card in fixed:
            swaps = swaps_keeping([card], swaps)
        swaps = swaps_unseen(rows, swaps)
        self.kept: list[Cards] = [board]
        self._swaps: list[tuple[Swap, ...]] = [swaps]
        later: list[Any] = []
        for parent, above in enumerate(self.kept):
            if len(above) == 5:
                break
            for card, weight, left in (
                _sampled_cards(above, sample) if sample else next_cards(above, self._swaps[parent])
            ):
                later.append((parent, card, weight, left))
                self.kept.append((*above, card))
                self._swaps.append(left)
        self._indexes = {each: index for index, each in enumerate(self.kept)}
        self.boards = Boards(board, [hands[own > 0] for own in rows[:2]], swaps, later)
        self._places = np.zeros((52,) * hands.shape[1], np.intp)
        self._places[*hands.T] = np.arange(len(hands))

    def held(self, index: int, player: int) -> NDArray[np.intp]:
        """Which of all the hands each of a player's on a kept board is."""
        return np.asarray(self._places[*self.boards.hands(index, player).T])

    def twins(self, board: Cards) -> NDArray[np.intp]:
        """On a kept board, the first combo that each is but for suits that play alike."""
        return first_twins(self._swaps[self._indexes[board]])

    def find(self, board: Cards) -> tuple[int, list[NDArray[np.intp]]]:
        """The kept board that stands for this one, and the hands that each player holds there."""
        first = self.kept[0]
        for swap in (NO_SWAP, *self._swaps[0]):
            later = (swapped_card(card, swap) for card in board[len(first) :])
            if (index := self._indexes.get((*first, *later))) is not None:
                hands = [self.held(index, player) for player in range(2)]
                if swap != NO_SWAP:
                    hands = [np.argsort(swapped_combos(swap))[own] for own in hands]
                return index, hands
        raise KeyError(board)
