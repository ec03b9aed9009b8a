from collections.abc import Sequence
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.strategies.situations import SituationIndex

@final
class Updates:
    def clear(self) -> None: ...

@final
class RegretTable:
    detail: int
    visits: SituationIndex
    def __new__(cls, game: str, detail: int, capacity: int, visits_to_split: int) -> Self: ...
    def admit_new(self, updates: Updates) -> None: ...
    def add(
        self,
        parts: Sequence[Updates],
        share: int,
        shares: int,
        regret_weight: float,
        play_weight: float,
    ) -> None: ...
    def situations(self, first: int = 0) -> NDArray[np.uint64]: ...
    def cells(self) -> tuple[NDArray[np.float32], NDArray[np.float64]]: ...
    def restore(
        self,
        situations: NDArray[Any],
        regrets: NDArray[Any],
        plays: NDArray[Any],
        visits: NDArray[Any],
    ) -> None: ...
