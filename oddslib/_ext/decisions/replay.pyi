from collections.abc import Sequence
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Discarder, Strategy

NOT_READ: int

@final
class Replay:
    work: int
    unseen_cards: list[int]
    choices_seen: list[tuple[int, int, bool, int]]
    def __new__(
        cls,
        setup: tuple[Any, ...],
        stacks: Sequence[int],
        seat: int,
        cards: Sequence[int],
        discards: Sequence[Sequence[int]],
        board: Sequence[int],
        actions: Sequence[int],
        players: Sequence[tuple[Strategy, Discarder]],
    ) -> Self: ...
    def read_as(self, readings: Sequence[int], doubt: float = 0.0) -> None: ...
    def likelihoods(
        self, seat: int, hands: NDArray[np.uint8], seed: int, end: int | None = None
    ) -> NDArray[np.float64]: ...
    def raises_at(
        self, at: int, hands: NDArray[np.uint8], seed: int
    ) -> dict[tuple[int, int], float]: ...
    def own_chances(self) -> dict[int, float]: ...
