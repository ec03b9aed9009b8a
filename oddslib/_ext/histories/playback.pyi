from collections.abc import Sequence
from typing import Any, Self, final

from oddslib._ext.histories.moves import Moves

POT_TYPES: tuple[str, ...]

@final
class Playback(Moves):
    over: bool
    refused: int
    irregular: int
    board_size: int
    pot_type: str
    is_bomb_pot: bool
    last_street: int
    claimants: int
    claimants_by_street: list[int]
    decisions: list[tuple[int, int, int]]
    live: int
    board_due: int
    turn: tuple[int, int, int, int, bool] | None
    put_in: list[int]
    staked: list[int]
    returned: list[int]
    def __new__(
        cls,
        setup: tuple[Any, ...],
        stacks: Sequence[int],
        added: int,
        steps: list[Any],
        lenient: bool,
    ) -> Self: ...
    def first_undealt(self) -> int: ...
    def first_to_discard(self) -> int: ...
    def winnings(
        self, holes: Sequence[Sequence[int]], boards: Sequence[Sequence[int]], conceded: int
    ) -> list[int]: ...
