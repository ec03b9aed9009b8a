from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

BUCKETS: int

@final
class Matchups:
    def __new__(
        cls,
        counts: NDArray[Any],
        shares: NDArray[np.float32],
        ranks: NDArray[np.float32],
        own: NDArray[Any],
    ) -> Self: ...
