"""Omaha range text: patterns, joined by operators and given weights. See docs/omaha.md."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.notation import plain_letters
from oddslib.cards.omaha_order import share_above
from oddslib.cards.omaha_patterns import RANK, fitting_hands, slots_of, spanned
from oddslib.cards.range_terms import BadTermError, blaming
from oddslib.errors import InputError, quoted

MAX_LENGTH = 200_000
_MAX_DEPTH = 10
_MAX_WEIGHTS = 255

# From the size of a hand and whether the game is hi-lo, to a new mask over all hands.
_Hands: TypeAlias = Callable[[int, bool], NDArray[np.bool_]]

# ProPokerTools' names for kinds of hand and kinds of card, and players' words.
_KINDS = {
    r"\$ds|double[- ]?suited": "xxyy",
    r"\$ss|single[- ]?suited": "xxyz!xxyy",
    r"rainbow": "!xx",
    r"\$s": "xx",
    r"\$np": "!rr",
    r"\$nt": "!rrr",
    r"\$op": "rron",
    r"\$tp": "rroo",
    r"\$o": "xy",
    r"\$0g|rundowns?": "akqj-",
    r"\$1g": "akqt-,akjt-,aqjt-",
    r"\$2g": "akq9-,akt9-,ajt9-",
    r"suited[- ]aces?": "axx",
    r"random|any": "*",
}
_CARD_KINDS = {
    "$b": "[a-j]",
    "$m": "[t-7]",
    "$z": "[6-2]",
    "$l": "[a,8-2]",
    "$n": "[k-9]",
    "$f": "[k-j]",
    "$r": "[a-t]",
    "$w": "[a,5-2]",
}
_SUFFIXES = {"ds": "$ds", "ss": "$ss", "r": "rainbow"}

_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)"
_KIND = "|".join(_KINDS)
_TOKEN = re.compile(
    rf"""(?P<weight>@\s*{_NUMBER}%?|:\s*(?:{_NUMBER}%|\d*\.\d+|0|1|\d0|100)(?=[\s,;)]|$))
    |(?P<top>(?:{_NUMBER}%?-)?{_NUMBER}%)
    |(?P<kind>{_KIND}|(?<=[\w*)+-][ ])(?:ds|ss)\b)
    |(?P<suited>(?:{RANK}*\({RANK}{{2,6}}\)){{1,3}}{RANK}*)
    |(?P<comma>[,;\n])
    |(?P<operator>[:&!()])
    |(?P<pattern>(?:\[[^\[\]]*\]|(?!{_KIND})\$\w|[^\s,;:&!()@$])+|\S)""",
    re.VERBOSE | re.ASCII,
)
# Only after four cards or more can "ds" not be two suits, nor "xx" suited cards.
_HAND = r"(?=[2-9tjqka*x]{4})[2-9tjqka*]+x*"
_WITH_SUFFIX = re.compile(rf"({_HAND}(?:[-+](?:{_HAND})?)?)(ds|ss|r)")
_SUFFIX_IN_SPAN = re.compile(rf"^({_HAND})(ds|ss|r)([-+](?:{_HAND})?)\2?$")
_DECIMAL_COMMA = re.compile(r"[:@]\s*0,\d+|@\d+,\d\b|(?<![\w.])\d+,\d+%")


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


class _Term(NamedTuple):
    text: str
    weight: float
    hands: _Hands


@dataclass(frozen=True, eq=False)
class OmahaRange:
    """A range that has been read, for hands of any size from `longest` up."""

    terms: tuple[_Term, ...]
    # The most cards in one of its patterns.
    longest: int
    # The sizes of its patterns that are filled up with wildcards, as "AA**" is.
    sizes: frozenset[int]


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.longest, self.sizes = text, 0, 0, set[int]()
        # Only ASCII is lowered, which keeps every character in its place.
        lower = re.sub("[A-Z]+", lambda found: found[0].lower(), text)
        self.tokens = [_Token(t.lastgroup or "", t[0], t.start()) for t in _TOKEN.finditer(lower)]
        self.tokens.append(_Token("end", "", len(text)))

    @property
    def next(self) -> _Token:
        return self.tokens[self.at]

    def take(self) -> _Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def terms(self, depth: int = 0) -> list[_Term]:
        found = []
        while self.next.kind != "end" and not (depth and self.next.text == ")"):
            if self.next.kind == "comma":
                self.take()
                continue
            start = self.next.start
            hands = self.joined(depth)
            weight = self.take() if self.next.kind == "weight" else None
            text = self.text[start : self.next.start].strip()
            if weight and depth:
                raise InputError(f"{quoted(text)} has a weight in parentheses. Put it after them.")
            if self.next.kind not in ("comma", "end") and not (depth and self.next.text == ")"):
                rest = quoted(self.text[self.next.start :])
                raise InputError(
                    f"{rest} cannot follow {quoted(text)}. Put ',' between them for either, "
                    "'&' for both, or no space for one pattern."
                )
            found.append(_Term(text, _weight(weight.text, text) if weight else 1, hands))
        return found

    def joined(self, depth: int) -> _Hands:
        """Operators apply from left to right. A kind of hand needs none beside it."""
        steps: list[tuple[bool, _Hands]] = []
        while True:
            without = self.next.text == "!"
            if without or (steps and self.next.text in (":", "&")):
                operator = self.take()
                _refuse_if_a_weight(operator, self.next, self.text)
            elif steps and not (
                self.next.kind == "kind"
                or (
                    self.tokens[self.at - 1].kind == "kind" and self.next.kind in ("pattern", "top")
                )
            ):
                break
            steps.append((without, self.single(depth)))

        def hands(size: int, hi_lo: bool) -> NDArray[np.bool_]:
            mask = np.ones(math.comb(52, size), bool)
            for without, part in steps:
                mask &= ~part(size, hi_lo) if without else part(size, hi_lo)
            return mask

        return hands

    def single(self, depth: int) -> _Hands:
        kind, text, start = self.take()
        typed = self.text[start : start + len(text)]
        if kind == "kind":
            return _of_kind(_SUFFIXES.get(text, text))
        if kind == "top":
            return _top(text)
        if kind in ("pattern", "suited"):
            with blaming(typed):
                return self.pattern(_with_suits(text) if kind == "suited" else text, typed)
        if text != "(":
            place = f"before {quoted(typed)}" if typed else "at its end"
            raise InputError(f"{quoted(self.text)} lacks a pattern {place}.")
        if depth == _MAX_DEPTH:
            raise InputError(f"{quoted(self.text)} has parentheses more than {_MAX_DEPTH} deep.")
        inner = self.terms(depth + 1)
        if self.take().text != ")" or not inner:
            raise InputError(f"{quoted(self.text[start:])} has empty or unclosed parentheses.")
        return _union(inner)

    def pattern(self, text: str, typed: str) -> _Hands:
        text = re.sub(
            r"\$\w", lambda found: _CARD_KINDS.get(found[0], "?"), text.replace("10", "t")
        )
        suiting = None
        if suffixed := _WITH_SUFFIX.fullmatch(_SUFFIX_IN_SPAN.sub(r"\1\3\2", text)):
            text, suiting = suffixed[1].replace("x", "*"), _of_kind(_SUFFIXES[suffixed[2]])
        patterns = [slots_of(each) for each in spanned(text)]
        cards = len(patterns[0])
        self.longest = max(self.longest, cards)
        if cards >= 4 and text.rstrip("+-").endswith("*"):
            self.sizes.add(cards)

        def hands(size: int, hi_lo: bool) -> NDArray[np.bool_]:
            with blaming(typed):
                mask = fitting_hands(patterns, size)
            if not mask.any():
                raise InputError(f"No hand fits {quoted(typed)}. Does it use a card twice?")
            return mask & suiting(size, hi_lo) if suiting else mask

        return hands


def _union(terms: list[_Term]) -> _Hands:
    def hands(size: int, hi_lo: bool) -> NDArray[np.bool_]:
        mask = terms[0].hands(size, hi_lo)
        for term in terms[1:]:
            mask |= term.hands(size, hi_lo)
        return mask

    return hands


def _of_kind(name: str) -> _Hands:
    meaning = next(meaning for form, meaning in _KINDS.items() if re.fullmatch(form, name))
    return _union(_Parser(meaning).terms())


def _with_suits(text: str) -> str:
    """In "(AK)QJ" the ranks in parentheses share a suit, and no others do."""
    groups = [group.strip("()") for group in re.findall(r"\(\w+\)|\w", text)]
    if len(groups) not in (2, 3, 4) or len("".join(groups)) < 4:
        raise BadTermError(
            "is not a whole hand in two suits or more, such as '(AK)QJ'. Write 'AxKx' for suited "
            "cards, or leave out the parentheses"
        )
    return "".join(
        rank + suit for group, suit in zip(groups, "xyzw", strict=False) for rank in group
    )


def _top(text: str) -> _Hands:
    *_, above, share = [0, *(float(number) / 100 for number in re.findall(_NUMBER, text))]
    if not above < share <= 1:
        raise InputError(f"{quoted(text)} must rise to a share above 0 and up to 100%.")

    def hands(size: int, hi_lo: bool) -> NDArray[np.bool_]:
        if size != 4:
            raise InputError(f"{quoted(text)} needs hands of four cards, and these have {size}.")
        return (above <= share_above(hi_lo)) & (share_above(hi_lo) < share)

    return hands


def _refuse_if_a_weight(operator: _Token, operand: _Token, text: str) -> None:
    if operator.text == ":" and re.fullmatch(r"(\d)(?!\1)\d", operand.text):
        raise InputError(
            f"':{operand.text}' in {quoted(text)} could be a weight or two ranks. Write "
            f"'@{operand.text}' for a weight, or '&{operand.text}' for the ranks."
        )


def _weight(mark: str, term: str) -> float:
    number = mark[1:].strip()
    value = float(number.rstrip("%"))
    if mark[0] == ":" and number[-1] == "%":
        raise InputError(
            f"{quoted(term)} could have a weight, or keep the top hands. Write '@{number}' for a "
            f"weight, or '&{number}' for the top hands."
        )
    if mark[0] == "@" and (value > 1 or number[-1] == "%" or not value):
        value /= 100
    elif mark[0] == "@":
        value = math.inf
    if value > 1:
        raise InputError(
            f"The weight in {quoted(term)} is unclear or too large. Write a half as '@50' or "
            "':0.5'."
        )
    return value


@lru_cache(maxsize=256)
def read_omaha_range(text: str) -> OmahaRange:
    if len(text) > MAX_LENGTH:
        raise InputError(f"A range has at most {MAX_LENGTH:,} characters, not {len(text):,}.")
    if unclear := _DECIMAL_COMMA.search(text):
        raise InputError(
            f"{quoted(unclear[0])} could be one number or two terms. Use a decimal point, or put a "
            "space after the comma."
        )
    parser = _Parser(plain_letters(text).replace("\xa0", " "))
    if not (terms := parser.terms()):
        raise InputError("The range is empty. Give cards, a pattern such as 'AA**', or 'random'.")
    return OmahaRange(tuple(terms), parser.longest, frozenset(parser.sizes))


# A table for six cards takes 20 MB.
@lru_cache(maxsize=8)
def weight_levels(
    hands: OmahaRange, size: int, hi_lo: bool
) -> tuple[NDArray[np.uint8] | None, list[float]]:
    """What `HandList` takes. A hand that fits several terms gets the largest of their weights."""
    if [term.text.strip("*").lower() for term in hands.terms] in ([""], ["random"]):
        return None, [1]
    weights = sorted({term.weight for term in hands.terms}, reverse=True)
    if len(weights) > _MAX_WEIGHTS:
        raise InputError(f"A range has at most {_MAX_WEIGHTS} different weights.")
    levels = np.zeros(math.comb(52, size), np.uint8)
    for term in sorted(hands.terms, key=lambda term: -term.weight):
        level, mask = weights.index(term.weight) + 1, term.hands(size, hi_lo)
        if not mask.any():
            raise InputError(f"No hand of {size} cards fits {quoted(term.text)}.")
        if level > 1:
            mask &= (levels == 0) | (levels == level)
            if not mask.any():
                raise InputError(
                    f"Other terms give every hand of {quoted(term.text)} a larger weight. Take "
                    "those hands out of them with '!', as in 'RR!AA, AA@50'."
                )
        if term.weight:
            np.maximum(levels, mask.view(np.uint8) * np.uint8(level), out=levels)
    return None if (levels == 1).all() else levels, [weight for weight in weights if weight]
