from typing import Any

COUNTS: tuple[str, ...]

def seat_counts(hands: list[Any]) -> Any: ...
