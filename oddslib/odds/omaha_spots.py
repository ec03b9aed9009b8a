"""Reading an Omaha equity question."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.cards.omaha_hands import HandList
from oddslib._ext.odds import omaha_spot as native
from oddslib._ext.odds.omaha_dealer import OmahaDealer
from oddslib.cards.notation import Cards, CardsLike, card_text, check_disjoint, parse_cards
from oddslib.cards.omaha_ranges import OmahaRange, read_omaha_range, weight_levels
from oddslib.cards.range_files import FILE_NAME
from oddslib.cards.ranges import split_name
from oddslib.cards.showdowns import Showdown
from oddslib.errors import InputError, counted, is_list, quoted, within
from oddslib.odds.spots import BaseSpot, listed_hands, no_hand_left, read_shown

_CARDS_ONLY = re.compile(r"(?:(?:10|[2-9tjqka])[cdhs]){1,6}", re.IGNORECASE)
_PAIR_OF_CARDS = re.compile(r"\w{4,}\s*,|,\s*\w{4}")


@dataclass(frozen=True, eq=False)
class OmahaSeat:
    """A known hand's cards, or a range as `HandList` takes it. With no levels it is random."""

    label: str
    hand_size: int
    cards: Cards = ()
    levels: NDArray[np.uint8] | None = None
    weights: Sequence[float] = (1,)
    gone: Cards = ()

    @cached_property
    def hands(self) -> HandList:
        return HandList(self.levels, self.weights, self.hand_size, self.gone)

    @cached_property
    def certain_cards(self) -> Cards:
        return self.cards if self.levels is None else self.hands.certain_cards()

    @property
    def count(self) -> int:
        if self.levels is not None:
            return self.hands.count
        return 1 if self.cards else math.comb(52 - len(self.gone), self.hand_size)


@dataclass(frozen=True)
class OmahaSpot(BaseSpot):
    seats: tuple[OmahaSeat, ...]

    @classmethod
    def read(
        cls, hands: Any, board: CardsLike, dead: CardsLike, rule: Showdown, numbers: Sequence[int]
    ) -> Self:
        """Errors call the players by their `numbers`."""
        if isinstance(hands, Mapping):
            hands = [f"{name}={hand}" for name, hand in hands.items()]
        given: dict[int, tuple[str, Cards | OmahaRange]] = {}
        for number, hand in zip(numbers, listed_hands(hands, rule), strict=False):
            with within(f"Player {number}", "hands"):
                given[number] = _read_hand(hand, rule)
        size = _hand_size(given)
        shown, out = read_shown(board, dead, len(given), size)
        known = {f"player {n}'s hand": h for n, (_, h) in given.items() if isinstance(h, tuple)}
        check_disjoint(known | {"the board": shown, "the dead cards": out})
        gone = sum(known.values(), shown + out)
        seats: dict[tuple[str, Cards | OmahaRange], OmahaSeat] = {}
        for number, (label, hand) in given.items():
            if isinstance(hand, tuple):
                seats[label, hand] = OmahaSeat(label, size, hand)
            elif (label, hand) not in seats:
                with within(f"Player {number}", "hands"):
                    levels, weights = weight_levels(hand, size, bool(rule.qualifier))
                seats[label, hand] = OmahaSeat(label, size, (), levels, weights, gone)
                if not seats[label, hand].count:
                    raise no_hand_left(number, label)
        return cls(tuple(seats[each] for each in given.values()), shown, out, rule, size)

    def native(self, list_random: bool) -> native.OmahaSpot:
        seats = [
            seat.cards or (seat.hands if list_random or seat.levels is not None else None)
            for seat in self.seats
        ]
        return native.OmahaSpot(seats, self.hand_size, self.rule.qualifier, self.board, self.dead)

    @cached_property
    def dealer(self) -> OmahaDealer:
        return OmahaDealer(self.native(list_random=False))

    def after(self, card: int) -> "OmahaSpot | None":
        """With one more board card, unless somebody must hold it."""
        if card in self.board + self.dead or any(card in s.certain_cards for s in self.seats):
            return None
        return replace(self, board=(*self.board, card))


def _read_hand(hand: Any, rule: Showdown) -> tuple[str, Cards | OmahaRange]:
    """What results call it, and its cards or its range."""
    name = ""
    if isinstance(hand, str):
        name, hand = split_name(hand)
        if FILE_NAME.fullmatch(hand.strip()):
            raise InputError(f"Give an Omaha range as text, not as the file {quoted(hand)}.")
        if not _is_one_hand(hand):
            return name or " ".join(hand.split()), read_omaha_range(hand)
    elif not is_list(hand):
        raise InputError(
            f"Give an Omaha hand or range as text, such as 'AA**', not {quoted(hand)}."
        )
    cards = parse_cards(hand, "the hand")
    if len(cards) not in rule.hand_sizes:
        filled = card_text(cards) + "*" * (4 - len(cards))
        raise InputError(
            f"{quoted(hand)} has {counted(len(cards), 'card')}, and an Omaha hand has 4, 5 or 6."
            + f" Write unknown cards as in {filled!r}." * (0 < len(cards) < 4)
        )
    return name or card_text(cards), cards


def _is_one_hand(text: str) -> bool:
    try:
        cards = parse_cards(text)
    except InputError:
        # A card that is given twice is best reported as that.
        return bool(_CARDS_ONLY.fullmatch(text.replace(" ", "")))
    if not _PAIR_OF_CARDS.search(text):
        return bool(cards)
    if len(cards) <= 6:
        raise InputError(
            f"{quoted(text)} could be one hand or several patterns. Leave out the commas, or fill "
            "up each pattern, as in 'AsKs**'."
        )
    return False


def _hand_size(given: Mapping[int, tuple[str, Cards | OmahaRange]]) -> int:
    """That of the hands that show it, or else the least that all the patterns fit."""
    stated, least = [], []
    for number, (label, hand) in given.items():
        who = f"player {number}'s {quoted(label)}"
        stated += [
            (n, who) for n in ([len(hand)] if isinstance(hand, tuple) else sorted(hand.sizes))
        ]
        least.append((len(hand) if isinstance(hand, tuple) else hand.longest, who))
    longest, whose = max(least, key=lambda each: each[0])
    for size, who in stated:
        if size < longest:
            raise InputError(
                f"All hands must have the same number of cards, but {who} has {size} and {whose} "
                f"has {longest}.",
                argument="hands",
            )
    return max(longest, 4)
