from collections.abc import Callable
from typing import Any, final

MAX_QUICK_TRIALS: int
judges: Callable[..., Any]

@final
class SeatView:
    seat: int
    street: str
    cards: tuple[str, ...]
    board: tuple[str, ...]
    discarded: tuple[str, ...]
    face_up: tuple[str, ...]
    # An amount is an int, unless the table has decimals.
    pot: Any
    big_blind: Any
    to_call: Any | None
    min_raise_to: Any | None
    max_raise_to: Any | None
    stacks: tuple[Any, ...]
    bets: tuple[Any, ...]
    _scale: int
    _stakes: tuple[float, ...]
    folded: tuple[bool, ...]
    opponents: int
    actions: tuple[tuple[str, int, str, Any], ...]
    game: str
    limit: str
    must_discard: bool
    hand_strength: float
    made_hand: str | None
    draws: tuple[str, ...]
    def equity(self, opponents: int | None = None, trials: int = 400) -> float: ...
    def random(self) -> float: ...
