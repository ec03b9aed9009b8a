"""One pattern of an Omaha range, such as "AA**", "AxAyxy" or "JT98-". Text is in lower case."""

import math
import re
from collections import Counter
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.cards.omaha_hands import matching_hands
from oddslib.cards.notation import RANKS, SUITS
from oddslib.cards.range_terms import BadTermError

RANK = "[2-9tjqka]"
_RANKS = RANKS.lower()
_RANK_VARIABLES, _SUIT_VARIABLES = "ron", "xyzw"
_ANY_CARD = (1 << 52) - 1
# Bit n of a set of cards is card n.
_CARDS = {rank: 15 << 4 * n for n, rank in enumerate(_RANKS)}
_CARDS |= {suit: _ANY_CARD // 15 << n for n, suit in enumerate(SUITS)}
# A few seconds' worth of ways to fill a pattern's places.
_MOST_MATCHES = 1e9

_SLOT = re.compile(r"(\[[^\[\]]*\]|[2-9tjqka*ron])?([cdhswxyz])?")
_SPAN = re.compile(r"([\w*]+)([-+])([\w*]*)")
# Forms that other tools and players read in different ways.
_UNCLEAR = {
    rf"(?=.{{4}}){RANK}+x+": "could end in any cards, or in suited ones. Write 'AA**' for any "
    "cards, or 'AA:Ayy' for a suited ace",
    r"[2-9tjqka*]{2,}ss|[2-9tjqka*]*ds": "could name suits, or how the hand is suited. Write "
    "'AA$ds' for double-suited, 'AA$ss' for single-suited, or 'AsKs' for spades",
    rf"{RANK}{{2,}}[so]": "looks like a hold'em hand. Write 'AxKx' for suited cards, 'AxKy' for "
    "offsuit ones, or 'KsA' for a spade",
}


class Slot(NamedTuple):
    """What one card of a hand must be."""

    cards: int
    rank: str
    suit: str


def spanned(text: str) -> list[str]:
    """The patterns that one with a "+" or a "-" stands for."""
    if not (span := _SPAN.fullmatch(text)):
        return [text]
    first, sign, last = span.groups()
    ranks = [_RANKS.index(rank) for rank in re.findall(RANK, first)]
    form = re.sub(RANK, "{}", first)
    if not ranks:
        raise BadTermError("has no ranks to run through")
    if last:
        ends = map(_RANKS.index, re.findall(RANK, last))
        gaps = [end - rank for rank, end in zip(ranks, ends, strict=False)]
        if sign == "+" or re.sub(RANK, "{}", last) != form or len(set(gaps) - {0}) > 1:
            raise BadTermError("needs two ends of one form, as in 'AA-TT' or 'AKQJ-T987'")
    else:
        room = 12 - max(ranks) if sign == "+" else -min(ranks)
        gaps, different = [room] * len(ranks), len(set(ranks))
        if different > 1 and (different < max(len(ranks), 3) or (sign == "+" and not room)):
            raise BadTermError("does not say which cards move. Give both ends, as in 'AK-AT'")
    steps = max(map(abs, gaps))
    return [
        form.format(
            *(_RANKS[r + gap * step // (steps or 1)] for r, gap in zip(ranks, gaps, strict=True))
        )
        for step in range(steps + 1)
    ]


def slots_of(text: str) -> list[Slot]:
    for form, problem in _UNCLEAR.items():
        if re.fullmatch(form, text):
            raise BadTermError(problem)
    slots = []
    for match in _SLOT.finditer(text):
        rank, suit = match.groups("")
        if match[0]:
            cards = _listed_cards(rank[1:-1]) if len(rank) > 1 else _CARDS.get(rank, _ANY_CARD)
            slots.append(Slot(cards & _CARDS.get(suit, _ANY_CARD), rank, suit))
        elif match.start() < len(text):
            raise BadTermError("is not a hand or a pattern such as 'AA**', 'AAKKds' or 'JT98-'")
    if len(slots) > 6:
        raise BadTermError(f"has {len(slots)} cards, and a hand has 4, 5 or 6")
    return slots


def _listed_cards(text: str) -> int:
    cards = 0
    for item in text.replace(" ", "").split(","):
        for each in spanned(item):
            if not each or not re.fullmatch(f"{RANK}?[cdhs]?", each):
                raise BadTermError("needs a list such as '[A-J]' or '[A,2,3s]' in its brackets")
            cards |= _CARDS[each[0]] & _CARDS[each[-1]]
    return cards


def _bindings(letters: list[str], variables: str, values: str) -> list[dict[str, int]]:
    """Variables differ from each other, and from the ranks or suits that the pattern names."""
    used = [letter for letter in variables if letter in letters]
    free = [_CARDS[value] for value in values if value not in letters]
    return [dict(zip(used, chosen, strict=True)) for chosen in permutations(free, len(used))]


def fitting_hands(patterns: list[list[Slot]], hand_size: int) -> NDArray[np.bool_]:
    """Which hands, in colex order, fit one of some patterns with the same wildcards."""
    rows: set[tuple[int, ...]] = set()
    for pattern in patterns:
        slots = [slot for slot in pattern if slot != (_ANY_CARD, "*", "")]
        for ranks, suits in product(
            _bindings([slot.rank for slot in slots], _RANK_VARIABLES, _RANKS),
            _bindings([slot.suit for slot in slots], _SUIT_VARIABLES, SUITS),
        ):
            bound = (s.cards & ranks.get(s.rank, -1) & suits.get(s.suit, -1) for s in slots)
            rows.add(tuple(sorted(bound)))
    if rows <= {()}:
        return np.full(math.comb(52, hand_size), bool(rows))
    ways = (math.comb(cards.bit_count(), n) for cards, n in Counter(max(rows)).items())
    if len(rows) * math.prod(ways) > _MOST_MATCHES:
        raise BadTermError("has too many wide lists of cards. Use '*' for some of them")
    return matching_hands(np.array(list(rows), np.uint64), hand_size)
