from collections.abc import Iterable
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.decisions.replay import Replay

MAX_CANDIDATES: int

@final
class HiddenCards:
    def __new__(cls, replay: Replay, opponents: Iterable[tuple[Any, ...]]) -> Self: ...
    def sample(self, seed: int, deals: int) -> tuple[NDArray[np.uint8], NDArray[np.float64]]: ...
