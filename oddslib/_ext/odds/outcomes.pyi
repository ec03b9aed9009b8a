import numpy as np
from numpy.typing import NDArray

def outcome_worths(outcomes: int) -> NDArray[np.float64]: ...
