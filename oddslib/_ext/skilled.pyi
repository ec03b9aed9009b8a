from collections.abc import Iterable
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.assessment import Assessor
from oddslib._ext.policy import Policy
from oddslib._ext.strategy import Discarder

@final
class SkilledDiscarder(Discarder):
    def __new__(cls, policies: Iterable[Policy]) -> Self: ...

@final
class SkilledAssessor(Assessor):
    def __new__(cls, percentiles: NDArray[np.float64], policy: Policy) -> Self: ...
