import numpy as np
from numpy.typing import NDArray

from oddslib._ext.discards import Holding
from oddslib._ext.policy import Policy

def against_policy(holding: Holding, policy: Policy) -> NDArray[np.float64]: ...
