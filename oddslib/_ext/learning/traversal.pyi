from collections.abc import Mapping, Sequence
from typing import Any, Self, final

from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Strategy
from oddslib._ext.learning.regrets import RegretTable, Updates
from oddslib.engine.rules import Setup

@final
class Traversal:
    updates: Updates
    def __new__(cls, table: RegretTable, frozen: Strategy, effort: Mapping[str, float]) -> Self: ...
    def walk(
        self, setup: Setup, stack: int, batch: Sequence[NDArray[Any]], learner: int, seed: int
    ) -> None: ...
