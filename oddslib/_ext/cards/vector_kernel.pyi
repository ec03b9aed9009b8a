import numpy as np
from numpy.typing import NDArray

BUILDS: tuple[str, ...]

def fill_in_blocks(
    cards: NDArray[np.uint8 | np.int32 | np.int64], out: NDArray[np.uint16], build: str
) -> int: ...
