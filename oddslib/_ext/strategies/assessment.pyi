from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

class Assessor:
    def __new__(cls, percentiles: NDArray[np.float64], *others: Any) -> Self: ...
