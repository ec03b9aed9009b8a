import numpy as np
from numpy.typing import NDArray

from oddslib._ext.odds.spot import Spot

def enumerate_boards(spot: Spot, part: int, parts: int) -> NDArray[np.float64]: ...
