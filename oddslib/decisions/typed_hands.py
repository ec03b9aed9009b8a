"""A hand as a player writes it down: their own cards, and "raise 6, call, Kh8h7d, check"."""

import re
from collections.abc import Sequence
from typing import Any

from oddslib._ext.engine.games import STREETS
from oddslib.cards.notation import CARD_NAMES, Cards, card_text, check_disjoint, parse_cards
from oddslib.decisions.spots import Spot, deciding_seat, read_seat, seat_named
from oddslib.engine.actions import legal_actions
from oddslib.engine.games import GAMES
from oddslib.engine.lines import ALL_IN, line_words, read_action
from oddslib.engine.positions import position_names
from oddslib.engine.rules import Rules
from oddslib.errors import InputError, about, counted, listed, quoted
from oddslib.table.hands import Hand

_DISCARD = re.compile(r"(?i)(?:discard|throw)s? +(.+)")


class _Table:
    """The betting is played on a hand whose cards are never looked at."""

    def __init__(self, cards: Cards, stacks: Sequence[int], rules: Rules) -> None:
        self.hand = Hand(stacks, rules, seed=0)
        self.positions = position_names(len(stacks))
        self.held, self.dealt = list(cards), cards
        self.thrown: Cards = ()
        self.board: Cards = ()

    @property
    def cards_due(self) -> int:
        return len(self.hand.board) - len(self.board)

    def next_step(self) -> str:
        if self.hand.is_over:
            return "nothing is left to decide, so end the line sooner"
        if self.cards_due:
            example = card_text([c for c in range(52) if c not in self.dealt + self.board][:12:4])
            return f"the {self.hand.street} comes next, as in {example[: 2 * self.cards_due]!r}"
        if self.hand.to_act is None:
            return f"your discard comes next, as in 'discard {CARD_NAMES[self.held[-1]]}'"
        return f"{self.positions[self.hand.to_act]} may {legal_actions(self.hand._public)}"

    def follow(self, word: str) -> bool:
        """Play one step, and say whether it could be played."""
        name, _, rest = word.partition(" ")
        seat = seat_named(name.rstrip(":"), len(self.positions))
        step = word if seat is None else rest.strip()
        if self.hand.is_over:
            return False
        if self.cards_due:
            return self._deal(re.sub(rf"(?i)^{self.hand.street}\W*", "", word))
        if self.hand.to_act is None:
            return bool(match := _DISCARD.fullmatch(step)) and self._discard(match[1])  # type: ignore[index]
        action = read_action(step)
        return action is not None and self.pass_to(seat) and self._act(*action)

    def pass_to(self, seat: int | None) -> bool:
        """Before the flop, those whom a line passes over have folded."""
        hand = self.hand
        if seat is None or hand.street != STREETS[0] or hand._public.folded[seat]:
            return seat in (None, hand.to_act)
        trial = hand.__copy__()
        while trial.to_act not in (seat, None) and trial.to_call and not trial.board:
            trial.fold()
        if trial.to_act == seat and not trial.board:
            self.hand = trial
        return self.hand.to_act == seat

    def _deal(self, text: str) -> bool:
        cards = _cards_or_none(text)
        if len(cards) != self.cards_due:
            return False
        check_disjoint({"the hand": self.dealt, "the board": self.board, "the line": cards})
        self.board += cards
        return True

    def _discard(self, text: str) -> bool:
        cards = _cards_or_none(text)
        if len(cards) != 1 or cards[0] not in self.held:
            names = listed(CARD_NAMES[card] for card in self.held)
            raise InputError(f"You cannot discard {quoted(text)}. You may discard {names}.")
        self.held.remove(cards[0])
        self.thrown += cards
        street = self.hand.street
        while self.hand.to_discard is not None and self.hand.street == street:
            self.hand._stepper.discard(0)
        return True

    def _act(self, kind: str, amount: int | None) -> bool:
        hand, view = self.hand, self.hand._public
        least, most, own = view.min_raise_to, view.max_raise_to, view.bets[view.seat]
        if kind == ALL_IN:
            amount = own + view.stacks[view.seat]
            kind = "call" if view.to_call == view.stacks[view.seat] else "raise"
        if kind in ("bet", "raise"):
            amount = least if amount is None and least == most else amount
            if least is None or most is None or amount is None or not least <= amount <= most:
                return False
            hand.raise_to(amount)
        elif kind == "fold":
            hand.fold()
        else:
            to_call = view.to_call or 0
            if (kind == "check") == bool(to_call) or amount not in (None, to_call, own + to_call):
                return False
            hand.call()
        return True


def _cards_or_none(text: str) -> Cards:
    try:
        return parse_cards(text)
    except InputError:
        return ()


def typed_spot(hand: Any, line: Any, stacks: Sequence[int], rules: Rules, seat: Any) -> Spot:
    """The cards belong to whoever is to decide when the line ends."""
    game = GAMES[rules.game]
    with about("hand"):
        cards = parse_cards(hand, "the hand")
        if len(cards) != game.hole_size:
            advice = ", and put your discards in the line" if game.has_discards else ""
            raise InputError(
                f"The hand {quoted(hand)} has {counted(len(cards), 'card')}. In {game.title}, give "
                f"the {game.hole_size} that you were dealt{advice}."
            )
    with about("stacks"):
        table = _Table(cards, stacks, rules)
    with about("line"):
        words = line_words(line, "line")
        for at, word in enumerate(words):
            if not table.follow(word):
                place = f"after {quoted(', '.join(words[:at]))}" if at else "at the start"
                raise InputError(f"{quoted(word)} cannot be played {place}: {table.next_step()}.")
        if table.hand.is_over or table.cards_due:
            raise InputError(f"Nobody is to act after {quoted(line)}: {table.next_step()}.")
    if seat is not None:
        table.pass_to(read_seat(seat, len(stacks)))
    seat = deciding_seat(table.hand, seat)
    discards = [table.thrown if each == seat else () for each in range(len(stacks))]
    return Spot.at(table.hand, seat, tuple(table.held), discards, table.board)
