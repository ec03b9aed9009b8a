"""A history played through the engine, which checks each action and pays the pots."""

from collections.abc import Sequence
from dataclasses import dataclass

from oddslib._ext.engine.games import STREETS
from oddslib._ext.strategies.python_strategy import SeatView
from oddslib._ext.table.stepper import Stepper
from oddslib.cards.notation import Cards, card_text, check_disjoint
from oddslib.engine.actions import CALL, FOLD
from oddslib.engine.rules import MAX_CHIPS
from oddslib.errors import InputError, listed
from oddslib.histories.reading import Action, History, at_action, in_chips

BOARD_SIZES = dict(zip(STREETS, (0, 3, 4, 5), strict=True))
# Stands in for an unknown stack: more than any history can bet.
_DEEP_STACK = 10 * MAX_CHIPS


@dataclass(frozen=True)
class Outcome:
    # "finished", "unfinished", or "undecided" when a pot depends on cards that are not known.
    status: str
    net: Sequence[int] | None
    holes: Sequence[Cards]  # the known cards
    # The board and the seats still in, as each street with a known board began.
    streets: Sequence[tuple[Cards, Sequence[int]]]


def play_history(history: History) -> Outcome:
    # The engine takes every card at the start, so the cards are gathered first.
    cards = _KnownCards(len(history.stacks))
    try:
        for action in history.actions:
            cards.see(action)
    except InputError as error:
        raise at_action(action.number, action.text, error) from None
    table = _Table(history, cards)
    try:
        for action in history.actions:
            table.take(action)
    except InputError as error:
        raise at_action(action.number, action.text, error) from None
    return table.outcome()


class _KnownCards:
    def __init__(self, seats: int) -> None:
        self.holes: list[Cards] = [()] * seats
        self.board: Cards = ()
        self.board_size = 0
        # How much of the board came before its first unknown card.
        self.board_known = 0
        self.mucked: set[int] = set()
        self.shown: set[int] = set()
        self.hidden: set[int] = set()

    def see(self, action: Action) -> None:
        seat, count = action.seat, len(action.cards) + action.unknown
        if action.verb in ("db", "dh") and not count:
            raise InputError("Name the cards that are dealt, with ?? for an unknown one.")
        if action.verb == "db":
            self.board += action.cards
            self.board_size += count
            if len(self.board) == self.board_size:
                self.board_known = self.board_size
            if self.board_size > 5:
                raise InputError("The board has five cards. One run twice cannot be replayed.")
        elif action.verb == "dh":
            self.holes[seat] += action.cards
        elif action.verb == "show":
            held = self.holes[seat]
            self.holes[seat] = tuple(dict.fromkeys(held + action.cards))
            if count > 2:
                raise InputError("A hold'em hand has two cards.")
            if len(self.holes[seat]) > 2:
                raise InputError(f"p{seat + 1} holds {card_text(held)}.")
            (self.shown if len(action.cards) == 2 or not count else self.hidden).add(seat)
        elif action.verb == "muck":
            self.mucked.add(seat)
        if action.cards:
            if len(self.holes[seat]) > 2:
                raise InputError("A hold'em hand has two cards.")
            if any(len(set(group)) < len(group) for group in (self.board, self.holes[seat])):
                raise InputError("It deals a card again. Use each card once.")
            hands = {f"p{at + 1}'s hand": held for at, held in enumerate(self.holes)}
            check_disjoint(hands | {"the board": self.board})

    def filled(self) -> tuple[list[Cards], Cards]:
        """Hands and a board, with unused cards in the gaps. These never decide a pot."""
        used = set(self.board).union(*self.holes)
        spare = (card for card in range(52) if card not in used)

        def fill(cards: Cards, size: int) -> Cards:
            return (*cards, *(next(spare) for _ in range(size - len(cards))))

        return [fill(held, 2) for held in self.holes], fill(self.board, 5)


class _Table:
    def __init__(self, history: History, cards: _KnownCards) -> None:
        self.history, self.cards = history, cards
        self.seats = range(len(history.stacks))
        self.stacks = [stack or _DEEP_STACK for stack in history.stacks]
        self.conceded = self._conceded()
        self.stepper = Stepper(history.setup, self.stacks, *cards.filled(), 0, self.conceded)
        self.hole_sizes = [0] * len(self.seats)
        self.board_size = 0
        self.live = list(self.seats)
        self.streets: list[tuple[Cards, Sequence[int]]] = [((), list(self.seats))]

    def _conceded(self) -> set[int]:
        """The seats that give up at a showdown: by mucking, or by not showing when it matters."""
        cards = self.cards
        folded = {action.seat for action in self.history.actions if action.verb == "f"}
        claimants = set(self.seats) - folded - cards.mucked
        if len(claimants) == 1:
            return cards.mucked
        unknown = {seat for seat in claimants if len(cards.holes[seat]) < 2}
        return cards.mucked | unknown | (cards.hidden - cards.shown)

    @property
    def view(self) -> SeatView:
        return self.stepper.view(self.stepper.to_act or 0)

    def take(self, action: Action) -> None:
        count = len(action.cards) + action.unknown
        if action.verb == "dh":
            self.hole_sizes[action.seat] += count
            if self.hole_sizes[action.seat] > 2:
                raise InputError("A hold'em hand has two cards.")
            return
        if min(self.hole_sizes) < 2:
            waiting = self.hole_sizes.index(min(self.hole_sizes)) + 1
            raise InputError(f"Deal p{waiting} two cards first, as ???? if they are unknown.")
        view = self.view
        due = BOARD_SIZES[view.street] - self.board_size
        if action.verb == "db" and count <= due:
            self._deal_board(count)
        elif action.verb in ("show", "muck") and self.stepper.over:
            if action.verb == "muck" and action.seat in self.live and len(self.live) > 1:
                self.live.remove(action.seat)
        elif action.verb in ("f", "cc", "cbr") and action.seat == self.stepper.to_act and not due:
            self._bet(action, view)
        elif not self._is_idle_check(action, view):
            raise InputError(self._expected(view, due))

    def _deal_board(self, count: int) -> None:
        before, self.board_size = self.board_size, self.board_size + count
        for size in BOARD_SIZES.values():
            if before < size <= min(self.board_size, self.cards.board_known):
                self.streets.append((self.cards.board[:size], list(self.live)))

    def _bet(self, action: Action, view: SeatView) -> None:
        if action.verb == "cbr":
            amount = in_chips(action.amount, self.history.scale)
            if not (view.min_raise_to or 1) <= amount <= (view.max_raise_to or 0):
                raise InputError(self._expected(view, 0))
            self.stepper.act(amount)
        elif action.verb == "f":
            self.stepper.act(FOLD)
            self.live.remove(action.seat)
        else:
            self.stepper.act(CALL)

    def _is_idle_check(self, action: Action, view: SeatView) -> bool:
        """Some records have the one player with chips left check, which the engine skips."""
        return (
            action.verb == "cc"
            and self.stepper.over
            and len(self.live) > 1
            and action.seat in self.live
            and view.stacks[action.seat] > self.stepper.won[action.seat]
        )

    def _expected(self, view: SeatView, due: int) -> str:
        if due:
            return f"The dealer is to deal {due} more to the board, with 'd db'."
        if self.stepper.over:
            return "The betting is over."

        def money(chips: int) -> str:
            return f"{self.history.money(chips):,}".removesuffix(".0")

        choices = ["fold", f"call {money(view.to_call)}" if view.to_call else "check"]
        least, most = view.min_raise_to, view.max_raise_to
        if least and most:
            top = f" up to {money(most)}" if least < most <= MAX_CHIPS else " or more"
            verb = "raise to" if any(view.bets) else "bet"
            choices.append(f"{verb} {money(least)}{top * (least < most)}")
        return f"It is p{view.seat + 1}'s turn, to {listed(choices)}."

    def outcome(self) -> Outcome:
        view, status = self.view, self._status()
        net = [view.stacks[seat] - self.stacks[seat] for seat in self.seats]
        return Outcome(
            status, net if status == "finished" else None, self.cards.holes, self.streets
        )

    def _status(self) -> str:
        cards, view, setup = self.cards, self.view, self.history.setup
        if not self.stepper.over or min(self.hole_sizes) < 2:
            return "unfinished"
        contenders = [seat for seat in self.seats if not view.folded[seat]]
        if len(contenders) == 1:
            return "finished"
        if len(self.live) > 1:
            nobody_showed = not (cards.shown | cards.hidden).intersection(self.live)
            if self.board_size < 5 or (nobody_showed and self.conceded.intersection(self.live)):
                return "unfinished"
            if cards.board_known < 5:
                return "undecided"
        paid = {
            seat: self.stacks[seat]
            - (view.stacks[seat] - self.stepper.won[seat])
            - setup.dead_antes * min(setup.antes[seat], self.stacks[seat])
            for seat in contenders
        }
        # The engine would split a pot that all its contenders have given up.
        second = sorted(paid.values())[-2]
        deepest = {seat for seat in contenders if paid[seat] >= second}
        return "undecided" if deepest <= self.conceded else "finished"
