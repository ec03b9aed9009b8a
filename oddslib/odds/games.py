"""Reading a spot of any game."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

from oddslib.cards.notation import CardsLike
from oddslib.cards.ranges import RangeLike
from oddslib.cards.showdowns import HOLDEM, Showdown
from oddslib.odds.omaha_spots import OmahaSpot
from oddslib.odds.spots import NUMBERS, Seat, Spot
from oddslib.options import Option

AnySpot: TypeAlias = Spot | OmahaSpot

HandsOfGame = Annotated[
    Sequence[RangeLike],
    Option(
        "Each player's cards, range or 'random', for 2 to 10 players, or in Omaha as many as the "
        "deck allows. A hold'em range may be in a file.",
        many=True,
        ranges=True,
    ),
]


def read_spot(
    hands: Any,
    board: CardsLike,
    dead: CardsLike,
    rule: Showdown,
    numbers: Sequence[int] = NUMBERS,
    ranges_read: dict[str, Seat] | None = None,
) -> AnySpot:
    if rule == HOLDEM:
        return Spot.read(hands, board, dead, numbers, ranges_read)
    return OmahaSpot.read(hands, board, dead, rule, numbers)
