import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.discard_policy import Policy
from oddslib._ext.shrinkage.discards import Holding, Plan

def sample_discards(
    holding: Holding, later_discards: Policy | Plan, opponents: int, seed: int, trials: int
) -> NDArray[np.float64]: ...
