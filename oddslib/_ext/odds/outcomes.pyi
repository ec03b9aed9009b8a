import numpy as np
from numpy.typing import NDArray

POT_UNITS: int
OUTCOME_WORTHS: NDArray[np.float64]
