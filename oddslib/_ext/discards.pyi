from collections.abc import Iterable
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

@final
class Holding:
    def __new__(cls, hand: Iterable[int], board: Iterable[int], dead: Iterable[int]) -> Self: ...
    def against_random(self) -> NDArray[np.float64]: ...
    def back_up(self, sums: NDArray[np.float64]) -> NDArray[np.float64]: ...
