"""One hand, to step through."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib._ext.strategies.seat_view import SeatView
from oddslib._ext.table.stepper import Stepper
from oddslib.cards.display import table_html
from oddslib.cards.hand_values import evaluate
from oddslib.cards.notation import (
    Cards,
    CardsLike,
    card_text,
    check_disjoint,
    parse_board,
    parse_cards,
)
from oddslib.engine.actions import action_code, discard_index, legal_actions, told
from oddslib.engine.amounts import as_typed, checked_amount, in_chips, scale_for
from oddslib.engine.games import GAMES
from oddslib.engine.positions import position_names
from oddslib.engine.rules import Rules, Setup, read_rules, setup_for
from oddslib.errors import InputError, counted, is_list, listed, quoted, whole_number
from oddslib.montecarlo.options import checked_seed
from oddslib.strategies.registry import StrategyLike
from oddslib.strategies.seating import read_entries, seat_players


class Hand:
    """One hand of hold'em or Shrinkage. Seat 0 is left of the button, and the last seat has it.

    An illegal action raises an error that names the legal ones, and changes nothing. A hand can
    be pickled, and a copy from `copy.copy` plays on without changing the original.

    Parameters
    ----------
    stacks
        Each seat's chips. If they or the rules have decimals, so may every bet.
    rules
        Default: no-limit hold'em with blinds of 1 and 2.
    cards, board
        Each seat's cards (None to have them dealt), and the start of the board. The rest is dealt.
    face_up
        True shows every discard to all, as in Shrink & Drink. It may instead list the cards that
        each seat put down, in order, or None. The seat is dealt those, and throws them by itself.
    seed
        Fixes the cards that are dealt, and the choices of `play`.

    Attributes
    ----------
    rules, seed, starting_stacks
        What the hand began with. A seed that was not given is the one that was drawn.

    Examples
    --------
    >>> hand = Hand([200, 200, 200], cards=["AsKs", "7d7c", None], board="Kd7s2s", seed=1)
    >>> hand.fold(); hand.raise_to(6); hand.call()
    >>> hand.to_act, hand.to_call, hand.min_raise_to, hand.max_raise_to
    (0, 0, 2, 194)
    >>> hand.pot, hand.board
    (12, ('Kd', '7s', '2s'))
    """

    def __init__(
        self,
        stacks: Sequence[float],
        rules: Rules | None = None,
        *,
        cards: Sequence[CardsLike] | None = None,
        board: CardsLike = "",
        face_up: bool | Sequence[CardsLike] = False,
        seed: int | None = None,
    ) -> None:
        if not is_list(stacks):
            raise InputError(f"Give the stacks as a list, one a seat, not {quoted(stacks)}.")
        table, stacks = read_rules(rules), [checked_amount("A stack", s, 0.01) for s in stacks]
        setup = setup_for(table, len(stacks), scale_for(*stacks))
        setup = setup._replace(face_up=face_up is not False)
        thrown = read_face_up(face_up, table.game, len(stacks))
        self._start(table, setup, stacks, cards, board, seed, thrown)

    @classmethod
    def _from_setup(
        cls,
        rules: Rules,
        setup: Setup,
        stacks: Sequence[float],
        cards: Sequence[CardsLike] | None,
        board: CardsLike,
        seed: int | None,
    ) -> Self:
        """A hand with forced bets that `Rules` cannot state, such as a late post."""
        hand = cls.__new__(cls)
        hand._start(rules, setup, stacks, cards, board, seed)
        return hand

    def _start(
        self,
        rules: Rules,
        setup: Setup,
        stacks: Sequence[float],
        cards: Sequence[CardsLike] | None,
        board: CardsLike,
        seed: int | None,
        thrown: Sequence[Cards] = (),
    ) -> None:
        self.rules, self.seed = rules, checked_seed(seed)
        self.starting_stacks = tuple(stacks)
        chips = [in_chips(stack, setup.stakes.scale) for stack in stacks]
        rng = np.random.default_rng(self.seed)
        self._thrown = thrown or [()] * len(stacks)
        holes, shown = _deal(cards, board, self._thrown, GAMES[setup.game].hole_size, rng)
        choices = int(rng.integers(2**63))
        self._stepper = Stepper(setup, chips, holes, shown, choices)
        self._throw_known_cards()

    def _throw_known_cards(self) -> None:
        while (seat := self.to_discard) is not None:
            due = self._thrown[seat][len(self._stepper.discards(seat)) :]
            if not due:
                return
            self._stepper.discard(self._stepper.held(seat).index(due[0]))

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def view(self, seat: int) -> SeatView:
        """What one seat can see, as a strategy would be given it.

        >>> Hand([50, 50], cards=["AsKs", "7d7c"]).view(1).cards
        ('7d', '7c')
        """
        return self._stepper.view(whole_number("seat", seat, 0, len(self.starting_stacks) - 1))

    @property
    def _positions(self) -> Sequence[str]:
        return position_names(len(self.starting_stacks))

    @property
    def _public(self) -> SeatView:
        return self._stepper.view(self.to_act or 0)

    @property
    def to_act(self) -> int | None:
        """The seat to bet. None while cards are being discarded, and once the hand is over."""
        return self._stepper.to_act

    @property
    def to_discard(self) -> int | None:
        """The next seat to discard, in Shrinkage."""
        return self._stepper.to_discard

    @property
    def to_call(self) -> float | None:
        """What a call would add, at most the stack."""
        return self._public.to_call

    @property
    def min_raise_to(self) -> float | None:
        """The least total for the round that a bet or raise may be to. None if there is none."""
        return self._public.min_raise_to

    @property
    def max_raise_to(self) -> float | None:
        """The greatest total that a bet or raise may be to. None if there is none."""
        return self._public.max_raise_to

    @property
    def is_over(self) -> bool:
        """Whether the pots have been paid."""
        return self._stepper.over

    @property
    def street(self) -> str:
        """One of "preflop", "flop", "turn" and "river"."""
        return self._public.street

    @property
    def board(self) -> tuple[str, ...]:
        """The shared cards that have been dealt so far."""
        return self._public.board

    @property
    def cards(self) -> tuple[tuple[str, ...], ...]:
        """The cards that each seat holds."""
        return tuple(self.view(seat).cards for seat in range(len(self.starting_stacks)))

    @property
    def stacks(self) -> tuple[float, ...]:
        """Each seat's chips behind, and once the hand is over its winnings too."""
        return self._public.stacks

    @property
    def pot(self) -> float:
        """All the chips in the middle, this round's bets included. Zero once they are paid."""
        return 0 if self.is_over else self._public.pot

    @property
    def actions(self) -> tuple[tuple[str, int, str, float], ...]:
        """The betting so far, as (street, seat, kind, amount)."""
        return self._public.actions

    @property
    def showdown(self) -> tuple[tuple[int, bool], ...]:
        """(seat, whether it shows) in the order of showing. A beaten hand is mucked."""
        return tuple(self._stepper.showdown())

    def fold(self) -> None:
        """Give up the hand for the seat `to_act`."""
        self._act("fold")

    def call(self) -> None:
        """Call, or check."""
        self._act("call")

    def raise_to(self, amount: float) -> None:
        """Bet, or raise to this total for the round."""
        self._act(repr(amount) if isinstance(amount, str) else amount)

    def discard(self, card: str) -> None:
        """Throw a card for the seat `to_discard`.

        >>> hand = Hand([50, 50], Rules("shrinkage"), cards=["AsKd7h4c2s", None], seed=1)
        >>> hand.discard("2s")
        >>> hand.cards[0], hand.to_discard
        (('As', 'Kd', '7h', '4c'), 1)
        """
        if self.to_discard is None:
            raise InputError(f"Nobody may discard now. {self._prompt()}")
        self._stepper.discard(discard_index(self.view(self.to_discard), card))
        self._throw_known_cards()

    def play(self, strategies: Sequence[StrategyLike]) -> "Hand":
        """Let a strategy for each seat finish the hand, and return it.

        >>> sum(Hand([50, 50], seed=1).play(["tight", "loose"]).stacks)
        100
        """
        entries = read_entries(strategies)
        if len(entries) != len(self.starting_stacks):
            raise InputError(f"Give {len(self.starting_stacks)} strategies, not {len(entries)}.")
        (players,) = seat_players(entries, self.rules.game)
        while not self.is_over:
            self._stepper.step(players)
            self._throw_known_cards()
        return self

    def _act(self, action: Any) -> None:
        if self.to_act is None:
            raise InputError(f"Nobody may bet now. {self._prompt()}")
        self._stepper.act(action_code(self._public, action))
        self._throw_known_cards()

    def _prompt(self) -> str:
        if self.to_discard is not None:
            return f"Seat {self.to_discard} must discard {listed(self.cards[self.to_discard])}."
        if self.to_act is None:
            return "The hand is over."
        return f"Seat {self.to_act} may {legal_actions(self._public)}."

    def _seat_notes(self) -> list[str]:
        view, shows, notes = self._public, dict(self.showdown), []
        for seat, won in enumerate(self._stepper.won):
            parts = ["button"] if seat == len(view.stacks) - 1 else []
            if self._stepper.setup.face_up and (thrown := self._stepper.discards(seat)):
                parts.append(f"threw {card_text(thrown)}")
            if view.folded[seat]:
                parts.append("folded")
            elif seat in shows:
                made = evaluate(self.cards[seat] + self.board).description
                parts.append(f"shows {made}" if shows[seat] else "mucks")
            elif not self.is_over:
                parts += [f"bet {view.bets[seat]:,}"] * bool(view.bets[seat])
                parts += ["all-in"] * (not view.stacks[seat])
            notes.append(", ".join(parts + [f"wins {as_typed(won, view._scale):,}"] * bool(won)))
        return notes

    def _heading(self) -> str:
        small, big = self.rules.blinds
        game = GAMES[self.rules.game].title
        return f"{self.rules.limit.capitalize()}-limit {game} {small:,}/{big:,}, {self.street}"

    def _history(self, names: Sequence[str] = ()) -> list[str]:
        streets = [
            [told(*a[1:], names) for a in self.actions if a[0] == street] for street in STREETS
        ]
        return [
            f"{name}: {', '.join(acts)}"
            for name, acts in zip(STREETS, streets, strict=True)
            if acts
        ]

    def __repr__(self) -> str:
        stacks = [f"{stack:,}" for stack in self.stacks]
        held = [" ".join(cards) for cards in self.cards]
        seats = [
            f"seat {seat}  {held[seat]:{max(map(len, held))}}  "
            f"{stacks[seat]:>{max(map(len, stacks))}}  {note}".rstrip()
            for seat, note in enumerate(self._seat_notes())
        ]
        heading = f"{self._heading()} {' '.join(self.board)}".rstrip()
        pot = "" if self.is_over else f", pot {self.pot:,}"
        return "\n".join([heading + pot, *seats, *self._history(), self._prompt()])

    def _repr_html_(self) -> str:
        return table_html(
            self._heading() + ("" if self.is_over else f", pot {self.pot:,}"),
            self.board,
            zip(self.cards, self.stacks, self._seat_notes(), strict=True),
            to_play=self.to_discard if self.to_act is None else self.to_act,
            history=self._history(),
            prompt=self._prompt(),
        )


def turned_up(ended: Stepper) -> dict[int, bool]:
    """Whether each seat at the showdown is seen. All are, if the betting ended before the river."""
    is_early = all(street != STREETS[-1] for street, *_ in ended.view(0).actions)
    return {seat: shows or is_early for seat, shows in ended.showdown()}


def read_face_up(face_up: Any, game: str, seats: int) -> list[Cards]:
    """The cards that each seat is known to have put down, in order."""
    if face_up is not False and not GAMES[game].has_discards:
        raise InputError("Only Shrinkage has discards to be face up.", argument="face_up")
    if isinstance(face_up, bool):
        return [()] * seats
    if not is_list(face_up) or len(face_up) != seats:
        raise InputError(
            f"Give face_up as True, or as a list of the discards of {seats} seats, not "
            f"{quoted(face_up)}.",
            argument="face_up",
        )
    thrown = [parse_cards(cards, f"seat {seat}'s discards") for seat, cards in enumerate(face_up)]
    if len(most := max(thrown, key=len)) > 3:
        raise InputError(
            f"A seat throws three cards at most, not {card_text(most)!r}.", argument="face_up"
        )
    return thrown


def _deal(
    cards: Any, board: CardsLike, thrown: Sequence[Cards], hole_size: int, rng: np.random.Generator
) -> tuple[list[Cards], Cards]:
    seats = len(thrown)
    cards = [None] * seats if cards is None else cards
    if not is_list(cards) or len(cards) != seats:
        raise InputError(f"Give cards as a list for {seats} seats, not {quoted(cards)}.")
    given = {}
    for seat, shown in enumerate(thrown):
        name = f"seat {seat}'s hand"
        held = parse_cards(cards[seat], name)
        given[name] = dealt = tuple(dict.fromkeys(held + shown))
        if held and len(dealt) != hole_size:
            raise InputError(
                f"There are {counted(len(dealt), 'card')} in {name}{' and discards' * bool(shown)}."
                f" Give {hole_size}, or None."
            )
    given["the board"] = parse_board(board)
    check_disjoint(given)
    used = sum(given.values(), ())
    deck = (card for card in rng.permutation(52).tolist() if card not in used)
    sizes = [hole_size] * seats + [5]
    *holes, whole_board = (
        (*held, *(next(deck) for _ in range(size - len(held))))
        for held, size in zip(given.values(), sizes, strict=True)
    )
    return holes, whole_board
