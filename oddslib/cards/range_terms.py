"""The combos that one term of a range stands for, such as `QQ+`, `A5s-A2s` or `15%`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from oddslib.cards.combos import CLASS_COMBOS, CLASS_NAMES, COMBO_INDEX, COMBO_NAMES, COMBOS
from oddslib.cards.notation import RANKS, parse_cards
from oddslib.cards.starting_order import share_above, starting_order
from oddslib.errors import InputError, quoted

ANY_HAND = ("random", "any", "*", "xx")

_CARDS = re.compile(r"(?:[2-9tjqka][cdhs] *)+")
_COMBO = r"(?:[2-9tjqka][cdhs]){2}"
_SUITED_RUN = re.compile(rf"(?P<first>{_COMBO})(?:\+| *- *(?P<last>{_COMBO}))")
_CLASS = re.compile(r"([2-9tjqka])([2-9tjqkax])([so]?)")
_PERCENT = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)%")
_ACE = 12


class BadTermError(Exception):
    """What is wrong with some text, in words that follow it in a sentence."""


@contextmanager
def blaming(text: str) -> Iterator[None]:
    try:
        yield
    except BadTermError as problem:
        raise InputError(f"{quoted(text)} {problem}.") from None


class Term(NamedTuple):
    combos: list[int]
    # Where tools disagree: the other reading, and how to write each.
    other_reading: list[int] | None = None
    advice: str = ""


class _Class(NamedTuple):
    high: int
    low: int
    suffix: str

    def __str__(self) -> str:
        return RANKS[self.high] + RANKS[self.low] + self.suffix


def _combos(classes: Iterable[_Class]) -> list[int]:
    return [
        combo
        for high, low, suffix in classes
        for kind in ([""] if high == low else suffix or "so")
        for combo in CLASS_COMBOS[RANKS[high] + RANKS[low] + kind]
    ]


# Ranges are made of the same few hundred terms.
@lru_cache(maxsize=2048)
def read_term(text: str) -> Term:
    word = text.lower()
    if word in ANY_HAND:
        return Term(list(range(1326)))
    if percent := _PERCENT.fullmatch(word):
        return Term(_top(float(percent[1])))
    word = word.replace("10", "t")
    if _CARDS.fullmatch(word):
        return Term([_one_combo(word)])
    if run := _SUITED_RUN.fullmatch(word):
        return _with_suits(run["first"], run["last"])
    first, dash, last = word.partition("-")
    if dash:
        return Term(_combos(_run(_read_class(first.strip()), _read_class(last.strip()))))
    if (match := _CLASS.fullmatch(word)) and match[2] == "x" and match[1] != "2":
        top = RANKS.index(match[1].upper())
        return Term(_combos(_Class(top, kicker, match[3]) for kicker in range(top)))
    hand = _read_class(word.removesuffix("+"))
    return _and_better(hand) if word.endswith("+") else Term(_combos([hand]))


def _one_combo(word: str) -> int:
    try:
        cards = parse_cards(word)
    except InputError:
        raise BadTermError("has a card twice. Use each card once") from None
    if len(cards) != 2:
        raise BadTermError("is not two cards. Write a hand as 'AsKd', with commas between hands")
    return int(COMBO_INDEX[cards])


def _with_suits(first: str, last: str | None) -> Term:
    """A run in given suits, such as `AhAs-QhQs` or `AhTh+`."""
    ends = [COMBOS[_one_combo(end)].tolist() for end in (first, last or first)]
    suits = [card % 4 for card in ends[0]]
    if suits != [card % 4 for card in ends[1]]:
        raise BadTermError("is not a run. Its ends need the same suits, as in 'AhAs-QhQs'")

    def in_suits(combos: list[int]) -> list[int]:
        return [combo for combo in combos if (COMBOS[combo] % 4).tolist() == suits]

    one, other = (_Class(high // 4, low // 4, "") for high, low in ends)
    if last:
        return Term(in_suits(_combos(_run(one, other))))
    combos, other_reading, _ = _and_better(one)
    if other_reading is None:
        return Term(in_suits(combos))
    run = in_suits(other_reading)
    return Term(in_suits(combos), run, _either(COMBO_NAMES[run[0]], COMBO_NAMES[run[-1]]))


def _either(hand: object, best: object) -> str:
    return f"means different things in different tools. Write '{hand}' or '{hand}-{best}'"


def _top(percent: float) -> list[int]:
    if not 0 < percent <= 100:
        raise BadTermError("must be above 0% and at most 100%")
    names = [
        n for n, above in zip(CLASS_NAMES, share_above(), strict=True) if above < percent / 100
    ]
    return [combo for name in names or list(starting_order())[:1] for combo in CLASS_COMBOS[name]]


def _read_class(word: str) -> _Class:
    match = _CLASS.fullmatch(word)
    if match is None or match[2] == "x":
        if re.fullmatch(r"[2-9tjqka][wxyz][2-9tjqka][wxyz]", word):
            raise BadTermError("has suit wildcards. Write 'AKs' for suited or 'AKo' for offsuit")
        if re.fullmatch(r"[01](\.\d*)?", word):
            raise BadTermError(
                "is not a hand. A weight follows a colon, as in 'AKs:0.5', and PioSolver's list of "
                "weights has 1,326 numbers from 0 to 1"
            )
        raise BadTermError(
            "is not a hand. Write hands such as 'AsKd', 'QQ+', 'AKs', 'A5s-A2s', '15%' or 'random'"
        )
    low, high = sorted(RANKS.index(rank.upper()) for rank in match.group(1, 2))
    if high == low and match[3]:
        raise BadTermError(f"is a pair, which takes no 's' or 'o'. Write {RANKS[high] * 2!r}")
    return _Class(high, low, match[3])


def _and_better(hand: _Class) -> Term:
    high, low, suffix = hand
    if high == low:
        return Term(_combos(_run(hand, _Class(_ACE, _ACE, ""))))
    kickers = _combos(_run(hand, _Class(high, high - 1, suffix)))
    if high - low > 1:
        return Term(kickers)
    best = _Class(_ACE, _ACE - 1, suffix)
    return Term(kickers, _combos(_run(hand, best)), _either(hand, best))


def _run(one: _Class, other: _Class) -> list[_Class]:
    first, last = sorted([one, other])
    lows, gap = range(first.low, last.low + 1), first.high - first.low
    if first.suffix == last.suffix:
        if last.high - last.low == gap:
            return [_Class(low + gap, low, first.suffix) for low in lows]
        if first.high == last.high != last.low:
            return [_Class(first.high, low, first.suffix) for low in lows]
    raise BadTermError(
        "is not a run. Its ends need the same suffix, and the same top card ('A5s-A2s') or the "
        "same gap ('T9s-65s', '22-55')"
    )
