from collections.abc import Sequence
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.solving.boards import Boards
from oddslib._ext.solving.tree import Tree

TRAIN: int
EVALUATE: int
RESPOND: int

@final
class Game:
    size: int
    def __new__(
        cls, tree: Tree, boards: Boards, locks: Sequence[tuple[int, int, NDArray[Any]]]
    ) -> Self: ...
    def rows_at(
        self, stored: NDArray[np.float32], board: int, node: int
    ) -> NDArray[np.float32]: ...

@final
class Walker:
    threads: int
    tasks_per_pass: int
    def __new__(
        cls,
        game: Game,
        regrets: NDArray[np.float32] | None,
        averages: NDArray[np.float32],
        board: int,
        node: int,
        reaches: Sequence[NDArray[Any]],
        threads: int,
        build: str,
    ) -> Self: ...
    def start(
        self, passes: Sequence[tuple[int, int, float, float]]
    ) -> tuple[NDArray[np.float32], ...]: ...
    def work(self, limit: int) -> None: ...
