"""Five-card starting hands sorted into kinds that a player can recognise."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.card_sets import CardRows
from oddslib.cards.hand_values import PLURALS
from oddslib.cards.notation import RANKS

_BANDS = ((10, "Q to A"), (6, "8 to J"), (0, "2 to 7"))
_PAIRS: NDArray[np.str_] = np.array([f"pair of {plural}" for plural in PLURALS])


def _copies(values: NDArray[np.integer[Any]]) -> NDArray[np.intp]:
    counts: NDArray[np.intp] = (values[:, :, None] == values[:, None, :]).sum(axis=2)
    return counts


def kinds_of(hands: CardRows) -> NDArray[np.str_]:
    ranks = hands >> 2
    copies = _copies(ranks)
    most, singles = copies.max(axis=1), (copies == 1).sum(axis=1)
    # The rank that there is most of, and the highest of those.
    top = np.where(copies == most[:, None], ranks, 0).max(axis=1)
    rank = np.array(list(RANKS))[top]
    band = np.select([top >= floor for floor, _ in _BANDS], [name for _, name in _BANDS], "")
    high = np.where(top > 8, np.char.add(rank, " high"), "T high or less")
    suited = np.where(_copies(hands & 3).max(axis=1) > 2, ", three of a suit or more", "")
    kinds: NDArray[np.str_] = np.select(
        [most > 2, (most == 2) & (singles == 1), most == 2],
        [
            np.char.add("three or four of a kind, ", band),
            np.char.add("two pair, the higher ", band),
            _PAIRS.take(top),
        ],
        np.char.add("no pair, ", np.char.add(high, suited)),
    )
    return kinds


def roles_of(hands: CardRows, thrown: NDArray[np.intp]) -> NDArray[np.str_]:
    """What part the card in each place `thrown` has in its hand, whose cards ascend."""
    copies = _copies(hands >> 2)
    own = np.take_along_axis(copies, thrown[:, None], axis=1)[:, 0]
    lower = ((copies == 1) & (np.arange(5) < thrown[:, None])).sum(axis=1)
    return np.select(
        [own > 2, own == 2, (copies == 1).sum(axis=1) == 1, lower == 0, lower == 1],
        [
            "one of the matched cards",
            "one of a pair",
            "the odd card",
            "the lowest unpaired card",
            "the second-lowest unpaired card",
        ],
        "a higher unpaired card",
    )
