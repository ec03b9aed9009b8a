"""Text that picks combos by what they hold on a board, such as "top pair+, flush draw"."""

import re

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.holdings import BLOCKED, DRAWS, MADE_HANDS, classify_combos
from oddslib.cards.notation import Cards
from oddslib.cards.range_parser import read_weight
from oddslib.cards.range_terms import blaming
from oddslib.errors import InputError, quoted, suggestion

_PAIRS = MADE_HANDS[MADE_HANDS.index("overpair") : MADE_HANDS.index("ace high")]
# Each name, with the classes that it stands for, best first.
_MEMBERS = {name: (name,) for name in MADE_HANDS + DRAWS} | {
    "quads": ("four of a kind",),
    "three of a kind": ("set", "trips"),
    "one pair": _PAIRS,
    "pair": _PAIRS,
    "middle pair": ("second pair",),
    "high card": ("ace high", "no pair"),
    "straight draw": ("open-ender", "double gutshot", "gutshot"),
    "oesd": ("open-ender",),
    "no draw": (),
}


def _key(name: str) -> str:
    """Case, spaces, hyphens and a plural do not matter."""
    return re.sub(r"[\s_-]+", "", name).lower().removesuffix("s")


_BY_KEY = {_key(name): members for name, members in _MEMBERS.items()}


def _having(name: str, made: NDArray[np.uint8], draws: NDArray[np.uint8]) -> NDArray[np.bool_]:
    members = _BY_KEY.get(_key(name.removesuffix("+")))
    if members is None:
        raise InputError(f"{quoted(name)} is not a hand class.{_advice(name)}")
    if not members:
        return np.equal(draws, 0)
    names = MADE_HANDS if members[0] in MADE_HANDS else DRAWS
    places = [names.index(member) for member in members]
    bits = (2 << places[-1]) - 1 if name.endswith("+") else sum(1 << at for at in places)
    held = 1 << made.astype(np.intp) if names is MADE_HANDS else draws
    fits: NDArray[np.bool_] = held & bits != 0
    return fits


def _advice(name: str) -> str:
    if "+" in name[:-1]:
        return " Join classes with a comma for either, or with '&' for both."
    return suggestion(name, _MEMBERS) or f" The classes are {', '.join(MADE_HANDS + DRAWS)}."


def names_classes(text: object) -> bool:
    """Whether text is meant as hand classes and not as a range."""
    if not isinstance(text, str):
        return False
    first = re.split(r"[,;:&+]", text)[0]
    return _key(first) in _BY_KEY or bool(suggestion(first, _MEMBERS, 0.8))


def class_weights(text: object, board: Cards) -> NDArray[np.float64]:
    """For each of COMBOS, the largest weight among the terms that it fits, or 0."""
    if not isinstance(text, str) or not text.strip(",; \t\n"):
        raise InputError(f"Give hand classes such as 'top pair+, flush draw', not {quoted(text)}.")
    if not board:
        raise InputError("Hand classes need a board of 3, 4 or 5 cards.", argument="board")
    (made, draws), weights = classify_combos(board), np.zeros(1326)
    for term in filter(str.strip, re.split(r"[,;\n]", text)):
        names, colon, weight = term.partition(":")
        fits = [_having(name.strip(), made, draws) for name in names.split("&")]
        with blaming(term.strip()):
            share = read_weight(weight.strip()) if colon else 1.0
        weights = np.maximum(weights, np.all(fits, axis=0) * share)
    weights[made == BLOCKED] = 0
    return weights
