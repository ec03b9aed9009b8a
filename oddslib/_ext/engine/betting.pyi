from collections.abc import Sequence

LIMITS: tuple[str, ...]
MAX_CHIPS: int

def payouts(contributions: Sequence[int], strengths: Sequence[int | None]) -> list[int]: ...
