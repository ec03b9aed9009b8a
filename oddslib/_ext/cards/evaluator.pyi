from typing import Any

import numpy as np
from numpy.typing import NDArray

CATEGORY_FLOORS: tuple[int, ...]

def fill_strengths(cards: NDArray[Any], out: NDArray[np.uint16]) -> int: ...
