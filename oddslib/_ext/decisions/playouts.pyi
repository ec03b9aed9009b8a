from collections.abc import Iterable
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.decisions.hidden_cards import HiddenCards
from oddslib._ext.decisions.replay import Replay

MAX_ACTIONS: int

@final
class Playouts:
    def __new__(
        cls, hidden: HiddenCards, actions: Iterable[int], later: Replay | None = None
    ) -> Self: ...
    def sample(
        self, seed: int, blocks: int, block_size: int, effort: float
    ) -> NDArray[np.float64]: ...
    def exact(self, most_work: int) -> NDArray[np.float64] | None: ...
