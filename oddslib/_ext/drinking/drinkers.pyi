from typing import Self, final

from oddslib._ext.engine.strategy import Strategy

MAX_SHOTS: int
NO_TOLERANCE: int

@final
class CheckOrFold(Strategy): ...

@final
class PotMinded(Strategy):
    def __new__(cls, usual: Strategy) -> Self: ...
