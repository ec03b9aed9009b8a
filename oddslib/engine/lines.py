"""The notation of a line of play: "UTG raise 2.5bb, BB call, flop Kh8h3c, check, bet 33%"."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from oddslib.cards.notation import Cards, parse_cards
from oddslib.engine.amounts import Size, scale_for
from oddslib.errors import InputError, is_list, quoted

ALL_IN, DEAL, DISCARD = "all-in", "deal", "discard"
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_POSITION = re.compile(r"(sb|bb|utg(?:\+\d)?|lj|hj|co|btn|button|first|second):? (.*)")
_RAISES_BEFORE = {"reraise": 1, "3bet": 1, "4bet": 2, "5bet": 3}
_SYNONYMS = {"throw": DISCARD, "limp": "call", "flat": "call"}
_SYNONYMS |= dict.fromkeys(["open", *_RAISES_BEFORE], "raise")
_ACTION = re.compile(rf"(fold|check|call|bet|raise|discard|{'|'.join(_SYNONYMS)})s?(?: to)? ?(.*)")
_HYPHEN = re.compile(r"-(?=bet|raise)")
_DEAL = re.compile(r"(?:(flop|turn|river)\W*)?(.*)")


class Step(NamedTuple):
    """One step of a line. Whoever follows the line says whether it can be played."""

    text: str
    # "fold", "check", "call", "bet", "raise", ALL_IN, DEAL or DISCARD, or "" if it is none.
    kind: str = ""
    # In capitals, where it is named.
    position: str = ""
    size: Size | None = None
    cards: Cards = ()
    # Of a deal, where it is named.
    street: str = ""
    # The least number of bets and raises in its round that its word implies, as "3-bet" does.
    raises_before: int = 0


def is_all_in(text: str) -> bool:
    word = "".join(filter(str.isalnum, text.lower()))
    return word in ("allin", "shove", "shoves", "jam", "jams")


def read_line(given: Any, argument: str = "line") -> list[Step]:
    """The steps of a line, which is text with commas or a list of texts."""
    wanted = "a line as text, such as 'check, bet 100, call, 3c'"
    return list(map(read_step, between_commas(given, argument, wanted)))


def between_commas(given: Any, argument: str, wanted: str) -> list[str]:
    """The parts of a text or a list of texts. A comma that marks thousands parts nothing."""
    items = [] if given is None else list(given) if is_list(given) else [given]
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"Give {wanted}, not {quoted(given)}.", argument=argument)
    words = (word.strip() for item in items for word in _THOUSANDS.sub("", item).split(","))
    return [word for word in words if word]


def read_step(text: str) -> Step:
    """
    >>> read_step("BTN raises to 1,200")[1:4]
    ('raise', 'BTN', Size(number=1200.0, unit=''))
    >>> read_step("bet all in").kind, read_step("river 2c")[1::3], read_step("dance").kind
    ('all-in', ('deal', (0,)), '')
    """
    words = " ".join(_THOUSANDS.sub("", text).lower().split())
    placed = _POSITION.fullmatch(words)
    position, words = (placed[1].upper(), placed[2]) if placed else ("", words)
    action = _ACTION.fullmatch(_HYPHEN.sub("", words))
    word, rest = action.groups() if action else ("", words)
    kind, before = _SYNONYMS.get(word, word), _RAISES_BEFORE.get(word, 0)
    if kind in ("", "call", "bet", "raise") and is_all_in(rest):
        return Step(text, "call" if kind == "call" else ALL_IN, position, raises_before=before)
    if kind == DISCARD:
        return Step(text, DISCARD, position, cards=_cards(rest))
    if kind:
        size = Size.read(rest)
        step = Step(text, kind, position, size, raises_before=before)
        return step if size or not rest else Step(text)
    street, rest = _DEAL.findall(rest)[0]
    cards = () if position else _cards(rest)
    return Step(text, DEAL, cards=cards, street=street) if cards else Step(text)


def _cards(text: str) -> Cards:
    with suppress(InputError):
        return parse_cards(text)
    return ()


def scale_of_sizes(sizes: Iterable[Size | None], big_blind: float) -> int:
    """Hundredths if any size in chips or big blinds is not whole. A share is rounded instead."""
    return scale_for(*(size.total(big_blind) for size in sizes if size and not size.is_relative))
