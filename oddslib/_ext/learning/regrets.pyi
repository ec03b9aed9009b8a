from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib.montecarlo.executor import State

@final
class Notes:
    def __new__(cls, table: RegretTable) -> Self: ...
    def clear(self) -> None: ...

class RegretTable:
    def __new__(cls, game: str, detail: int, capacity: int, visits: Sequence[int]) -> Self: ...
    def admit_new(self, notes: Notes) -> None: ...
    def add(
        self,
        parts: Sequence[Notes],
        share: int,
        shares: int,
        regret_weight: float,
        play_weight: float,
    ) -> None: ...
    def state(self) -> State: ...
    def restore(self, state: State) -> None: ...
    def played(self, street: int) -> tuple[NDArray[np.uint64], NDArray[np.float32]]: ...
