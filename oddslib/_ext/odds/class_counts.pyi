from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

def count_on_flops(hands: NDArray[np.uint8], dead: Iterable[int]) -> NDArray[np.int64]: ...
def count_by_the_river(
    hands: NDArray[np.uint8], board: Iterable[int], dead: Iterable[int]
) -> NDArray[np.int64]: ...
