from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Discarder, Strategy

LUCK_REMOVALS: tuple[str, ...]
MEASURES: tuple[str, ...]

def play_sets(
    setup: tuple[Any, ...],
    stack: int,
    lineups: Sequence[Sequence[tuple[Strategy, Discarder]]],
    luck_removal: str,
    seed: int,
    sets: int,
    breakdown: bool = False,
) -> NDArray[np.float64]: ...
