"""What a line of play implies, if the players follow a strategy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.combos import avoiding
from oddslib.cards.notation import parse_cards
from oddslib.engine.actions import CALL, action_in_words
from oddslib.engine.amounts import MAX_CHIPS, amount_text
from oddslib.engine.games import GAMES
from oddslib.engine.positions import position_names
from oddslib.engine.rules import Rules, checked_seats
from oddslib.errors import is_list, one_each
from oddslib.options import Option
from oddslib.strategies.custom import Strategy, gives_probabilities
from oddslib.strategies.ranges import Carried, carried, combo_hands, dealt_hands
from oddslib.strategies.registry import label
from oddslib.strategies.seating import Entry, Player, seat_players
from oddslib.table.hands import Hand
from oddslib.table.lines import PlayedLine

_USUAL_STACK = 100
# Below this share of a range, an action tells more of a strategy's noise than of its player.
_SELDOM = 0.002

Stacks = Annotated[
    float | Sequence[float] | None,
    Option(
        "The chips at the start of the hand: one for all, or one each from the button's left. "
        "Default: 100 big blinds.",
        float,
        many=True,
        or_one=True,
    ),
]


def played_line(line: Any, players: Any, stacks: Any, rules: Rules, argument: str) -> PlayedLine:
    if stacks is None:
        stacks = min(_USUAL_STACK * rules.blinds[1], MAX_CHIPS)
    each = list(stacks) if is_list(stacks) else [stacks]
    seats = checked_seats(rules, max(len(each), 2) if players is None else players)
    each = one_each("stacks", each[0] if len(each) == 1 else each, seats)
    return PlayedLine(line, each, rules, argument=argument)


def choice_at(view: SeatView, code: int) -> str:
    """As "call" or "raise 5"."""
    done = action_in_words(view, code)
    if code <= CALL:
        return str(done)
    return f"{'raise' if view.to_call or any(view.bets) else 'bet'} {amount_text(done)}"


@dataclass(frozen=True)
class PlayedRange:
    """A seat's hands, by how likely a strategy was to play them as that seat has."""

    entry: Entry
    hand: Hand
    seat: int

    @property
    def view(self) -> SeatView:
        return self.hand.view(self.seat)

    @property
    def is_exact(self) -> bool:
        only_acts = isinstance(self.entry, Strategy) and not gives_probabilities(self.entry)
        return not (only_acts or GAMES[self.view.game].has_discards)

    def player(self) -> Player:
        return seat_players([self.entry] * len(self.view.stacks), self.view.game)[0][0]

    def carried(self, player: Player, count: int, seed: int) -> Carried:
        """Every combo, or else a sample of `count` hands."""
        board = parse_cards(self.view.board)
        if GAMES[self.view.game].has_discards:
            hands = dealt_hands(count, board, seed)
        else:
            combos = np.flatnonzero(avoiding(board))
            if not self.is_exact:
                combos = np.resize(np.random.default_rng(seed).permutation(combos), count)
            hands = combo_hands(combos)
        return carried(player, self.view, self.seat, hands)

    def notes(self, found: Carried) -> Iterator[str]:
        """Where the play does not fit the strategy."""
        name, position = label(self.entry), position_names(len(self.view.stacks))[self.seat]
        for view, done, read_as, share, _ in found.readings:
            when = "before the flop" if view.street == "preflop" else f"on the {view.street}"
            play = f"{position}'s {choice_at(view, done)} {when}"
            if read_as is None:
                yield f"“{name}” makes no play like {play}, so that was taken to tell nothing."
            elif read_as != done:
                yield f"{play} was read as {choice_at(view, read_as)}, which “{name}” uses."
            elif share < _SELDOM:
                yield f"“{name}” seldom makes {play}, so the range after it is unreliable."
