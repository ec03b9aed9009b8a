"""What happened in some hands, in sentences. These are facts, and not estimates."""

from collections.abc import Iterator

import numpy as np

from oddslib.describing.names import capitalised, named, some_of
from oddslib.describing.result import Result, grouped
from oddslib.errors import counted


def players_of(result: Result) -> list[str]:
    """Names, or seats where a hand history has no names."""
    seats = result.names("seat") if result.has("seat") else ["unnamed"] * len(result)
    return [name or seat for name, seat in zip(result.texts("player"), seats, strict=True)]


def totals(result: Result) -> Iterator[str]:
    net = result.numbers("net")
    if np.isfinite(net).any():
        won = {name: np.nansum(net[rows]) for name, rows in grouped(players_of(result)).items()}
        most = max(won.values())
        winners = some_of(named(name) for name, total in won.items() if total == most)
        hands = counted(result.frame["hand_id"].nunique(), "hand")
        yield (
            f"{capitalised(winners)} won the most over {hands}: {most:,.10g} chips. That includes "
            "luck, so it does not show who plays best."
        )
