"""The actions of a PHH hand, and the cards that they make known."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from oddslib.cards.notation import Cards, card_text, check_disjoint, parse_cards
from oddslib.engine.amounts import MAX_CHIPS
from oddslib.engine.games import Game
from oddslib.errors import InputError, quoted
from oddslib.histories.record import BOARD, CALL, DISCARD, FOLD, HOLE, MUCK, RAISE, SHOW

MAX_DECIMALS = 8

_ACTION = re.compile(
    r"d (?P<board>db) (?P<dealt>.+)"
    r"|(?P<hole>d dh )?p(?P<player>\d{1,3})"
    r"(?(hole)| (?P<verb>f$|cc$|cbr(?= )|sm|sd))(?: (?P<rest>.+))?",
    re.ASCII | re.IGNORECASE,
)
_VERBS = {"f": FOLD, "cc": CALL, "cbr": RAISE, "dh": HOLE, "sd": DISCARD, "sm": SHOW}
_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)


def at_action(number: int, text: object, problem: object) -> InputError:
    return InputError(f"action {number} {quoted(text)}: {problem}")


def read_amount(value: Any, name: str, zero: bool = True) -> Decimal:
    amount = Decimal(value if type(value) in (int, Decimal) else "NaN")
    if not (amount.is_finite() and 0 <= amount <= MAX_CHIPS and (zero or amount)):
        raise InputError(
            f"{quoted(value)} in {name} must be a number {'from' if zero else 'above'} 0, "
            f"up to {MAX_CHIPS:,}."
        )
    if type(value) is not int and round(amount, MAX_DECIMALS) != amount:
        raise InputError(f"{quoted(value)} in {name} has over {MAX_DECIMALS} decimals. Round it.")
    return amount.normalize()


@lru_cache(maxsize=4096)
def _meaning(text: str, seats: int) -> tuple[int, int, Cards, Any] | None:
    """The verb, the seat, the known cards, and the amount of a raise or else a count of cards."""
    words = text.partition("#")[0].split()
    if not words:
        return None
    match = _ACTION.fullmatch(" ".join(words))
    if not match:
        raise InputError(
            "Write an action as 'd dh p1 AsKs', 'd db 7h6h2c', 'p1 f', 'p1 cc', 'p1 cbr 6' or "
            "'p1 sm AsKs'."
        )
    if match["board"]:
        return BOARD, 0, *_cards(match["dealt"])
    seat, rest = int(match["player"]) - 1, match["rest"]
    verb = _VERBS[(match["verb"] or "dh").lower()]
    if not 0 <= seat < seats:
        raise InputError(f"The players are p1 to p{seats}.")
    if verb == RAISE:
        amount = Decimal(rest) if _NUMBER.fullmatch(rest) else rest
        return verb, seat, (), read_amount(amount, "the bet", zero=False)
    if verb == SHOW and not rest:
        verb = MUCK
    return verb, seat, *_cards("" if rest in (None, "-") else rest)


def _cards(text: str) -> tuple[Cards, int]:
    known = parse_cards(text.replace("??", " "))
    return known, len(known) + text.count("??")


class Actions:
    """A hand's steps, with raises in the file's money. Sets of seats are bit masks."""

    def __init__(self, texts: Sequence[Any], seats: int, game: Game) -> None:
        self.game = game
        self.steps: list[tuple[int, int, Any, int, str]] = []
        self.holes: list[Cards] = [()] * seats
        self.discards: list[list[int | None]] = [[] for _ in range(seats)]
        self.board: Cards = ()
        # With its unknown cards, and before the first of them.
        self.board_size = self.board_known = 0
        self.from_deal = self.shown = self.mucked = 0
        self._seen: set[int] = set()
        for number, text in enumerate(texts, 1):
            try:
                if not isinstance(text, str):
                    raise InputError("Write an action in quotes, such as 'p1 cc'.")
                if meaning := _meaning(text, seats):
                    verb, seat, cards, size = meaning
                    self.steps.append((verb, seat, size, number, text))
                    if verb > RAISE:
                        self._see(verb, seat, cards, size)
            except InputError as error:
                raise at_action(number, text, error) from None

    def _see(self, verb: int, seat: int, cards: Cards, count: int) -> None:
        new, held, most = cards, self.holes[seat], self.game.hole_size - len(self.discards[seat])
        if verb in (BOARD, HOLE) and not count:
            raise InputError("Name the cards that are dealt, with ?? for an unknown one.")
        if verb == BOARD:
            self.board += new
            self.board_size += count
            if len(self.board) == self.board_size:
                self.board_known = self.board_size
            if self.board_size > 5:
                raise InputError("The board has five cards. One run twice cannot be replayed.")
        elif verb == MUCK:
            self.mucked |= 1 << seat
        elif verb == HOLE:
            self.holes[seat] += new
            if len(self.holes[seat]) > most:
                raise hand_size_error(self.game)
            self.from_deal |= (len(self.holes[seat]) == most) << seat
        else:
            if verb == DISCARD and not (self.game.has_discards and count == 1):
                raise InputError("Only Shrinkage has discards, of one card each, as in 'p1 sd 2c'.")
            new = tuple(card for card in cards if card not in held)
            if count > most:
                raise hand_size_error(self.game)
            if len(held) + len(new) > most:
                raise InputError(f"p{seat + 1} holds {card_text(held)}.")
            if verb == SHOW:
                self.holes[seat] += new
                self.shown |= 1 << seat
            else:
                self._discard(seat, cards, most)
        if not self._seen.isdisjoint(new):
            if len(set(self.board)) == len(self.board):
                hands = {f"p{at + 1}'s hand": hand for at, hand in enumerate(self.holes)}
                check_disjoint(hands | {"the board": self.board})
            raise InputError("It deals a card again. Use each card once.")
        self._seen.update(new)

    def _discard(self, seat: int, cards: Cards, size: int) -> None:
        self.holes[seat] = tuple(card for card in self.holes[seat] if card not in cards)
        if len(self.holes[seat]) == size:
            raise InputError(f"Name the discard, as p{seat + 1}'s cards are known.")
        self.discards[seat].append(cards[0] if cards else None)


def hand_size_error(game: Game) -> InputError:
    if game.has_discards:
        return InputError(f"A {game.title} hand has five cards, less its discards.")
    return InputError(f"A {game.title} hand has two cards.")
