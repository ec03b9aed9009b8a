"""Control variates for how well a sample of flops happens to hit each starting hand.

Choices before the flop chase that luck, which is why they score too well on their own flops. How
hard a flop hits is quick to measure on all flops, so its mean is known and it can be taken out.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from oddslib.cards.combos import CLASS_OF_COMBO, COMBOS, avoiding
from oddslib.cards.hand_values import evaluate_many
from oddslib.cards.holdings import DRAWS, classify_combos
from oddslib.cards.notation import Cards
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.suits import distinct_flops

CLASS_SIZES = np.bincount(CLASS_OF_COMBO)
_DRAW_BITS = [
    sum(1 << DRAWS.index(draw) for draw in alike)
    for alike in (["flush draw"], ["open-ender", "double gutshot"], ["gutshot"], ["two overcards"])
]


def _hits(flop: Cards) -> Floats:
    """By class: how many combos are left, and then the sums of several measures over them."""
    clear = avoiding(flop)
    boards = np.full((int(clear.sum()), len(flop)), flop, np.uint8)
    hands = np.hstack([COMBOS[clear], boards])
    strengths, draws = evaluate_many(hands), classify_combos(flop)[1][clear]
    beaten = np.bincount(strengths).cumsum()[strengths] / len(strengths)
    powers = [beaten]
    for _ in range(5):
        powers.append(powers[-1] * powers[-1])
    measures = [None, *powers[1::2], powers[0], *(draws & bits != 0 for bits in _DRAW_BITS)]
    return np.array(
        [np.bincount(CLASS_OF_COMBO[clear], each, len(CLASS_SIZES)) for each in measures]
    )


@cache
def _luck() -> Floats:
    """By distinct flop, measure and class, times the flop's weight. It sums to 0 over the flops."""
    hits = np.array([_hits(flop) * weight for flop, weight in distinct_flops()])
    left, sums = hits[:, :1], hits[:, 1:]
    luck = sums - left * sums.sum(axis=0) / left.sum(axis=0)
    # A flop that hits all hands alike hits the opponent too, and is lucky for nobody.
    return np.asarray(luck / CLASS_SIZES - luck.sum(axis=-1, keepdims=True) / len(COMBOS))


def explained_by_luck(surprises: Floats, flops: Sequence[int]) -> Floats:
    """The least-squares fit to surprises by flop, seat, line and class, for each seat and line.

    It orthogonalises by hand, as a linear algebra library rounds differently on each processor.
    """
    fitted = np.zeros_like(surprises)
    earlier: list[Floats] = []
    for measure in _luck()[list(flops)].transpose(1, 0, 2):
        own = measure[:, None, None]
        for other in earlier:
            own = own - _projection(own, other)
        earlier.append(own)
        fitted += _projection(surprises, own)
    return fitted


def _projection(values: Floats, onto: Floats) -> Floats:
    along = (values * onto * CLASS_SIZES).sum(axis=(0, 3), keepdims=True)
    return np.asarray(onto * along / max((onto * onto * CLASS_SIZES).sum(), 1e-9))
