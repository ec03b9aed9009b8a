from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

NO_CARD: int
NOT_PLAIN: int

def read_plain_cards(cells: list[Any], width: int) -> NDArray[np.uint8]: ...

class KnownSpots:
    def __new__(
        cls,
        hands: NDArray[np.uint8],
        boards: NDArray[np.uint8],
        dead: NDArray[np.uint8],
        qualifier: int = 0,
    ) -> Self: ...
    def sound(self) -> NDArray[np.bool_]: ...
    def enumerate(self, build: str) -> tuple[NDArray[np.float64], NDArray[np.int64]]: ...
