from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Discarder
from oddslib._ext.strategies.buckets import CardBuckets

@final
class PoolDealer:
    def __new__(
        cls,
        game: str,
        detail: int,
        seats: int,
        buckets: CardBuckets,
        discarder: Discarder,
        like: PoolDealer | None = None,
    ) -> Self: ...
    def new_bank(self) -> tuple[NDArray[np.uint8], NDArray[np.int32]]: ...
    def kinds(self) -> tuple[NDArray[np.uint8], NDArray[np.intp]]: ...
    def deal(
        self, seed: int
    ) -> tuple[NDArray[np.uint64], NDArray[np.float32], NDArray[np.int16]]: ...
