import numpy as np
from numpy.typing import NDArray

BUILDS: tuple[str, ...]

def fill_in_blocks(
    cards: NDArray[np.uint8 | np.int32 | np.int64], out: NDArray[np.uint16], build: str
) -> int: ...
def fill_omaha_strengths(
    cards: NDArray[np.uint8 | np.int32 | np.int64],
    hand_size: int,
    qualifier: int,
    out: NDArray[np.uint16],
    build: str,
) -> int: ...
