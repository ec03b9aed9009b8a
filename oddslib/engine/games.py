"""The games that the engine deals."""

from typing import NamedTuple

from oddslib._ext.engine import games


class Game(NamedTuple):
    title: str
    hole_size: int
    # The cards that a seat bets with on each street. It discards the rest.
    held: tuple[int, ...]
    most_seats: int

    @property
    def has_discards(self) -> bool:
        return self.held[-1] < self.hole_size


_TITLES = {"holdem": "hold'em", "shrinkage": "Shrinkage"}
GAMES = {name: Game(_TITLES[name], *figures) for name, figures in games.GAMES.items()}
