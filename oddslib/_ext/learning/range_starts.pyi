from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.learning.pools import PoolDealer
from oddslib._ext.learning.range_table import RangeTable
from oddslib._ext.learning.range_values import Matchups
from oddslib._ext.learning.regrets import Notes
from oddslib.engine.rules import Setup

def blur_rows(sums: NDArray[np.float32]) -> None: ...

@final
class Walks:
    notes: Notes
    def __new__(cls, table: RangeTable, matchups: Matchups, dealer: PoolDealer) -> Self: ...
    def start(
        self, seed: int
    ) -> tuple[NDArray[np.uint64], NDArray[np.float32], NDArray[np.int16]]: ...
    def learn(
        self, setup: Setup, stacks: Sequence[float], dead: int, flops: int, seed: int
    ) -> None: ...
