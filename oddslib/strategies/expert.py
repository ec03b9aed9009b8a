"""The shipped expert: learned strategies for each game, heads-up and at larger tables."""

import threading
from functools import cache
from pathlib import Path

from oddslib._ext.strategies.learned import StrategyTable
from oddslib.strategies.strategy_files import SUFFIX, read_learned

FOLDER = Path(__file__).with_name("trained")

_loading = threading.Lock()


def expert_path(game: str, limit: str, heads_up: bool) -> Path:
    # Pot limit is no limit without the largest bets, so one training serves both.
    limit = "no" if limit == "pot" else limit
    return FOLDER / f"{game}-{limit}-{'heads-up' if heads_up else 'multiway'}{SUFFIX}"


@cache
def _loaded(path: Path) -> StrategyTable:
    return read_learned(path).table


def expert_table(game: str, limit: str, heads_up: bool) -> StrategyTable:
    """Loaded on first use."""
    with _loading:
        return _loaded(expert_path(game, limit, heads_up))
