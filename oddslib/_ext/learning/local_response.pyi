from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Discarder, Strategy
from oddslib.engine.rules import Setup

@final
class LocalResponse:
    def __new__(
        cls,
        setup: Setup,
        stack: int,
        players: Sequence[tuple[Strategy, Discarder]],
        discarder: Discarder,
        start: int,
        calls: bool,
        bets: Sequence[float],
        raises: Sequence[float],
        sizes: tuple[int, int, int],
        only_acts: bool,
    ) -> Self: ...
    def play(self, seed: int, first: int, count: int) -> NDArray[np.float64]: ...
