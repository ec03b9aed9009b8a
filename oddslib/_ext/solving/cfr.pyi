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
    def set_bonus(self, lock: int, rows: NDArray[Any]) -> None: ...
    def places(
        self, index: int, player: int, first_edge: int, end_edge: int
    ) -> NDArray[np.int64]: ...

@final
class Walker:
    threads: int
    tasks_per_pass: int
    def __new__(
        cls,
        game: Game,
        regrets: NDArray[np.floating[Any]] | None,
        averages: NDArray[np.floating[Any]],
        board: int,
        node: int,
        threads: int,
        build: str,
    ) -> Self: ...
    def start(
        self,
        passes: Sequence[tuple[int, int, Sequence[float]]],
        reaches: Sequence[NDArray[Any]],
        whole_street: bool = False,
    ) -> tuple[NDArray[np.float32], ...]: ...
    def work(self, limit: int) -> None: ...
