"""Reading a discard question: the player's cards, and who they are up against."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from oddslib._ext.shrinkage.discards import Holding
from oddslib.cards.notation import Cards, CardsLike, card_text, check_disjoint, parse_cards
from oddslib.errors import InputError, about, counted, quoted, whole_number
from oddslib.shrinkage.opponents import Opponent, dealing_problem, read_opponent, split_opponents

MOST_OPPONENTS = 7
# The size of a hand that is about to discard, by the size of the board.
HAND_SIZES = {0: 5, 3: 4, 4: 3}


def checked_players(players: object, argument: str = "players") -> int:
    with about(argument):
        return whole_number("The number of players in Shrinkage", players, 2, MOST_OPPONENTS + 1)


def opponents_in_row(row: Mapping[str, Any]) -> Any:
    """The `opponents` for a row of a table, which is heads-up unless its cells say otherwise."""
    opponents = row.get("opponents")
    if row.get("players") is not None:
        others = checked_players(row["players"]) - 1
        if opponents not in (None, others):
            raise InputError(
                f"{others + 1} players are you and {counted(others, 'opponent')}, not "
                f"{quoted(opponents)}. Give players or opponents."
            )
        return others
    if opponents is None and "versus" in row:
        return len(split_opponents(row["versus"]))
    return 1 if opponents is None else opponents


def still_held(hand: Cards, board: Cards, dead: Cards) -> Cards:
    """A hand may be given as it was dealt, with its earlier discards among the dead cards."""
    if len(hand) <= HAND_SIZES.get(len(board), 2):
        return hand
    return tuple(card for card in hand if card not in dead)


@dataclass(frozen=True)
class DiscardSpot:
    hand: Cards
    board: Cards
    dead: Cards
    opponents: tuple[Opponent, ...]
    # False where nothing said how many opponents there are, and one is assumed.
    sized: bool

    @classmethod
    def read(
        cls, hand: CardsLike, board: CardsLike, dead: CardsLike, versus: object, opponents: object
    ) -> Self:
        shown, out = parse_cards(board, "the board"), parse_cards(dead, "the dead cards")
        held = still_held(parse_cards(hand, "the hand"), shown, out)
        groups = {"the hand": held, "the board": shown, "the dead cards": out}
        check_disjoint(groups)
        if HAND_SIZES.get(len(shown)) != len(held):
            too_many = len(held) > HAND_SIZES.get(len(shown), 5) < 5
            raise InputError(
                f"The hand {card_text(held)!r} has {counted(len(held), 'card')} and the board has "
                f"{len(shown)}. A discard is from 5 cards with no board, from 4 with a flop "
                "(3 cards) or from 3 with a turn (4 cards)."
                + " Name the cards that you have thrown in dead."
                * too_many,
                argument="hand",
            )
        with about("versus"):
            seats = list(map(read_opponent, split_opponents(versus)))
            check_disjoint(
                groups | {f"opponent {n}'s hand": s.hand for n, s in enumerate(seats, 1)}
            )
            seats = [seat.without(held + shown + out) for seat in seats]
        sized = opponents is not None or len(seats) > 1 or seats[0].way == "range"
        spot = cls(held, shown, out, _seated(seats, opponents), sized)
        if problem := spot.problem():
            raise InputError(problem, argument="versus")
        return spot

    def problem(self) -> str:
        return dealing_problem(self.opponents, self.board, self.hand + self.dead)

    def against(self, opponents: int) -> Self:
        return replace(self, opponents=self.opponents[:1] * opponents)

    @property
    def way(self) -> str:
        """How all the opponents play, or "" if they differ or hold only the better hands."""
        ways = {opponent.way if opponent.share == 1 else "" for opponent in self.opponents}
        return ways.pop() if len(ways) == 1 else ""

    def twins(self) -> list[int]:
        """For each card of the hand in ascending order, the first that is the same discard."""
        cards = sorted(self.hand)
        return [[self._alike(card, other) for other in cards].index(True) for card in cards]

    def _alike(self, card: int, other: int) -> bool:
        """Whether two cards differ only by suits that make no difference."""
        if card // 4 != other // 4:
            return False
        suits = [card % 4, other % 4]
        if not any(map(self._can_make_flush, suits)):
            return True
        deck = np.arange(52).reshape(13, 4)
        deck[:, suits] = deck[:, suits[::-1]]
        swap = deck.ravel()
        groups = (self.hand, self.board[:3], self.board[3:], self.dead)
        ranges = (each.combos() for each in self.opponents if each.way == "range")
        return all({*swap[[*group]]} == {*group} for group in groups) and all(
            (weights[np.ix_(swap, swap)] == weights).all() for weights in ranges
        )

    def _can_make_flush(self, suit: int) -> bool:
        held, shown = (sum(card % 4 == suit for card in each) for each in (self.hand, self.board))
        return min(held, 2) + shown + (5 - len(self.board)) >= 5

    def holding(self) -> Holding:
        return Holding(self.hand, self.board, self.dead)


def _seated(seats: list[Opponent], opponents: object) -> tuple[Opponent, ...]:
    try:
        count = whole_number(
            "opponents", len(seats) if opponents is None else opponents, 1, MOST_OPPONENTS
        )
    except InputError as error:
        raise InputError(
            f"{error} Shrinkage seats eight players at most.", argument="opponents"
        ) from None
    if len(seats) not in (1, count):
        raise InputError(
            f"versus names {len(seats)} opponents, and opponents is {count}. Leave out opponents.",
            argument="opponents",
        )
    return tuple(seats * (count // len(seats)))
