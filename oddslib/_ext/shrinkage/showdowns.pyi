from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.discard_policy import Policy
from oddslib._ext.shrinkage.discards import Holding, Plan

def deal_out(
    holding: Holding, way: Policy | Plan, opponents: int, seed: int, trials: int
) -> NDArray[np.float64]: ...
def known_shares(
    policy: Policy,
    hands: Sequence[Iterable[int]],
    board: Iterable[int],
    dead: Iterable[int],
    part: int,
    parts: int,
) -> NDArray[np.float64]: ...
