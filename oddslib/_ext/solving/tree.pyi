from collections.abc import Sequence
from typing import Self, final

from oddslib._ext.strategies.seat_view import SeatView
from oddslib.engine.rules import Setup, Stakes

MOST_NODES: int
MOST_ACTIONS: int
MOST_BET_SIZES: int
DECISION: int
FOLDED: int
SHOWDOWN: int
DEAL: int

@final
class Tree:
    size: int
    sequences: int
    complete: bool
    seats: list[int]
    edges: list[list[int]]
    scale: int
    raked: bool
    def __new__(
        cls,
        start: SeatView,
        menus: Sequence[Sequence[Sequence[Sequence[tuple[float, str]]]]],
        max_raises: int = ...,
        all_in_at: float = 1,
        included: Sequence[int] = (),
        first: Sequence[int] | None = None,
        free_folds: bool = False,
    ) -> Self: ...
    def node(self, index: int) -> dict[str, int]: ...
    def view(self, index: int, board: Sequence[int], hand: Sequence[int] = ()) -> SeatView: ...

def street_start(stakes: Stakes, street: int, pot: int, stack: int) -> SeatView: ...
def tree_of_hand(setup: Setup, stack: int) -> Tree: ...
