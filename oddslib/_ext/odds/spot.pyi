from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray

class Spot:
    seats: int
    def __new__(
        cls,
        ranges: Iterable[tuple[NDArray[np.uint8], NDArray[np.float64]]],
        board: Iterable[int],
        dead: Iterable[int],
    ) -> Self: ...
