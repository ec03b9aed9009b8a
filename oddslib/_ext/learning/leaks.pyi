from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Discarder, Strategy
from oddslib.engine.rules import Setup

ACTIONS: tuple[str, ...]
MEASURES: tuple[str, ...]

def play_leaks(
    setup: Setup,
    stack: int,
    lineups: Sequence[Sequence[tuple[Strategy, Discarder]]],
    model: tuple[Strategy, Discarder],
    groups: NDArray[np.uint8],
    seed: int,
    sets: int,
) -> NDArray[np.float64]: ...
