from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.discard_policy import Policy

def deals_by_discard(policy: Policy, board: Sequence[int]) -> NDArray[np.int64]: ...
