from collections.abc import Mapping, Sequence
from typing import Any, Self, final

from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Strategy
from oddslib._ext.learning.regrets import Notes, RegretTable
from oddslib.engine.rules import Setup

@final
class ResponseTable(RegretTable):
    def by_bucket(self, key: int, cells: Any) -> tuple[int, Any]: ...

@final
class Traversal:
    notes: Notes
    def __new__(
        cls, table: ResponseTable, frozen: Strategy, effort: Mapping[str, float]
    ) -> Self: ...
    def walk(
        self, setup: Setup, stack: int, batch: Sequence[NDArray[Any]], learner: int, seed: int
    ) -> None: ...
