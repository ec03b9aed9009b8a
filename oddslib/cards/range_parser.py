"""Range text to a weight for each combo: separators, weights, and where an error is."""

import re
from collections.abc import Iterator
from decimal import Decimal, DecimalException
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.combos import COMBO_NAMES
from oddslib.cards.notation import plain_letters
from oddslib.cards.range_terms import BadTermError, Term, read_term
from oddslib.errors import InputError, quoted

MAX_LENGTH = 200_000

_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_CARD = r"(?:10|[2-9tjqka])[cdhs]"
_WORD = r"""[^\s,;:()\[\]'"-]"""
_TOKEN = re.compile(
    rf"""
      (?P<gap>[\s,;'"]+)
    | \[\ *(?P<open>{_NUMBER})\ *%?\ *\]
    | \[\ */\ *(?P<close>{_NUMBER})\ *%?\ *\]
    | (?P<group>{_NUMBER}%?)\ *\(
    | (?P<bracket>[()\[\]])
    | (?P<term>{_CARD}(?:\ +{_CARD})+(?!{_WORD})|{_WORD}+(?:\ *-\ *{_WORD}+)*)
      (?:\ *:\s*(?P<weight>[^\s,;()\[\]'"]*))?
    | (?P<stray>.)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_WEIGHT = re.compile(rf"({_NUMBER})(%?)", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r",[0-9]+(?![^\s,;)\]])")
_DASHES = str.maketrans("‐‑‒–—−\t\xa0", "------  ")


class _Weighted(NamedTuple):
    term: Term
    weight: float
    place: re.Match[str]


class _Scope(NamedTuple):
    """An open bracket, and the weight inside it if it has one."""

    closer: str
    weight: float | None
    place: re.Match[str]


def parse_range(text: str) -> NDArray[np.float64]:
    """A weight for each combo. At least one is above zero."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"A range may have {MAX_LENGTH:,} characters, not {len(text):,}.")
    terms = list(_weighted_terms(plain_letters(text).translate(_DASHES)))
    weights = _weigh(terms)
    for term, weight, place in terms:
        if term.other_reading and (weights[term.other_reading] != weight).any():
            _fail(place, term.advice)
    if not (weights > 0).any():
        raise InputError(
            f"The range {quoted(text)} is empty. Write hands such as 'QQ+,AKs', or 'random'."
        )
    return np.nan_to_num(weights)


def _fail(place: re.Match[str], problem: str) -> NoReturn:
    text, start = place.string, place.start()
    where = ""
    if place[0].strip() != text.strip():
        line = f"line {text.count(chr(10), 0, start) + 1}, " if "\n" in text.strip() else ""
        column = start - text.rfind("\n", 0, start)
        where = f" at {line}character {column} of the range {quoted(text)}"
    raise InputError(f"{quoted(place[0].strip())}{where} {problem}.") from None


def _weigh(terms: list[_Weighted]) -> NDArray[np.float64]:
    """Weights by combo, with NaN for those that no term names."""
    weights = np.full(1326, np.nan)
    for term, weight, place in terms:
        clashes = np.flatnonzero(np.abs(weights[term.combos] - weight) > 0)
        if len(clashes):
            combo = term.combos[clashes[0]]
            _fail(
                place,
                f"gives {COMBO_NAMES[combo]} the weight {weight:g}, but it already has "
                f"{weights[combo]:g}. Give each hand one weight",
            )
        weights[term.combos] = weight
    return weights


def _weighted_terms(text: str) -> Iterator[_Weighted]:
    scopes: list[_Scope] = []
    for place in _TOKEN.finditer(text):
        outer = scopes[-1].weight if scopes else None
        try:
            own = _own_weight(place)
            if own is not None and outer is not None and not place["close"]:
                raise BadTermError("is a weight inside a weight. Give each hand one weight")
            weight = outer if own is None else own
            if place["term"]:
                _check_spacing(place)
                yield _Weighted(read_term(place["term"]), 1 if weight is None else weight, place)
            elif place["open"] or place["group"] or place["bracket"] in ("(", "["):
                closer = "tag" if place["open"] else "]" if place[0] == "[" else ")"
                scopes.append(_Scope(closer, weight, place))
            elif place["close"] or place["bracket"]:
                closer = "tag" if place["close"] else place[0]
                if not scopes or scopes.pop()[:2] != (closer, weight):
                    raise BadTermError(
                        "has no matching opening, as in '[50]AKs[/50]' or '0.5(AKs)'"
                    )
            elif place["stray"]:
                raise BadTermError("is out of place. Separate hands with commas")
        except BadTermError as problem:
            _fail(place, str(problem))
    if scopes:
        _fail(scopes[-1].place, "is never closed, as in '[50]AKs[/50]' or '0.5(AKs)'")


def _check_spacing(place: re.Match[str]) -> None:
    """Refuse two slips that would otherwise read as another, valid range."""
    before = place.string[max(place.start() - 20, 0) : place.start()]
    if place["term"].endswith("%") and re.search(r"[\w+] +$", before):
        raise BadTermError("could be a weight or the top hands. Put a colon or a comma before it")
    if place["weight"] == "0" and _DECIMAL_COMMA.match(place.string, place.end()):
        raise BadTermError("may have a decimal comma. Use a point, or a space after the comma")


def _own_weight(place: re.Match[str]) -> float | None:
    tag = place["open"] or place["close"]
    text = f"{tag}%" if tag else place["group"] or place["weight"]
    if text is None:
        return None
    match = _WEIGHT.fullmatch(text)
    if match is None:
        raise BadTermError("needs a weight after its colon. Write the hand first, as in 'AQs:0.75'")
    try:
        # Decimal, so that 33.3% and 0.333 are the same weight.
        exact = Decimal(match[1]) / (100 if match[2] else 1)
        nonzero = Decimal(match[1]) > 0
    except DecimalException:
        raise BadTermError("has a weight that is out of range. Use one from 0 to 1") from None
    if exact > 1:
        raise BadTermError("has a weight above 1. Write a half as '0.5' or '50%'")
    if nonzero and float(exact) == 0:
        raise BadTermError("has a weight too small for a float. Use at least 1e-300")
    return float(exact)
