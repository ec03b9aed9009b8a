"""Weights by combo as text that parses back to them, in oddslib's form or a solver's."""

from collections.abc import Iterator
from decimal import Decimal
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
    terms = [("random", listed[0])] if len(set(listed)) == 1 else _terms(listed, runs=True)
    return ",".join(
        term if weight == 1 else f"{term}:{weight!r}" for term, weight in terms if weight
    )


def pio_text(weights: NDArray[np.float64]) -> str:
    return ",".join(
        hand if weight == 1 else f"{hand}:{Decimal(repr(weight)):f}"
        for hand, weight in _terms(weights.tolist(), runs=False)
    )


def gto_plus_text(weights: NDArray[np.float64]) -> str:
    def tagged(hands: str, weight: float) -> str:
        percent = f"{Decimal(repr(weight)).scaleb(2):f}"
        return hands if weight == 1 else f"[{percent}]{hands}[/{percent}]"

    by_weight = sorted(_terms(weights.tolist(), runs=False), key=lambda term: -term[1])
    return ",".join(
        tagged(",".join(hand for hand, _ in terms), weight)
        for weight, terms in groupby(by_weight, lambda term: term[1])
    )


FORMS = {"oddslib": range_text, "pio": pio_text, "gto+": gto_plus_text}


def _even_weight(weights: list[float], name: str) -> float | None:
    first, *others = (weights[combo] for combo in CLASS_COMBOS[name])
    return first if all(other == first for other in others) else None


def _terms(weights: list[float], runs: bool) -> Iterator[tuple[str, float]]:
    """Solvers read runs in different ways, so their forms have none."""
    for line in _LINES:
        for weight, group in groupby(line, lambda name: _even_weight(weights, name)):
            names = list(group)
            if weight is None:
                combos = (combo for name in names for combo in CLASS_COMBOS[name])
                yield from ((COMBO_NAMES[at], weights[at]) for at in combos if weights[at])
            elif weight and runs and len(names) > 1:
                yield f"{names[-1]}+" if names[0] == line[0] else f"{names[0]}-{names[-1]}", weight
            elif weight:
                yield from ((name, weight) for name in names)
