from collections.abc import Callable
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Strategy
from oddslib._ext.strategies.buckets import CardBuckets

@final
class StrategyTable:
    def __new__(
        cls,
        game: str,
        detail: int,
        situations: NDArray[np.uint64],
        codes: NDArray[np.uint16],
        palette: NDArray[np.uint8],
    ) -> Self: ...

@final
class LearnedStrategy(Strategy):
    def __new__(cls, buckets: CardBuckets, load: Callable[[str, bool], StrategyTable]) -> Self: ...
