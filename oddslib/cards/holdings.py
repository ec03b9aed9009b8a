"""What two cards hold on a board, in players' terms."""

from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.cards.hand_classes import classify
from oddslib.cards.combos import COMBOS
from oddslib.cards.hand_values import CATEGORIES, evaluate_many
from oddslib.cards.notation import RANKS, Cards

# Best first. A hand has exactly one.
MADE_HANDS = (
    *CATEGORIES[:3:-1],
    "set",
    "trips",
    "two pair",
    "overpair",
    "top pair",
    "pocket pair below top",
    "second pair",
    "weak pair",
    "underpair",
    "ace high",
    "no pair",
    "playing the board",
)
BLOCKED = len(MADE_HANDS)
# A hand may have several.
DRAWS = (
    "combo draw",
    "nut flush draw",
    "flush draw",
    "open-ender",
    "double gutshot",
    "gutshot",
    "backdoor flush draw",
    "two overcards",
)
_LESSER_DRAWS = {
    "nut flush draw": ["flush draw"],
    "flush draw": ["backdoor flush draw"],
    "open-ender": ["double gutshot", "gutshot"],
    "double gutshot": ["gutshot"],
}


def classify_combos(board: Cards) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """For each of COMBOS on a board of 3 to 5 cards: its made hand, and its draws.

    A made hand is an index into MADE_HANDS, or BLOCKED if the combo holds a board card. Bit n of
    the draws stands for DRAWS[n].
    """
    return classify(COMBOS, board)


@cache
def draws_in(bits: int) -> tuple[str, ...]:
    return tuple(draw for place, draw in enumerate(DRAWS) if bits >> place & 1)


def draw_names(bits: int) -> str:
    """The draws that these bits stand for, without those that a better one implies."""
    found = draws_in(bits)
    implied = {lesser for draw in found for lesser in _LESSER_DRAWS.get(draw, ())}
    return ", ".join(draw for draw in found if draw not in implied)


def describe_kept(kept: Cards, board: Cards) -> tuple[str, str]:
    """What the best two of some Shrinkage cards hold now, and the draws that any two have."""
    pairs: list[Cards] = list(combinations(sorted(kept, reverse=True), 2))
    if not board:
        return _describe_before_flop(pairs)
    hands = np.array(pairs, np.uint8)
    best = int(classify(hands, board)[0][evaluate_many([pair + board for pair in pairs]).argmax()])
    bits = int(np.bitwise_or.reduce(classify(hands, board, best)[1]))
    hidden = sum(1 << DRAWS.index(draw) for draw in ("combo draw", "two overcards"))
    return MADE_HANDS[best], draw_names(bits & ~hidden)


def _describe_before_flop(pairs: list[Cards]) -> tuple[str, str]:
    def named(pair: Cards) -> str:
        return "".join(RANKS[card // 4] for card in pair)

    pocket = dict.fromkeys(named(pair) for pair in pairs if pair[0] // 4 == pair[1] // 4)
    suited = dict.fromkeys(f"{named(pair)}s" for pair in pairs if pair[0] % 4 == pair[1] % 4)
    linked = dict.fromkeys(named(pair) for pair in pairs if pair[0] // 4 - pair[1] // 4 == 1)
    hopes = [*suited, *(name for name in linked if f"{name}s" not in suited)]
    return " and ".join(pocket) or f"{named(pairs[0])} high", ", ".join(hopes)
