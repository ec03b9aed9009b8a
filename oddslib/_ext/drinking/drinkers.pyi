from typing import final

from oddslib._ext.engine.strategy import Strategy

MAX_SHOTS: int
NO_TOLERANCE: int

@final
class CheckOrFold(Strategy): ...
