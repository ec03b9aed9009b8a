from typing import Any

import numpy as np
from numpy.typing import NDArray

def fill_strengths(cards: NDArray[Any], out: NDArray[np.uint16]) -> int: ...
