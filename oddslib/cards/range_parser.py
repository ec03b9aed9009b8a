"""Range text to a weight for each combo: separators, weights, and where an error is."""

import re
from collections.abc import Iterator
from decimal import Decimal, DecimalException
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.combos import CLASS_COMBOS, COMBO_INDEX, COMBO_NAMES
from oddslib.cards.notation import plain_letters
from oddslib.cards.range_terms import BadTermError, Term, read_term
from oddslib.errors import InputError, quoted

MAX_LENGTH = 200_000

_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_CARD = r"(?:10|[2-9tjqka])[cdhs]"
_WORD = r"""[^\s,;:()\[\]{}'"-]"""
_TOKEN = re.compile(
    rf"""
      (?P<gap>[\s,;'"]+)
    | \[\ *(?P<open>{_NUMBER})\ *%?\ *\]
    | \[\ */\ *(?P<close>{_NUMBER})\ *%?\ *\]
    | (?P<group>{_NUMBER}%?)\ *\(
    | (?P<bracket>[()\[\]{{}}])
    | (?P<term>{_CARD}(?:\ +{_CARD})+(?!{_WORD})|{_WORD}+(?:\ *-\ *{_WORD}+)*)
      (?:\ *:\s*(?P<weight>[^\s,;()\[\]{{}}'"]*))?
    | (?P<stray>.)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_WEIGHT = re.compile(rf"({_NUMBER})(%?)", re.IGNORECASE)
# In Power-Equilab's braces, a percentage and a colon come before the hands that they weigh.
_LEADING_WEIGHT = re.compile(rf"({_NUMBER}) *%? *:", re.IGNORECASE)
_LEADING_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9] *%? *:")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DECIMAL_COMMA = re.compile(r",[0-9]+(?![^\s,;)\]])")
_LISTED_WEIGHTS = re.compile(rf"\s*{_NUMBER}(?:[\s,]+{_NUMBER}){{1325}}\s*", re.IGNORECASE)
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
    weights = parse_weights(text)
    if not (weights > 0).any():
        raise InputError(
            f"The range {quoted(text)} is empty. Write hands such as 'QQ+,AKs', or 'random'."
        )
    return np.where(weights > 0, weights, 0.0)


def parse_weights(text: str) -> NDArray[np.float64]:
    """A weight for each combo, with NaN for those that the text does not name."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"A range may have {MAX_LENGTH:,} characters, not {len(text):,}.")
    if _LISTED_WEIGHTS.fullmatch(text) and (listed := _listed_weights(text)).max() <= 1:
        return listed
    terms = list(_weighted_terms(plain_letters(text).translate(_DASHES)))
    weights = np.full(1326, np.nan)
    for term, weight, place in terms:
        if (clashes := abs(weights[term.combos] - weight) > 0).any():
            combo = term.combos[clashes.argmax()]
            _fail(
                place,
                f"gives {COMBO_NAMES[combo]} the weight {weight:g}, but it already has "
                f"{weights[combo]:g}. Give each hand one weight",
            )
        weights[term.combos] = weight
    for term, weight, place in terms:
        if term.other_reading and (weights[term.other_reading] != weight).any():
            _fail(place, term.advice)
    return weights


def _listed_weights(text: str) -> NDArray[np.float64]:
    """PioSolver orders the combos by the higher card, and some other programs by the lower.

    The second order is taken only if it alone gives the combos of each hand one weight.
    """
    orders = np.zeros((2, 1326))
    for weights, cards in zip(
        orders, (np.tril_indices(52, -1), np.triu_indices(52, 1)), strict=True
    ):
        weights[COMBO_INDEX[cards]] = text.replace(",", " ").split()
    even = [all(np.ptp(each[combos]) == 0 for combos in CLASS_COMBOS.values()) for each in orders]
    return np.asarray(orders[int(even == [False, True])])


def _fail(place: re.Match[str], problem: str) -> NoReturn:
    text, start = place.string, place.start()
    where = ""
    if place[0].strip() != text.strip():
        line = f"line {text.count(chr(10), 0, start) + 1}, " if "\n" in text.strip() else ""
        column = start - text.rfind("\n", 0, start)
        where = f" at {line}character {column} of the range {quoted(text)}"
    raise InputError(f"{quoted(place[0].strip())}{where} {problem}.") from None


def _weighted_terms(text: str) -> Iterator[_Weighted]:
    scopes: list[_Scope] = []
    # The last term, until a comma or a new line parts it from the next.
    at, adjoining = 0, ""
    while place := _next_token(text, at, in_braces=bool(scopes) and scopes[-1].closer == "}"):
        at = place.end()
        try:
            if place.re is _LEADING_WEIGHT:
                scopes[-1] = scopes[-1]._replace(weight=read_weight(f"{place[1]}%"))
                continue
            outer, own = scopes[-1].weight if scopes else None, _own_weight(place)
            if outer is not None and (place[0] == "{" or (own is not None and not place["close"])):
                raise BadTermError("is a weight inside a weight. Give each hand one weight")
            weight = outer if own is None else own
            if place["term"]:
                _check_spacing(place, adjoining)
                adjoining = place["term"]
                yield _Weighted(read_term(place["term"]), 1 if weight is None else weight, place)
            elif place["open"] or place["group"] or place["bracket"] in _CLOSERS:
                closer = "tag" if place["open"] else _CLOSERS[place[0][-1]]
                scopes.append(_Scope(closer, weight, place))
            elif place["close"] or place["bracket"]:
                closer = "tag" if place["close"] else place[0]
                if not scopes or scopes.pop()[:2] != (closer, weight):
                    raise BadTermError(
                        "has no matching opening, as in '[50]AKs[/50]' or '0.5(AKs)'"
                    )
            elif place["gap"] and place["gap"].strip(" "):
                adjoining = ""
            elif place["stray"]:
                raise BadTermError("is out of place. Separate hands with commas")
        except BadTermError as problem:
            _fail(place, str(problem))
    if scopes:
        _fail(scopes[-1].place, "is never closed, as in '[50]AKs[/50]' or '0.5(AKs)'")


def _next_token(text: str, at: int, in_braces: bool) -> re.Match[str] | None:
    if in_braces and (unclear := _LEADING_DECIMAL_COMMA.match(text, at)):
        _fail(unclear, "may have a decimal comma. Use a point, or a space after the comma")
    return (in_braces and _LEADING_WEIGHT.match(text, at)) or _TOKEN.match(text, at)


def _check_spacing(place: re.Match[str], adjoining: str) -> None:
    """Refuse two slips that would otherwise read as another, valid range."""
    if adjoining and "%" in (adjoining[-1], place["term"][-1]):
        raise BadTermError(
            "joins a hand to what could be a weight or the top hands. Write a weight as in "
            "'AKs:50%', or part them with a comma"
        )
    if place["weight"] == "0" and _DECIMAL_COMMA.match(place.string, place.end()):
        raise BadTermError("may have a decimal comma. Use a point, or a space after the comma")


def _own_weight(place: re.Match[str]) -> float | None:
    tag = place["open"] or place["close"]
    text = f"{tag}%" if tag else place["group"] or place["weight"]
    return None if text is None else read_weight(text)


def read_weight(text: str) -> float:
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
