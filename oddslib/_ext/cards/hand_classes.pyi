from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

def classify(
    hands: NDArray[np.uint8], board: Iterable[int], improving_on: int = -1
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]: ...
