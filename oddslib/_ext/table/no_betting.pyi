from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Discarder, Strategy

def try_players(
    setup: tuple[object, ...],
    candidates: Iterable[tuple[Strategy, Discarder]],
    opponent: tuple[Strategy, Discarder],
    seed: int,
    trials: int,
) -> NDArray[np.int16]: ...
