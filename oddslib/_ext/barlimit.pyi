from collections.abc import Iterable, Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.strategy import Discarder, Strategy

TARGETS: tuple[str, ...]
EXITS: tuple[str, ...]
FIELDS: tuple[str, ...]
MAX_SHOTS: int

@final
class BarLimit:
    button: int
    carried: int
    def __new__(
        cls,
        drinkers: Iterable[tuple[int, int, float, str, tuple[Strategy, Discarder]]],
        stakes: tuple[str, int, int, int, bool],
    ) -> Self: ...
    def play_games(self, seed: int, games: int) -> NDArray[np.int64]: ...
    def start(self, seed: int, button: int | None = None) -> None: ...
    def play_hand(
        self, holes: Sequence[Sequence[int]] | None = None, board: Sequence[int] | None = None
    ) -> list[dict[str, int]]: ...
