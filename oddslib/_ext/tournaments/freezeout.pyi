from collections.abc import Sequence
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Discarder, Strategy

@final
class Freezeout:
    def __new__(
        cls,
        levels: Sequence[Sequence[tuple[Any, ...]]],
        hands_per_level: float,
        stacks: Sequence[int],
        players: Sequence[tuple[Strategy, Discarder]],
        dead_button: bool = False,
    ) -> Self: ...
    def play_games(self, seed: int, games: int) -> NDArray[np.int64]: ...
