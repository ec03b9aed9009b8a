import numpy as np
from numpy.typing import NDArray

from oddslib._ext.discards import Holding
from oddslib._ext.policy import Policy

def against_random(holding: Holding, opponents: int) -> NDArray[np.float64]: ...
def against_range(
    holding: Holding, combos: NDArray[np.float64], part: int, parts: int
) -> NDArray[np.float64]: ...
def against_policy(holding: Holding, policy: Policy) -> NDArray[np.float64]: ...
