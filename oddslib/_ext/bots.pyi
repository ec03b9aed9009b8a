from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.strategy import Strategy

@final
class Bot(Strategy):
    def __new__(
        cls,
        looseness: float,
        aggression: float,
        bluffing: float,
        bet_size: float,
        percentiles: NDArray[np.float64],
    ) -> Self: ...
