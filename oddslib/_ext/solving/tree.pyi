from collections.abc import Sequence
from typing import final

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
    def __init__(self, *args: object, **kwargs: object) -> None: ...
    def node(self, index: int) -> dict[str, int]: ...
    @property
    def edge_counts(self) -> list[tuple[int, int]]: ...

def tree_after_flop(
    stakes: Stakes,
    street: int,
    pot: int,
    stack: int,
    bets: Sequence[Sequence[float]],
    raises: Sequence[Sequence[float]],
) -> Tree: ...
def tree_of_hand(setup: Setup, stack: int) -> Tree: ...
