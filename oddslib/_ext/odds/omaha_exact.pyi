from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.odds.omaha_spot import OmahaSpot

@final
class Showdowns:
    def __new__(cls, build: str) -> Self: ...

def enumerate_hands(
    spot: OmahaSpot, slices: Sequence[tuple[int, int]], build: str
) -> NDArray[np.float64]: ...
