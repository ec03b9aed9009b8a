from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

def count_classes(
    hands: NDArray[np.uint8], board: Iterable[int], dead: Iterable[int]
) -> NDArray[np.int64]: ...
