from collections.abc import Iterable
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

FLOP_SCALE: int
TURN_SHAPE: tuple[int, int, int]

@final
class Policy:
    def __new__(
        cls, turn: NDArray[np.uint8], deal: NDArray[np.uint8], keep_ranks: NDArray[np.uint8]
    ) -> Self: ...
    def discards(self, hand: Iterable[int], board: Iterable[int]) -> list[int]: ...
    def flop_scores(self, hand: Iterable[int], flops: NDArray[np.uint8]) -> NDArray[np.float64]: ...
