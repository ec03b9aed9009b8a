from collections.abc import Sequence
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

MEASURES: tuple[str, ...]
MAX_HANDS: int

@final
class Night:
    def __new__(
        cls, shrinkers: Sequence[Sequence[Any]], setup: Sequence[Any], stack: int, hands: int
    ) -> Self: ...
    def play_games(self, seed: int, first: int, games: int) -> NDArray[np.float64]: ...
