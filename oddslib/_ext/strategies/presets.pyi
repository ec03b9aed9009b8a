from typing import Self, final

from oddslib._ext.engine.strategy import Strategy
from oddslib._ext.strategies.assessment import Assessor

@final
class Bot(Strategy):
    def __new__(
        cls,
        looseness: float,
        aggression: float,
        bluffing: float,
        bet_size: float,
        assessor: Assessor,
    ) -> Self: ...
