"""The columns of tables that have a row for each hand, or group of hands, and action."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.combos import CLASS_NAMES, CLASS_OF_COMBO, COMBO_INDEX, COMBO_NAMES
from oddslib.cards.holdings import DRAWS, MADE_HANDS, classify_combos
from oddslib.cards.notation import Cards

Columns: TypeAlias = dict[str, Any]
Indexes: TypeAlias = NDArray[np.intp]

# The names of the groups, for the values of `by` that have the same ones in every table.
GROUPS = {"hand": CLASS_NAMES, "combo": COMBO_NAMES, "class": MADE_HANDS + DRAWS}
_HAND_OF = {name: CLASS_NAMES[at] for name, at in zip(COMBO_NAMES, CLASS_OF_COMBO, strict=True)}


def memberships(by: str, hands: NDArray[np.uint8], board: Cards) -> tuple[Indexes, Indexes]:
    """Pairs of a group and a hand in it. Unless `by` is in GROUPS, all are in one group.

    A hand has the best made class that any two of its cards have, and all of their draws.
    """
    everyone = np.arange(len(hands))
    pairs = [COMBO_INDEX[first, second] for first, second in combinations(hands.T, 2)]
    if by != "class":
        groups = {"combo": pairs[0], "hand": CLASS_OF_COMBO[pairs[0]]}
        return groups.get(by, 0 * everyone), everyone
    made, draws = classify_combos(board)
    bits = np.bitwise_or.reduce(draws[pairs]) >> np.arange(len(DRAWS))[:, None]
    draw, drawing = np.nonzero(bits & 1)
    return np.r_[made[pairs].min(axis=0), len(MADE_HANDS) + draw], np.r_[everyone, drawing]


def name_columns(by: str, names: Sequence[str]) -> Columns:
    if by == "class":
        return {"group": ["draw" if x in DRAWS else "made" for x in names], "hand_class": names}
    return {by: names, "hand": [_HAND_OF[x] for x in names]} if by == "combo" else {by: names}


def stacked(parts: Sequence[Mapping[str, Any]]) -> Columns:
    """One table under another. The cells of each are broadcast together, and read by rows."""
    flat = [map(np.ravel, np.broadcast_arrays(*part.values())) for part in parts]
    columns = zip(parts[0], map(np.concatenate, zip(*flat, strict=True)), strict=True)
    return {name: cells.tolist() if cells.dtype.kind == "U" else cells for name, cells in columns}


def by_action(groups: Mapping[str, Any], actions: Columns) -> Columns:
    """From columns by group, and others by action or by group and action."""
    return stacked([{name: np.c_[cells] for name, cells in groups.items()} | actions])
