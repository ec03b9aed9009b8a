"""Weights by combo to short text that parses back to them."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.combos import CLASS_COMBOS, COMBO_NAMES
from oddslib.cards.notation import RANKS

_DOWN = RANKS[::-1]
# The lines along which a run can go: pairs, then each top card's suited and offsuit kickers.
_LINES = [[rank * 2 for rank in _DOWN]] + [
    [top + kicker + suffix for kicker in _DOWN[i + 1 :]]
    for suffix in "so"
    for i, top in enumerate(_DOWN[:-1])
]


def range_text(weights: NDArray[np.float64]) -> str:
    listed: list[float] = weights.tolist()
    terms = [("random", listed[0])] if len(set(listed)) == 1 else _terms(listed)
    return ",".join(
        term if weight == 1 else f"{term}:{weight!r}" for term, weight in terms if weight
    )


def _terms(weights: list[float]) -> Iterator[tuple[str, float]]:
    def even_weight(name: str) -> float | None:
        first, *others = (weights[combo] for combo in CLASS_COMBOS[name])
        return first if all(other == first for other in others) else None

    for line in _LINES:
        for weight, group in groupby(line, even_weight):
            names = list(group)
            if weight is None:
                combos = (combo for name in names for combo in CLASS_COMBOS[name])
                yield from ((COMBO_NAMES[combo], weights[combo]) for combo in combos)
            elif len(names) == 1:
                yield names[0], weight
            else:
                yield f"{names[-1]}+" if names[0] == line[0] else f"{names[0]}-{names[-1]}", weight
