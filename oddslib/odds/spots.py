"""Reading an equity question: the hands, the board and the dead cards."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.odds import spot as native
from oddslib.cards.combos import COMBO_INDEX, COMBOS, avoiding
from oddslib.cards.notation import (
    Cards,
    CardsLike,
    card_text,
    cards_in,
    check_disjoint,
    is_single_card,
    parse_board,
    parse_cards,
    two_cards,
)
from oddslib.cards.ranges import RangeLike, labelled_weights, named_ranges
from oddslib.cards.showdowns import FOR_OMAHA, HOLDEM, Showdown
from oddslib.errors import InputError, about, is_list, quoted, within
from oddslib.options import Option

MAX_PLAYERS = HOLDEM.most_players
NUMBERS = range(1, 52)
FOR_MORE_CARDS = f"{FOR_OMAHA} For Shrinkage, use shrinkage_equity."

Hands = Annotated[
    Sequence[RangeLike],
    Option(
        "Each player's two cards, range, range file or 'random', for 2 to 10 players.",
        many=True,
        ranges=True,
    ),
]
Board = Annotated[CardsLike, Option("The board so far: none, or 3, 4 or 5 cards.")]
Dead = Annotated[CardsLike, Option("Cards known to be out of the deck.")]


@dataclass(frozen=True)
class Seat:
    """The combos that a player can hold, as ascending indices into COMBOS, and their weights."""

    label: str
    combos: NDArray[np.intp]
    weights: NDArray[np.float64]

    @cached_property
    def cards(self) -> Cards:
        """Its two cards if they are known, and otherwise none."""
        return tuple(COMBOS[self.combos[0]].tolist()) if len(self.combos) == 1 else ()

    def only(self, keep: NDArray[np.bool_]) -> "Seat":
        """Without the combos that a mask over all of COMBOS rules out."""
        kept = keep[self.combos]
        return Seat(self.label, self.combos[kept], self.weights[kept])


@dataclass(frozen=True)
class BaseSpot:
    """What the spots of all games have. Each seat has a `label`, and `cards` if they are known."""

    seats: tuple[Any, ...]
    board: Cards
    dead: Cards
    rule: Showdown = HOLDEM
    hand_size: int = 2

    @property
    def to_come(self) -> int:
        return 5 - len(self.board)

    @property
    def deck_size(self) -> int:
        """The cards left once the hands are dealt."""
        return 52 - len(self.board) - len(self.dead) - self.hand_size * len(self.seats)

    def no_deal(self) -> InputError:
        labels = ", ".join(quoted(seat.label) for seat in self.seats)
        return InputError(
            f"No deal gives every player a hand: {labels} need the same cards. "
            "Widen a range or remove a player."
        )


@dataclass(frozen=True)
class Spot(BaseSpot):
    """Hold'em. No combo holds a board card, a dead card, or one that another is sure to hold."""

    seats: tuple[Seat, ...]

    @classmethod
    def read(
        cls,
        hands: Any,
        board: CardsLike,
        dead: CardsLike,
        numbers: Sequence[int] = NUMBERS,
        ranges_read: dict[str, Seat] | None = None,
    ) -> Self:
        """Errors call the players by their `numbers`. Many spots can share `ranges_read`."""
        ranges_read = {} if ranges_read is None else ranges_read
        seats, known = [], {}
        for number, hand in zip(numbers, listed_hands(hands, HOLDEM), strict=False):
            if cards := two_cards(hand):
                known[f"player {number}'s hand"] = cards
                seats.append(_known_seat(cards))
            elif isinstance(hand, str):
                if hand not in ranges_read:
                    ranges_read[hand] = _read_range(hand, number)
                seats.append(ranges_read[hand])
            else:
                seats.append(_read_range(hand, number))
        shown, out = read_shown(board, dead, len(seats))
        check_disjoint(known | {"the board": shown, "the dead cards": out})
        if len(known) < len(seats):
            seats = _unblocked(seats, shown + out, numbers)
        return cls(tuple(seats), shown, out)

    @cached_property
    def native(self) -> native.Spot:
        ranges = [(COMBOS[seat.combos], seat.weights) for seat in self.seats]
        return native.Spot(ranges, self.board, self.dead)

    def with_weights(self, index: int, weights: NDArray[np.float64]) -> "Spot":
        """With other weights for one seat's combos. Those that get 0 are taken out."""
        seats, kept = list(self.seats), weights > 0
        seats[index] = Seat(seats[index].label, seats[index].combos[kept], weights[kept])
        return replace(self, seats=tuple(_unblocked(seats, (), NUMBERS)))

    def after(self, card: int) -> "Spot | None":
        """With one more board card, unless somebody must hold it. Weights keep their scale."""
        clear = avoiding([card])
        seats = tuple(seat.only(clear) for seat in self.seats)
        if card in self.board + self.dead or not all(len(seat.combos) for seat in seats):
            return None
        return Spot(seats, (*self.board, card), self.dead)


def listed_hands(hands: Any, rule: Showdown) -> Any:
    if hasattr(hands, "columns"):
        raise InputError(
            "For a table with one spot in each row, use equity_many.", argument="hands"
        )
    if type(hands) is not list and not is_list(hands := named_ranges(hands)):
        raise InputError(
            f"Give the hands as a list, such as ['AsKs', 'random'], not {quoted(hands)}.",
            argument="hands",
        )
    if not 2 <= len(hands) <= rule.most_players:
        raise InputError(
            f"Equity needs 2 to {rule.most_players} hands, not {len(hands)}."
            + (" Add 'random' for an unknown opponent." if len(hands) < 2 else ""),
            argument="hands",
        )
    return hands


def read_shown(
    board: Any, dead: CardsLike, players: int, hand_size: int = 2
) -> tuple[Cards, Cards]:
    try:
        shown = parse_board(board)
    except InputError as error:
        several = is_list(board) and sum(len(str(item)) >= 6 for item in board) > 1
        hint = " For a board in each row, use equity_many." * several
        raise InputError(f"{error}{hint}", argument="board") from None
    if players * hand_size + 5 > 52:
        raise InputError(
            f"The deck has cards for {47 // hand_size} hands of {hand_size} and a board, not for "
            f"{players}.",
            argument="hands",
        )
    if isinstance(dead, str) and not dead:
        return shown, ()
    with about("dead"):
        out = parse_cards(dead, "the dead cards")
        check_disjoint({"the board": shown, "the dead cards": out})
        if len(out) + hand_size * players + 5 > 52:
            raise InputError(f"{len(out)} dead cards leave too few for the hands and a board.")
    return shown, out


@cache
def _known_seat(cards: Cards) -> Seat:
    return Seat(card_text(cards), COMBO_INDEX[cards[:1], cards[1:]], np.ones(1))


def no_hand_left(number: int, label: str) -> InputError:
    return InputError(
        f"Player {number}: no hand in {quoted(label)} is left once the board, the dead cards and "
        "the other players' cards are out. Widen the range."
    )


def _read_range(hand: Any, number: int) -> Seat:
    with within(f"Player {number}", "hands"):
        try:
            label, weights = labelled_weights(hand)
        except InputError as error:
            # A list of hands is no Omaha hand, whatever its number of cards.
            is_one_hand = not is_list(hand) or any(map(is_single_card, hand))
            if is_one_hand and 4 <= (count := len(cards_in(hand))) <= 6:
                raise InputError(
                    f"{quoted(hand)} has {count} cards, and a hold'em hand has two. "
                    + FOR_MORE_CARDS
                ) from None
            if isinstance(hand, str) and re.search(r"\*\*|\$\w|[2-9TJQKA]{4}", hand):
                raise InputError(f"{error} {FOR_OMAHA}") from None
            raise
    combos = np.flatnonzero(weights)
    return Seat(label, combos, weights[combos])


def _unblocked(seats: list[Seat], shown: Cards, numbers: Sequence[int]) -> list[Seat]:
    """Take out the combos that cannot be held. A range cut to one combo blocks others in turn."""
    clear = avoiding(shown)
    seats = [seat.only(clear) for seat in seats]
    settled: set[int] = set()
    while unsettled := [i for i, s in enumerate(seats) if len(s.combos) < 2 and i not in settled]:
        index = unsettled[0]
        if not len(seats[index].combos):
            raise no_hand_left(numbers[index], seats[index].label)
        settled.add(index)
        clear = avoiding(seats[index].cards)
        seats = [seat if i == index else seat.only(clear) for i, seat in enumerate(seats)]
    # Scaling keeps products of small weights from vanishing, and changes no answer.
    return [Seat(seat.label, seat.combos, seat.weights / seat.weights.max()) for seat in seats]
