"""The 1,326 two-card combos and their 169 classes, in one fixed order."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.notation import RANKS, card_text

_high, _low = np.tril_indices(52, -1)
_order = np.lexsort((_low, _high, _low // 4, _high // 4))[::-1]

# One row per combo, the higher card first. Combos with the same ranks are adjacent, aces first.
COMBOS = np.column_stack([_high, _low])[_order].astype(np.uint8)
COMBO_MASKS = np.bitwise_or.reduce(np.uint64(1) << COMBOS.astype(np.uint64), axis=1)
COMBO_NAMES = tuple(map(card_text, COMBOS.tolist()))
# By two cards in either order.
COMBO_INDEX = np.zeros((52, 52), np.intp)
COMBO_INDEX[COMBOS[:, 0], COMBOS[:, 1]] = COMBO_INDEX[COMBOS[:, 1], COMBOS[:, 0]] = range(1326)


def _class_name(row: int, column: int) -> str:
    ranks = RANKS[12 - min(row, column)] + RANKS[12 - max(row, column)]
    return ranks + ("" if row == column else "s" if row < column else "o")


# Classes read across the usual grid: aces at the top left, suited hands above the diagonal.
CLASS_NAMES = tuple(_class_name(row, column) for row in range(13) for column in range(13))
_top, _bottom = 12 - COMBOS.T.astype(np.intp) // 4
CLASS_OF_COMBO = np.where(
    COMBOS[:, 0] % 4 == COMBOS[:, 1] % 4, 13 * _top + _bottom, 13 * _bottom + _top
)
CLASS_COMBOS: dict[str, list[int]] = {
    name: np.flatnonzero(index == CLASS_OF_COMBO).tolist() for index, name in enumerate(CLASS_NAMES)
}


def avoiding(cards: Iterable[int]) -> NDArray[np.bool_]:
    """Which combos hold none of these cards."""
    clear: NDArray[np.bool_] = COMBO_MASKS & np.uint64(sum(1 << card for card in set(cards))) == 0
    return clear
