from collections.abc import Iterable
from typing import Self

from oddslib._ext.odds.spot import Spot

class TooManyEdges(Exception): ...

class Dealer:
    spot: Spot
    seats: tuple[int, ...]
    hot_cards: tuple[int, ...]
    possible: bool
    def __new__(cls, spot: Spot, seats: Iterable[int], hot_cards: Iterable[int]) -> Self: ...
    def acceptance(self, most_attempts: int, enough_deals: int = 100) -> float: ...
