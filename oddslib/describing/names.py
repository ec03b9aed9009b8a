"""Names and cards as they are written on a plot or in a sentence."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from oddslib.cards.notation import CARD_NAMES, SUITS
from oddslib.errors import listed

_SYMBOLS = str.maketrans(SUITS, "♣♦♥♠")
_CARDS = re.compile(f"(?:(?:{'|'.join(CARD_NAMES)}) ?)+")
_NUMBERED = re.compile(r"player (\d+)")
GAMES = {"holdem": "hold'em", "shrinkage": "Shrinkage"}
LIMITS = {"no": "no limit", "pot": "pot limit", "fixed": "fixed limit"}
# For the arguments whose values are codes, those values in words.
CHOICES = {"game": GAMES, "limit": LIMITS}


def cell_text(value: Any) -> str:
    """A cell on one line. CSV turns empty text into NaN, and whole numbers into floats."""
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.12g}"
    if isinstance(value, list | tuple):
        return " ".join(map(cell_text, value))
    text = "" if value is None else str(value)
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def column_name(column: str) -> str:
    """A column's name in words. A study puts "given_" before an argument named like a column."""
    return column.removeprefix("given_").replace("_", " ")


def shortened(text: str, most: int = 30) -> str:
    """Cut from the middle, as names often differ only at the end."""
    tail = most // 4
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[-tail:]}"


def with_suits(text: str) -> str:
    """Cards with their suit symbols. Any other text stays as it is.

    >>> with_suits("AsKd"), with_suits("AKs")
    ('A♠K♦', 'AKs')
    """
    return text.translate(_SYMBOLS) if _CARDS.fullmatch(text) else text


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def named(value: object) -> str:
    """A name for a sentence. One in lower case is quoted, so that `capitalised` cannot change it.

    >>> named("tight"), named("player 1"), named("Ann")
    ('“tight”', 'player 1', 'Ann')
    """
    text = shortened(cell_text(value), 60)
    return f"“{text}”" if text[:1].islower() and not _NUMBERED.fullmatch(text) else text


def told_apart(labels: Iterable[str]) -> list[str]:
    """Labels with their repeats numbered."""
    seen: Counter[str] = Counter()
    distinct = []
    for label in labels:
        seen[label] += 1
        distinct.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return distinct


def some_of(names: Iterable[str], most: int = 6, count: int = 0) -> str:
    """A list in words. `count` is how many there are in all, if only the first few are given.

    >>> some_of(["player 2", "player 1"]), some_of("abcde", most=3)
    ('players 1 and 2', 'a, b and 3 others')
    """
    shown = list(names)
    count = max(count, len(shown))
    if count > most:
        shown[most - 1 :] = [f"{count - most + 1:,} others"]
    elif count > 1 and all(map(_NUMBERED.fullmatch, shown)):
        return f"players {listed(sorted(int(name.split()[1]) for name in shown), 'and')}"
    return listed(shown, "and")
