import numpy as np
from numpy.typing import NDArray

def card_sets(size: int) -> tuple[NDArray[np.uint8], NDArray[np.int32]]: ...
