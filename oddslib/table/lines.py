"""Playing a typed line on a table, where at most one seat's cards are known."""

from collections.abc import Iterable, Sequence
from typing import Any

from oddslib._ext.engine.games import STREETS
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.notation import CARD_NAMES, Cards, card_text, check_disjoint
from oddslib.engine.actions import CALL, FOLD, legal_actions, sized_code
from oddslib.engine.amounts import Size, checked_amount, scale_for
from oddslib.engine.lines import ALL_IN, DEAL, DISCARD, Step, read_line, scale_of_sizes
from oddslib.engine.positions import read_seat, seat_named
from oddslib.engine.rules import Rules, setup_for
from oddslib.errors import InputError, about, listed, quoted
from oddslib.table.hands import Hand

_HOW_TO_WRITE = "Write steps such as 'CO raise 6', 'bet 33%' and 'Kh8h3c', with commas between."


class PlayedLine:
    """A line, up to a decision. `hand` has its betting and its board, and stand-ins for cards.

    `cards` were dealt to whoever is to decide in the end, and the line has that seat's discards.
    With no cards it has none. `sizes` are any that will be tried next, which may have decimals.
    """

    def __init__(
        self,
        line: Any,
        stacks: Sequence[float],
        rules: Rules,
        cards: Cards = (),
        *,
        sizes: Iterable[Size] = (),
        argument: str = "line",
    ) -> None:
        steps = read_line(line, argument)
        with about("stacks"):
            stacks = [checked_amount("A stack", stack, 0.01) for stack in stacks]
        typed = scale_of_sizes([*sizes, *(step.size for step in steps)], rules.blinds[1])
        setup = setup_for(rules, len(stacks), max(typed, scale_for(*stacks)))
        shown = dict.fromkeys(card for step in steps if step.kind == DEAL for card in step.cards)
        board = [card for card in shown if card not in cards][:5]
        self.hand = Hand._from_setup(rules, setup, stacks, None, board * (len(board) > 2), 0)
        self.positions = self.hand._positions
        self.dealt, self.held = cards, list(cards)
        self.thrown: Cards = ()
        self.board: Cards = ()
        self._discard_unseen()
        with about(argument):
            for at, step in enumerate(steps):
                if step.kind == DEAL and not self.hand.board and at and steps[at - 1].position:
                    self._pass_to_flop()
                if not self._follow(step):
                    before = ", ".join(each.text for each in steps[:at])
                    place = f"after {quoted(before)}" if at else "at the start"
                    raise InputError(
                        f"{quoted(step.text)} cannot be played {place}: {self._next_step()}."
                        + (f" {_HOW_TO_WRITE}" if not step.kind else "")
                    )
                self._discard_unseen()
            if self.hand.is_over or self._cards_due:
                raise InputError(f"Nobody is to act after {quoted(line)}: {self._next_step()}.")

    def deciding_seat(self, given: Any) -> int:
        """Before the flop, those between the end of the line and the given seat have folded."""
        if given is not None:
            self._pass_to(read_seat(given, self.positions))
        return deciding_seat(self.hand, given)

    @property
    def _cards_due(self) -> int:
        return len(self.hand.board) - len(self.board)

    def _next_step(self) -> str:
        if self.hand.is_over:
            return "nothing is left to decide, so end the line sooner"
        if self._cards_due:
            example = card_text([c for c in range(52) if c not in self.dealt + self.board][:12:4])
            return f"the {self.hand.street} comes next, as in {example[: 2 * self._cards_due]!r}"
        if self.hand.to_act is None:
            return f"your discard comes next, as in 'discard {CARD_NAMES[self.held[-1]]}'"
        return f"{self.positions[self.hand.to_act]} may {legal_actions(self.hand._public)}"

    def _follow(self, step: Step) -> bool:
        """Play one step, and say whether it could be played."""
        seat = seat_named(step.position, self.positions)
        if self.hand.is_over or (step.position and seat is None):
            return False
        if self._cards_due:
            return step.kind == DEAL and self._deal(step)
        if self.hand.to_act is None:
            return step.kind == DISCARD and self._discard(step)
        if step.kind in ("", DEAL, DISCARD) or not self._pass_to(seat):
            return False
        kinds = [kind for street, _, kind, _ in self.hand.actions if street == self.hand.street]
        if kinds.count("bet") + kinds.count("raise") < step.raises_before:
            raise InputError(f"{quoted(step.text)} answers a raise that the line leaves out.")
        if (code := step_code(self.hand._public, step)) is not None:
            self.hand._stepper.act(code)
        return code is not None

    def _pass_to(self, seat: int | None) -> bool:
        """Before the flop, those whom a line passes over have folded."""
        hand = self.hand
        if seat is None or hand.street != STREETS[0] or hand._public.folded[seat]:
            return seat in (None, hand.to_act)
        trial = self._folded_to(seat)
        if trial.to_act == seat and not trial.board:
            self.hand = trial
        return self.hand.to_act == seat

    def _pass_to_flop(self) -> None:
        """A line with positions names only those who play, as in "CO raise 5, BTN call, Kh8h3c"."""
        if (trial := self._folded_to(None)).board:
            self.hand = trial

    def _folded_to(self, seat: int | None) -> Hand:
        trial = self.hand.__copy__()
        while trial.to_act not in (seat, None) and trial.to_call and not trial.board:
            trial.fold()
        return trial

    def _deal(self, step: Step) -> bool:
        if len(step.cards) != self._cards_due or step.street not in ("", self.hand.street):
            return False
        check_disjoint({"the hand": self.dealt, "the board": self.board, "the line": step.cards})
        self.board += step.cards
        return True

    def _discard(self, step: Step) -> bool:
        if len(step.cards) != 1 or step.cards[0] not in self.held:
            names = listed(CARD_NAMES[card] for card in self.held)
            raise InputError(f"You cannot {step.text}. You may discard {names}.")
        self.held.remove(step.cards[0])
        self.thrown += step.cards
        self._discard_for_all()
        return True

    def _discard_unseen(self) -> None:
        if not self.dealt and not self._cards_due:
            self._discard_for_all()

    def _discard_for_all(self) -> None:
        street = self.hand.street
        while self.hand.to_discard is not None and self.hand.street == street:
            self.hand._stepper.discard(0)


def step_code(view: SeatView, step: Step) -> int | None:
    """The engine's code for a betting step by the seat to act, or None if it is not legal."""
    to_call, own, stack = view.to_call or 0, view.bets[view.seat], view.stacks[view.seat]
    if step.kind == ALL_IN:
        return CALL if to_call == stack else sized_code(view, Size(own + stack))
    if step.kind in ("bet", "raise"):
        only = view.min_raise_to if view.min_raise_to == view.max_raise_to else None
        return sized_code(view, step.size or Size(only or 0))
    if step.kind == "fold":
        return FOLD
    paid = round(step.size.total(view.big_blind), 2) if step.size else to_call
    fits = (step.kind == "call") == bool(to_call) and paid in (to_call, round(own + to_call, 2))
    return CALL if fits else None


def deciding_seat(table: Hand, given: Any) -> int:
    """All who are left discard at once, so at a discard any of them may be asked about."""
    if table.is_over:
        raise InputError("The hand is over. Stop it at a bet or a discard.", argument="hand")
    due = table.to_act if table.to_act is not None else table.to_discard or 0
    names = table._positions
    seat = due if given is None else read_seat(given, names)
    if table._public.folded[seat] or (table.to_act is not None and seat != due):
        state = "has folded" if table._public.folded[seat] else "is not to act"
        raise InputError(
            f"Seat {seat} ({names[seat]}) {state}. It is the turn of seat {due} ({names[due]}).",
            argument="seat",
        )
    return seat
