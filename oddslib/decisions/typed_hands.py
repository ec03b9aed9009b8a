"""A hand as a player writes it down: their own cards, and "raise 6, call, Kh8h7d, check"."""

from collections.abc import Iterable, Sequence
from typing import Any

from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.notation import parse_cards
from oddslib.decisions.spots import Spot
from oddslib.engine.amounts import Size
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Rules
from oddslib.errors import InputError, about, counted, quoted
from oddslib.table.lines import PlayedLine


def typed_spot(
    hand: Any, line: Any, stacks: Sequence[float], rules: Rules, seat: Any, sizes: Iterable[Size]
) -> tuple[Spot, SeatView]:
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
    table = PlayedLine(line, stacks, rules, cards, sizes=sizes)
    seat = table.deciding_seat(seat)
    discards = [table.thrown if each == seat else () for each in range(len(stacks))]
    return Spot.at(table.hand, seat, tuple(table.held), discards, table.board), table.hand._public
