"""Reading a spot of any game."""

from contextlib import suppress
from typing import Any

from oddslib.cards.notation import CardsLike, parse_cards
from oddslib.cards.showdowns import Showdown
from oddslib.errors import InputError, is_list
from oddslib.odds.spots import Spot


def read_spot(hands: Any, board: CardsLike, dead: CardsLike, rule: Showdown) -> Spot:
    return Spot.read(hands, board, dead)


def omaha_advice(hands: Any) -> str:
    """A sentence for an error about these hands, if one of them is four to six cards."""
    for hand in hands if is_list(hands) else ():
        with suppress(InputError):
            if 4 <= len(parse_cards(hand)) <= 6:
                return " For Omaha, set game to 'omaha' or 'omaha-hi-lo'."
    return ""
