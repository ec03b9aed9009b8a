import numpy as np
from numpy.typing import NDArray

from oddslib._ext.drinking.bar_limit import BarLimit

OF_SEAT: tuple[str, ...]
OF_NIGHT: tuple[str, ...]

def play_nights(
    table: BarLimit,
    length: float,
    pause: float,
    most_games: int,
    refills: bool,
    seed: int,
    first: int,
    nights: int,
) -> tuple[NDArray[np.int64], NDArray[np.int64]]: ...
