from collections.abc import Iterable
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

def matching_hands(patterns: NDArray[np.uint64], hand_size: int) -> NDArray[np.bool_]: ...

@final
class HandList:
    hand_size: int
    count: int
    def __new__(
        cls,
        levels: NDArray[np.uint8] | None,
        weights: Iterable[float],
        hand_size: int,
        gone: Iterable[int],
    ) -> Self: ...
    def certain_cards(self) -> tuple[int, ...]: ...
