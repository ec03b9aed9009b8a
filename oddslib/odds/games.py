"""Reading a spot of any game."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

from oddslib.cards.notation import CardsLike
from oddslib.cards.ranges import RangeLike
from oddslib.cards.showdowns import FOR_OMAHA, HOLDEM, Showdown
from oddslib.errors import is_list
from oddslib.odds.omaha_spots import OmahaSpot
from oddslib.odds.spots import NUMBERS, Seat, Spot, card_count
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


def omaha_advice(hands: Any) -> str:
    """A sentence for an error about these hands, if one of them is four to six cards."""
    fits = is_list(hands) and any(4 <= card_count(hand) <= 6 for hand in hands)
    return f" {FOR_OMAHA}" if fits else ""
