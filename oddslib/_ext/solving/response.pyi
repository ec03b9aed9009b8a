from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.solving.strategy_reader import StrategyReader

@final
class Responder:
    def __new__(cls, reader: StrategyReader, hands: NDArray[np.uint8], build: str) -> Self: ...
    def preflop_reach(self) -> NDArray[np.float64]: ...
    def flop_values(
        self, flop: Sequence[int], later: NDArray[np.float32]
    ) -> NDArray[np.float32]: ...
    def turn_values(
        self, board: Sequence[int], rivers: Sequence[tuple[int, float]], twins: NDArray[np.intp]
    ) -> NDArray[np.float32]: ...
