from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.odds.spot import Spot

def enumerate_deals(spot: Spot, slices: Sequence[tuple[int, int]]) -> NDArray[np.float64]: ...
def probe_size(spot: Spot, probes: int) -> tuple[float, float, float]: ...
