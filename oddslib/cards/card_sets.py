"""Sets of a few cards, numbered in colex order, and those that differ only by their suits."""

from collections.abc import Sequence
from functools import cache
from math import comb
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.cards.subsets import card_sets

CardRows: TypeAlias = NDArray[np.uint8]
Boards: TypeAlias = Sequence[tuple[Sequence[int], int]]

_CHOOSE = np.array([[comb(card, size) for card in range(52)] for size in range(1, 6)], np.int32)


class SuitClasses(NamedTuple):
    # For each class, one of its sets in ascending order, and how many it has.
    cards: CardRows
    sizes: NDArray[np.intp]
    of_set: NDArray[np.intp]


def suit_classes(size: int) -> SuitClasses:
    cards, models = card_sets(size)
    sizes = np.bincount(models)
    firsts = np.flatnonzero(sizes)
    return SuitClasses(cards[firsts], sizes[firsts], (np.cumsum(sizes > 0) - 1)[models])


@cache
def distinct_boards(size: int) -> Boards:
    """Boards that differ by more than their suits, each with the number that it stands for."""
    cards, sizes, _ = suit_classes(size)
    return list(zip(cards.tolist(), sizes.tolist(), strict=True))


def subset_indexes(cards: CardRows) -> NDArray[np.int32]:
    """The number of each row of ascending cards."""
    indexes = np.zeros(len(cards), np.int32)
    for place, column in enumerate(cards.T):
        indexes += _CHOOSE[place][column]
    return indexes
