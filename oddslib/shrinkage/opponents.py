"""Shrinkage players whose cards are unknown: how they are named, and how they are dealt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from oddslib._ext.shrinkage.dealer import Dealer
from oddslib._ext.shrinkage.equity import sample_pots
from oddslib.cards.combos import COMBOS, avoiding
from oddslib.cards.notation import Cards, two_cards
from oddslib.cards.ranges import labelled_weights
from oddslib.errors import InputError, counted, is_list, listed, quoted, suggestion
from oddslib.montecarlo.intervals import Floats
from oddslib.shrinkage.batch_means import effective_deals, tally_of
from oddslib.shrinkage.policies import policy_for

WAYS = ("skilled", "greedy", "random")
FORMS = "'skilled', 'greedy', either with a share such as 'skilled 20%', 'random'"

_WAY = "|".join(WAYS)
_NAMED = re.compile(rf"({_WAY})\s*(?:(?:top\s*)?([-+.,\d]+)\s*(%?))?", re.IGNORECASE)
# Commas also separate the hands of one range, so they count only next to a name.
_COMMA_BY_NAME = re.compile(
    rf"((?:{_WAY})(?:\s*(?:top\s*)?\d[\d.,]*\s*%)?)\s*[,;]|[,;]\s*(?={_WAY})", re.IGNORECASE
)
# Where a weighted deal is worth less of an even one than this, its error cannot be trusted.
_LEAST_EFFECTIVE = 0.02


@dataclass(frozen=True)
class Opponent:
    name: str
    # One of WAYS, or "range".
    way: str
    # The best share of all starting hands, which it was dealt one of.
    share: float = 1
    # For a range, the weight of each of COMBOS. Bytes let a spot be the key of a cache.
    weights: bytes = np.ones(len(COMBOS)).tobytes()
    # Its two cards, if the range is a single hand.
    hand: Cards = ()

    @property
    def dealt(self) -> int:
        return 2 if self.way in ("random", "range") else 5

    @property
    def is_choosy(self) -> bool:
        return self.way == "range" or self.share < 1

    def without(self, seen: Cards) -> "Opponent":
        """With no hand that holds one of these cards."""
        if self.way != "range":
            return self
        weights = self._weights_without(seen)
        if not weights.any():
            raise InputError(
                f"No hand in {quoted(self.name)} is left once the known cards are out. Widen the "
                "range."
            )
        return replace(self, weights=(weights / weights.max()).tobytes())

    def _weights_without(self, seen: Cards) -> Floats:
        weights: Floats = np.frombuffer(self.weights) * avoiding(seen)
        return weights

    def combos(self, seen: Cards = ()) -> Floats:
        """The weights of its last two cards, by those cards in either order."""
        table = np.zeros((52, 52))
        table[COMBOS[:, 0], COMBOS[:, 1]] = self._weights_without(seen)
        return table + table.T


def named_opponent(given: object) -> Opponent | None:
    """The opponent that text such as "skilled 20%" names, or None if it is no such text."""
    match = _NAMED.fullmatch(given.strip()) if isinstance(given, str) else None
    if not match:
        return None
    way, number, percent = match[1].lower(), match[2], match[3]
    if number is None:
        return Opponent(way, way)
    if way == "random":
        raise InputError(
            f"{quoted(given)} is not an opponent, as 'random' is any two cards. Give 'greedy "
            f"{number}%' for good hands played badly, or '{number}%' for the best two-card hands."
        )
    number = number.replace(",", ".")
    if not (percent and re.fullmatch(r"\d{1,3}(\.\d+)?", number) and 1 <= float(number) <= 100):
        raise InputError(f"In {quoted(given)}, give a share from 1% to 100%, as in '{way} 20%'.")
    return Opponent(f"{way} {float(number):g}%", way, float(number) / 100)


def read_opponent(given: object) -> Opponent:
    if named := named_opponent(given):
        return named
    try:
        name, weights = labelled_weights(given)
    except InputError as error:
        word = next(iter(str(given).split()), "")
        raise InputError(
            f"An opponent is {FORMS}, or a hand or range of two cards, not {quoted(given)}."
            + (suggestion(word, set(WAYS) - {word.lower()}) or f" {error}")
        ) from None
    if weights.min() == weights.max():
        return Opponent(name, "random")
    return Opponent(name, "range", 1, weights.astype(float).tobytes(), two_cards(given))


def split_opponents(given: Any) -> list[Any]:
    """From one opponent, a list of them, or text such as "skilled, greedy and QQ+,AK"."""
    if isinstance(given, str):
        return re.split(r"\s+and\s+", _COMMA_BY_NAME.sub(r"\1 and ", given.strip(",; \t\n")))
    return list(given) if is_list(given) and len(given) and not two_cards(given) else [given]


def dealer_for(seats: Sequence[Opponent | Cards], players: int) -> Dealer:
    def native(seat: Opponent | Cards) -> tuple[str, Any]:
        if not isinstance(seat, Opponent):
            return "known", seat
        return seat.way, seat.combos() if seat.way == "range" else seat.share

    return Dealer(policy_for(players), list(map(native, seats)))


def dealing_problem(opponents: Sequence[Opponent], board: Cards, out: Cards) -> str:
    """Why these opponents cannot be dealt from what the board and other cards leave, or ""."""
    if len(out) + 5 + sum(each.dealt for each in opponents) > 52:
        return (
            f"The known and dead cards leave too few for the board and "
            f"{counted(len(opponents), 'opponent')}."
        )
    choosy = [each for each in opponents if each.is_choosy]
    if len(choosy) > 1 or any(each.share < 1 for each in choosy):
        trials = 1000 if any(each.way == "range" for each in choosy) else 1
        deals = sample_pots(dealer_for(choosy, len(opponents) + 1), board, out, 0, trials)
        if effective_deals(tally_of(deals)) < _LEAST_EFFECTIVE * trials:
            names = listed(dict.fromkeys(quoted(each.name) for each in choosy), "and")
            return (
                f"The deck can hardly give {counted(len(choosy), 'player')} a hand from {names}. "
                "Give wider hands, or fewer such players."
            )
    return ""
