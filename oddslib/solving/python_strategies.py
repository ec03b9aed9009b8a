"""What asking a strategy written in Python about every hand on every board will take.

A flop has about 2.5 million hands and boards, and a call into Python takes microseconds. But
where a strategy decides without reading its cards or the board, one answer serves for them all.
"""

import random
from collections import Counter
from typing import Any

from oddslib._ext.engine.games import STREETS
from oddslib._ext.solving.strategy_reader import StrategyReader
from oddslib._ext.solving.tree import Tree
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.errors import InputError, counted
from oddslib.strategies.custom import Strategy, gives_probabilities
from oddslib.strategies.registry import label
from oddslib.strategies.seating import seat_players, twin_of

# About a day's work.
MOST_CALLS = 2 * 10**10
# For one flop, by street. Suits that are alike save about two fifths on average.
_HANDS_AND_BOARDS = (1326, 1176, 0.7 * 49 * 1128, 0.6 * 49 * 48 * 1081)
_TRIAL_DEALS = 12
_BETTING = {"seat", "street", "pot", "big_blind", "to_call", "min_raise_to", "max_raise_to"}
_BETTING |= {"stacks", "bets", "folded", "opponents", "actions", "game", "limit", "must_discard"}


class _WatchedView:
    """A view that notes whether anything but the betting is read."""

    def __init__(self, view: SeatView, streets_read: set[str]) -> None:
        self._view, self._streets_read = view, streets_read

    def __getattr__(self, name: str) -> Any:
        if name not in _BETTING:
            self._streets_read.add(self._view.street)
        return getattr(self._view, name)

    def __repr__(self) -> str:
        self._streets_read.add(self._view.street)
        return repr(self._view)


class _Watched(Strategy):
    def __init__(self, strategy: Strategy) -> None:
        self.name, self._strategy = label(strategy), twin_of(strategy)
        self.watching = True
        self.streets_read: set[str] = set()
        self.calls: Counter[str] = Counter()

    def __deepcopy__(self, memo: object) -> "_Watched":
        return self

    def probabilities(self, view: SeatView) -> Any:
        self.calls[view.street] += 1
        strategy: Any = self._strategy
        return strategy.probabilities(
            _WatchedView(view, self.streets_read) if self.watching else view
        )


def streets_ignoring_cards(strategy: Strategy, tree: Tree, flops: int) -> tuple[bool, ...]:
    """Whether it ignores the cards on each street. Refuses work that would take days."""
    if not gives_probabilities(strategy):
        raise InputError(
            "The upper bound needs the chance of each action, but the strategy "
            f"{label(strategy)!r} only acts. Give it a method probabilities(self, view), or use "
            "bound='lower'.",
            argument="strategy",
        )
    watched = _Watched(strategy)
    reader = StrategyReader(tree, seat_players([watched], "holdem")[0][0][0], [False] * 4)
    deals = [random.Random(number).sample(range(52), 7) for number in range(_TRIAL_DEALS)]
    try:
        reader.try_deal(deals[0][:2], deals[0][2:], everywhere=True)
    except InputError:
        # It may need a real view, or never play that line. A true fault will come up again.
        watched.streets_read.update(STREETS)
    if watched.streets_read and not callable(getattr(strategy, "cards_key", None)):
        watched.watching = False
        watched.calls.clear()
        for deal in deals:
            reader.try_deal(deal[:2], deal[2:], everywhere=False)
        each_flop = sum(
            watched.calls[street] / _TRIAL_DEALS * count
            for street, count in zip(STREETS, _HANDS_AND_BOARDS, strict=True)
            if street in watched.streets_read
        )
        if each_flop * flops > MOST_CALLS:
            raise InputError(
                f"The strategy {watched.name!r} would be asked for its probabilities about "
                f"{each_flop * flops / 1e9:,.0f} billion times on {counted(flops, 'flop')}, which "
                "would take days. Give it a method cards_key(self, view), which returns the same "
                "for hands that it plays alike, or ask for fewer flops.",
                argument="flops",
            )
    return tuple(street not in watched.streets_read for street in STREETS)
