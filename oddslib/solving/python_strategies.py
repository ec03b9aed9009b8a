"""What asking a strategy written in Python about every hand on every board will take.

A flop has about 2.5 million hands and boards, and a call into Python takes microseconds. But
where a strategy decides without reading its cards or the board, one answer serves for them all.
"""

import random
from collections.abc import Callable, Container, Iterator
from typing import Any

from oddslib._ext.engine.games import STREETS
from oddslib._ext.solving.tree import DECISION, Tree
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.notation import BOARD_SIZES
from oddslib.engine.actions import Mix, mix_codes
from oddslib.errors import InputError, counted
from oddslib.solving.trees import Node
from oddslib.strategies.custom import Strategy, gives_probabilities
from oddslib.strategies.registry import label
from oddslib.strategies.seating import guarded, twin_of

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


def _streets_met(
    play: Callable[[SeatView], Mix], root: Node, seed: int, unsure: Container[str], last: int = 3
) -> Iterator[int]:
    """The street of each decision that one deal brings a strategy to, in either seat.

    On an `unsure` street another hand may play otherwise, so every action is followed.
    """
    deal = random.Random(seed).sample(range(52), 7)
    waiting = [(root, seat) for seat in range(2)]
    while waiting:
        node, seat = waiting.pop()
        below = node.below
        if node.kind == DECISION and node.player == seat:
            mix = play(root.tree.view(node.index, deal[2:][: BOARD_SIZES[node.street]], deal[:2]))
            yield node.street
            if STREETS[node.street] not in unsure:
                taken = [action for action, *_ in mix]
                below = [child for child in below if child.action in taken]
        waiting += [(child, seat) for child in below if child.children and child.street <= last]


def streets_ignoring_cards(strategy: Strategy, tree: Tree, flops: int) -> tuple[bool, ...]:
    """Whether it ignores the cards on each street. Refuses work that would take days."""
    if not gives_probabilities(strategy):
        raise InputError(
            "The upper bound needs the chance of each action, but the strategy "
            f"{label(strategy)!r} only acts. Give it a method probabilities(self, view), or use "
            "bound='lower'.",
            argument="strategy",
        )
    twin: Any = twin_of(strategy)
    name, root, read = label(strategy), Node(tree), set[str]()
    watched = guarded(name, lambda view: twin.probabilities(_WatchedView(view, read)), mix_codes)
    try:
        list(_streets_met(watched, root, 0, read))
    except InputError:
        # It may need a real view, or never play that line. A true fault will come up again.
        read.update(STREETS)
    if read and not callable(getattr(strategy, "cards_key", None)):
        play, last = guarded(name, twin.probabilities, mix_codes), max(map(STREETS.index, read))
        each_flop = sum(
            _HANDS_AND_BOARDS[street] / _TRIAL_DEALS
            for seed in range(_TRIAL_DEALS)
            for street in _streets_met(play, root, seed, (), last)
            if STREETS[street] in read
        )
        if each_flop * flops > MOST_CALLS:
            raise InputError(
                f"The strategy {name!r} would be asked for its probabilities about "
                f"{each_flop * flops / 1e9:,.0f} billion times on {counted(flops, 'flop')}, which "
                "would take days. Give it a method cards_key(self, view), which returns the same "
                "for hands that it plays alike, or ask for fewer flops.",
                argument="flops",
            )
    return tuple(street not in read for street in STREETS)
