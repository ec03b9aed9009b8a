from typing import Self, final

from oddslib._ext.assessment import Assessor
from oddslib._ext.strategy import Strategy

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
