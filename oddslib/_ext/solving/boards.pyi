from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

@final
class Boards:
    size: int
    def __new__(
        cls,
        board: Sequence[int],
        hands: Sequence[NDArray[np.uint8]],
        swaps: Sequence[Sequence[int]],
        later: list[tuple[int, int, float, Sequence[Sequence[int]]]],
    ) -> Self: ...
    def hands(self, index: int, player: int) -> NDArray[np.uint8]: ...
