from collections.abc import Callable
from typing import Any

WORDS: tuple[str, ...]
COUNTS: tuple[str, ...]

class Moves:
    def line(
        self, actions: tuple[tuple[str, ...], ...], board: str, amount_text: Callable[[int], str]
    ) -> str: ...

def seat_counts(hands: list[Any]) -> Any: ...
