from collections.abc import Iterable
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.discard_policy import Policy
from oddslib._ext.shrinkage.discards import Holding

@final
class TurnScorer:
    def __new__(cls, policy: Policy) -> Self: ...
    def scores(self, holdings: Iterable[Holding]) -> NDArray[np.float64]: ...
