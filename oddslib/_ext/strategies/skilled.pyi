from collections.abc import Iterable
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Discarder
from oddslib._ext.shrinkage.discard_policy import Policy
from oddslib._ext.strategies.assessment import Assessor

STAGES: tuple[str, ...]

@final
class SkilledDiscarder(Discarder):
    def __new__(cls, policies: Iterable[Policy]) -> Self: ...

@final
class StageDiscarder(Discarder):
    @property
    def asked(self) -> int: ...
    @property
    def agreed(self) -> int: ...
    def __new__(cls, way: Discarder, skilled: SkilledDiscarder, stage: str) -> Self: ...

@final
class SkilledAssessor(Assessor):
    def __new__(cls, percentiles: NDArray[np.float64], policy: Policy) -> Self: ...
