"""How each game's showdown is decided."""

from typing import NamedTuple


class Showdown(NamedTuple):
    title: str
    # How many cards a hand may have. All the hands of a deal have the same number.
    hand_sizes: tuple[int, ...]


HOLDEM = Showdown("hold'em", (2,))
SHOWDOWNS = {"holdem": HOLDEM}
