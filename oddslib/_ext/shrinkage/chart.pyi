import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.discard_policy import Policy

RUNOUT_COUNT: int

def pool_size(players: int) -> int: ...
def sample_gaps(
    policy: Policy, players: int, rows: NDArray[np.int32], seed: int, units: int
) -> NDArray[np.float64]: ...
def sample_rare_gaps(
    policy: Policy, players: int, hands: NDArray[np.uint64], seed: int, units: int
) -> NDArray[np.float64]: ...
