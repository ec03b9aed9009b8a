"""Reading an equity question: the hands, the board and the dead cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib._ext import spot as native
from oddslib.cards.combos import COMBO_INDEX, COMBOS, avoiding
from oddslib.cards.notation import (
    Cards,
    CardsLike,
    card_text,
    check_disjoint,
    counted,
    parse_board,
    parse_cards,
)
from oddslib.declaration import Option
from oddslib.errors import InputError, is_list, quoted

MAX_PLAYERS = 10

HandLike: TypeAlias = str | Sequence[str | int]
Board = Annotated[CardsLike, Option("The board so far: none, or 3, 4 or 5 cards.")]
Dead = Annotated[CardsLike, Option("Cards known to be out of the deck.")]


@dataclass(frozen=True)
class Seat:
    """The combos that a player can hold, as indices into COMBOS, and their weights."""

    label: str
    combos: NDArray[np.intp]
    weights: NDArray[np.float64]


@dataclass(frozen=True)
class Spot:
    seats: tuple[Seat, ...]
    board: Cards
    dead: Cards

    @classmethod
    def read(cls, hands: Any, board: CardsLike, dead: CardsLike) -> Self:
        if not is_list(hands):
            raise InputError(
                f"Give the hands as a list, such as ['AsKs', 'random'], not {quoted(hands)}."
            )
        if not 2 <= len(hands) <= MAX_PLAYERS:
            raise InputError(
                f"Equity needs 2 to {MAX_PLAYERS} hands, not {len(hands)}."
                + (" Add 'random' for an unknown opponent." if len(hands) < 2 else "")
            )
        shown = {"the board": parse_board(board), "the dead cards": parse_cards(dead, "dead")}
        held = {
            f"player {number}'s hand": _read_hand(hand, f"player {number}'s hand")
            for number, hand in enumerate(hands, 1)
        }
        check_disjoint(held | shown)
        board_cards, dead_cards = shown.values()
        if len(dead_cards) + 2 * len(hands) + 5 > 52:
            raise InputError(
                f"{len(dead_cards)} dead cards leave too few for {len(hands)} hands and a board."
            )
        free = np.flatnonzero(avoiding(sum((held | shown).values(), ())))
        seats = [
            Seat(card_text(cards), COMBO_INDEX[cards[:1], cards[1:]], np.ones(1))
            if cards
            else Seat("random", free, np.ones(len(free)))
            for cards in held.values()
        ]
        return cls(tuple(seats), board_cards, dead_cards)

    @cached_property
    def native(self) -> native.Spot:
        ranges = [(COMBOS[seat.combos], seat.weights) for seat in self.seats]
        return native.Spot(ranges, self.board, self.dead)

    @property
    def to_come(self) -> int:
        return 5 - len(self.board)

    @property
    def deck_size(self) -> int:
        """The cards left once the hands are dealt."""
        return 52 - len(self.board) - len(self.dead) - 2 * len(self.seats)


def _read_hand(hand: object, what: str) -> Cards:
    if isinstance(hand, str) and hand.strip().lower() in ("random", "any", "*", "xx"):
        return ()
    cards = parse_cards(hand, what)
    if len(cards) != 2:
        raise InputError(f"{what} {quoted(hand)} has {counted(len(cards), 'card')}. Give two.")
    return cards
