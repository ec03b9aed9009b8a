"""Less work by default where a seat solves as it plays, which is a thousand times slower."""

from collections.abc import Iterable

from oddslib.strategies.bots import Bot
from oddslib.strategies.seating import Entry

SOLVER = "solver"
_FEWER, _FEWEST = 200, 10


def is_slow(entries: Iterable[Entry]) -> bool:
    return any(isinstance(entry, Bot) and entry.style == SOLVER for entry in entries)


def default_count(usual: int, entries: Iterable[Entry]) -> int:
    """With "solver" at the table, it takes a few minutes of one core."""
    return max(usual // _FEWER, min(usual, _FEWEST)) if is_slow(entries) else usual


def chunk_limit(usual: int, entries: Iterable[Entry]) -> int:
    """The most sets or games in a chunk."""
    return 1 if is_slow(entries) else max(1, usual)
