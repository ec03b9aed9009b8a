import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.discards import Holding

def against_random(holding: Holding, opponents: int) -> NDArray[np.float64]: ...
def against_range(
    holding: Holding, combos: NDArray[np.float64], part: int, parts: int
) -> NDArray[np.float64]: ...
