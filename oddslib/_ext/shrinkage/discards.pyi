from collections.abc import Iterable
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

@final
class Holding:
    def __new__(cls, hand: Iterable[int], board: Iterable[int], dead: Iterable[int]) -> Self: ...

@final
class Plan:
    def __new__(cls, holding: Holding, scores: NDArray[np.float64]) -> Self: ...
    def outcomes(
        self, scores: NDArray[np.float64], combos: NDArray[np.float64]
    ) -> NDArray[np.float64]: ...
