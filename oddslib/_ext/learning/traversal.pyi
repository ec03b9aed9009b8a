from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self, final

from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Strategy
from oddslib._ext.learning.regrets import RegretTable, Updates
from oddslib.engine.rules import Setup

@final
class Traversal:
    updates: Updates
    def __new__(
        cls,
        table: RegretTable,
        frozen: Strategy | None,
        effort: Mapping[str, float],
        trembling: float,
        resizing: float,
    ) -> Self: ...
    def walk(
        self,
        setup: Setup,
        stacks: Sequence[int],
        dead: int,
        batch: Sequence[NDArray[Any]],
        learners: Iterable[int],
        seed: int,
    ) -> None: ...
