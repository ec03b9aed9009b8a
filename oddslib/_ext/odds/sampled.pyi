from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.odds.range_dealer import Dealer

BUILDS: tuple[str, ...]

def keys(cards: NDArray[np.uint8], build: str) -> NDArray[np.uint32]: ...

@final
class Showdowns:
    def __new__(cls, dealer: Dealer, seed: int, build: str) -> Self: ...
    def by_seat(self, trials: int, boards: int) -> NDArray[np.float64]: ...
    def first_seat(self, trials: int, by: str) -> NDArray[np.int64]: ...
