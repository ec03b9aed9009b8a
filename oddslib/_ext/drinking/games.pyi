from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.drinking.bar_limit import BarLimit

MAX_TABLES: int

def play_games(
    tables: Iterable[BarLimit], watched: int, seed: int, first: int, games: int
) -> NDArray[np.int64]: ...
