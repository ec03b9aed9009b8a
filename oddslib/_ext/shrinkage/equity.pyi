from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.dealer import Dealer

def sample_pots(
    dealer: Dealer, board: Iterable[int], dead: Iterable[int], seed: int, trials: int
) -> NDArray[np.float64]: ...
def known_shares(
    dealer: Dealer, board: Iterable[int], dead: Iterable[int], part: int, parts: int
) -> NDArray[np.float64]: ...
