"""How each game's showdown is decided."""

from typing import Annotated, NamedTuple

from oddslib.errors import choice
from oddslib.options import Option


class Showdown(NamedTuple):
    title: str
    # How many cards a hand may have. All the hands of a deal have the same number. A hand of two
    # plays any of its cards, and a larger one exactly two.
    hand_sizes: tuple[int, ...]
    most_players: int
    # Half the pot goes to the best five different ranks up to this one, ace low. 0 is for no low.
    qualifier: int = 0


HOLDEM = Showdown("hold'em", (2,), 10)
SHOWDOWNS = {
    "holdem": HOLDEM,
    "omaha": Showdown("Omaha", (4, 5, 6), 11),
    "omaha-hi-lo": Showdown("Omaha hi-lo", (4, 5, 6), 11, qualifier=8),
}
FOR_OMAHA = "For Omaha, set the game to 'omaha' or 'omaha-hi-lo'."

Game = Annotated[
    str, Option("The game. An Omaha hand has 4, 5 or 6 cards.", choices=tuple(SHOWDOWNS))
]


def showdown_of(game: object) -> Showdown:
    return SHOWDOWNS[choice("game", game, SHOWDOWNS)]
