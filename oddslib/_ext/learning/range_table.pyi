from collections.abc import Sequence
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.strategies.situations import SituationIndex

@final
class Notes:
    def __new__(cls, table: RangeTable) -> Self: ...
    def clear(self) -> None: ...

@final
class RangeTable:
    credits: SituationIndex
    row_widths: list[int]
    def __new__(
        cls, game: str, detail: int, capacity: int, visits_to_split: Sequence[int]
    ) -> Self: ...
    def admit_new(self, notes: Notes) -> None: ...
    def add(
        self,
        parts: Sequence[Notes],
        share: int,
        shares: int,
        regret_weight: float,
        play_weight: float,
    ) -> None: ...
    def keys(self, first: int = 0) -> NDArray[np.uint64]: ...
    def cells(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...
    def restore(
        self, keys: NDArray[Any], regrets: NDArray[Any], plays: NDArray[Any], credits: NDArray[Any]
    ) -> None: ...
