"""A decision, with all that its seat has seen and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from oddslib._ext.decisions.replay import Replay
from oddslib._ext.engine.games import STREETS
from oddslib.cards.notation import CARD_NAMES, Cards, card_text, parse_cards
from oddslib.decisions.people import CAREFUL, Manner, in_manner
from oddslib.engine.amounts import amount_text, as_typed, in_chips
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Rules, Setup
from oddslib.strategies.seating import Entry, seat_players
from oddslib.table.hands import Hand
from oddslib.table.lines import deciding_seat


class Terms(NamedTuple):
    """What a seat that is to bet may do, in the engine's chips."""

    to_call: int
    # The total that a call comes to in this round.
    price: int
    least: int | None
    most: int | None
    # The largest total that any opponent can match. Every bet above it comes to the same.
    reach: int


@dataclass(frozen=True)
class Spot:
    rules: Rules
    setup: Setup
    starting_stacks: Sequence[float]
    positions: Sequence[str]
    seat: int
    cards: Cards
    # By seat, in order: this seat's own, and the others' where they are shown.
    discards: Sequence[Cards]
    board: Cards
    # As `Hand.actions` gives them, and as the engine takes them.
    actions: Sequence[tuple[str, int, str, float]]
    action_codes: Sequence[int]
    pot: int
    folded: Sequence[bool]
    # None at a discard.
    terms: Terms | None

    @property
    def opponents(self) -> list[int]:
        """Those who have folded too."""
        return [seat for seat in range(len(self.starting_stacks)) if seat != self.seat]

    @property
    def street(self) -> int:
        return max(len(self.board) - 2, 0)

    @property
    def has_discards(self) -> bool:
        return GAMES[self.setup.game].has_discards

    @property
    def seen(self) -> Cards:
        return (*self.cards, *self.board, *sum(self.discards, ()))

    @property
    def live(self) -> list[int]:
        """The opponents who have not folded."""
        return [seat for seat in self.opponents if not self.folded[seat]]

    def typed(self, chips: Any) -> Any:
        return as_typed(chips, self.setup.stakes.scale)

    def replay(self, entries: Sequence[Entry], others: Manner | None = None) -> Replay:
        """With fresh players, for one thread."""
        (players,) = seat_players(entries, self.setup.game)
        for seat, entry in enumerate(entries):
            if manner := CAREFUL if seat == self.seat else others:
                players[seat] = in_manner(entry, players[seat], self.setup.game, manner)
        seen = self.seat, self.cards, self.discards, self.board, self.action_codes
        stacks = [in_chips(stack, self.setup.stakes.scale) for stack in self.starting_stacks]
        return Replay(self.setup, stacks, *seen, players)

    def as_typed(self) -> dict[str, Any]:
        """The arguments that give this spot, but for any posts that `Rules` cannot state."""
        return {
            "hand": card_text((*self.cards, *self.discards[self.seat])),
            "line": self.line(),
            "seat": self.seat,
            "stacks": self.starting_stacks,
            "rules": self.rules,
        } | ({"face_up": [*map(card_text, self.discards)]} if self.setup.face_up else {})

    def described(self) -> dict[str, Any]:
        return {
            "street": STREETS[self.street],
            "cards": card_text(self.cards),
            "board": card_text(self.board),
            "line": self.line(),
            "pot": self.typed(self.pot),
        }

    def line(self, chip: float = 1) -> str:
        """The hand so far, as it would be typed if a chip were worth so much."""
        steps, own = [], self.discards[self.seat]
        for street, dealt in enumerate([(), self.board[:3], self.board[3:4], self.board[4:]]):
            steps += [card_text(dealt)] * bool(dealt)
            steps += [f"discard {CARD_NAMES[card]}" for card in own[street : street + 1]]
            steps += [
                f"{kind} {amount_text(amount * chip)}" if kind in ("bet", "raise") else kind
                for when, _, kind, amount in self.actions
                if when == STREETS[street]
            ]
        return ", ".join(steps)


def spot_in(hand: Hand, given_seat: Any) -> Spot:
    seat = deciding_seat(hand, given_seat)
    view, stepper = hand.view(seat), hand._stepper
    # A discard that is under way is not yet seen, nor settled.
    rounds = None if hand.to_discard is None else STREETS.index(view.street)
    known = [
        tuple(stepper.discards(each)[:rounds]) if each == seat or stepper.setup.face_up else ()
        for each in range(len(view.stacks))
    ]
    held = (*parse_cards(view.cards), *stepper.discards(seat)[len(known[seat]) :])
    terms, scale = None, view._scale
    if (to_call := view.to_call) is not None:
        others = [each for each, folded in enumerate(view.folded) if each != seat and not folded]
        reach = max(view.bets[each] + view.stacks[each] for each in others)
        amounts = to_call, view.bets[seat] + to_call, view.min_raise_to, view.max_raise_to, reach
        terms = Terms._make(amount and in_chips(amount, scale) for amount in amounts)
    return Spot(
        rules=hand.rules,
        setup=stepper.setup,
        starting_stacks=hand.starting_stacks,
        positions=hand._positions,
        seat=seat,
        cards=held,
        discards=known,
        board=parse_cards(view.board),
        actions=view.actions,
        action_codes=stepper.action_codes,
        pot=in_chips(view.pot, scale),
        folded=view.folded,
        terms=terms,
    )
