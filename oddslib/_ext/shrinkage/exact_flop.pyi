import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.discard_policy import Policy
from oddslib._ext.shrinkage.discards import Holding

def against_policy(holding: Holding, policy: Policy) -> NDArray[np.float64]: ...
