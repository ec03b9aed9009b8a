from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.odds.omaha_dealer import OmahaDealer
from oddslib._ext.odds.range_dealer import Dealer

UNIT_COLUMNS: int

@final
class TrialStream:
    def __new__(cls, dealer: Dealer | OmahaDealer, seed: int, build: str) -> Self: ...
    def by_seat(self, trials: int, boards: int) -> NDArray[np.float64]: ...
    def in_clusters(self, trials: int, boards: int, by: str) -> NDArray[np.float64]: ...
    def first_seat(self, trials: int, by: str) -> NDArray[np.int64]: ...
