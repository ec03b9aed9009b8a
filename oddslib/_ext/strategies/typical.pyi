from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Strategy
from oddslib._ext.strategies.assessment import Assessor
from oddslib._ext.strategies.seat_view import SeatView

SHAPES: tuple[tuple[int, int, int], tuple[int, int, int]]

@final
class Typical(Strategy):
    def __new__(
        cls,
        first: NDArray[np.float32],
        second: NDArray[np.float32],
        assessor: Assessor,
        looseness: float = 0.5,
        sharpness: float = 1.0,
    ) -> Self: ...

def circumstances(
    seen: SeatView, assessor: Assessor, cards: Sequence[int]
) -> tuple[int, list[float], list[int], list[float]]: ...
