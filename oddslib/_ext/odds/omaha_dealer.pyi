from typing import Self, final

from oddslib._ext.odds.omaha_spot import OmahaSpot

@final
class OmahaDealer:
    chances: tuple[float, ...]
    acceptance: float
    splits: bool
    def __new__(cls, spot: OmahaSpot) -> Self: ...

@final
class DealQueue:
    def __new__(cls, dealer: OmahaDealer) -> Self: ...
