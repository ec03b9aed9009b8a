"""A best response before the flop, from the values of a sample of flops, and its error.

Arrays are by the strategy's seat, then by the line that reaches the flop or by node, and last by
the responder's class of starting hand. A class's value is per combo, summed over the strategy's
reach. Its mass is that reach alone: the value if every hand were to win one chip.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from oddslib._ext.solving.tree import DEAL, FOLDED, Tree
from oddslib.cards.combos import CLASS_OF_COMBO, COMBOS, avoiding
from oddslib.cards.notation import Cards
from oddslib.montecarlo.intervals import Estimate, Floats, t_quantile
from oddslib.solving.flop_luck import CLASS_SIZES, explained_by_luck
from oddslib.solving.ranges import unblocked_reach
from oddslib.solving.suits import DISTINCT_FLOPS, distinct_flops
from oddslib.solving.trees import Node

_BY_CLASS = np.argsort(CLASS_OF_COMBO, kind="stable")
_DEALS = len(COMBOS) * comb(50, 2)
# The chance that a flop holds no card of two hands.
_FLOP_FITS = comb(48, 3) / comb(52, 3)


def class_means(by_combo: Floats) -> Floats:
    starts = np.cumsum(CLASS_SIZES) - CLASS_SIZES
    sums: Floats = np.add.reduceat(by_combo[..., _BY_CLASS].astype(np.float64), starts, axis=-1)
    return sums / CLASS_SIZES


@dataclass(frozen=True)
class Bound:
    """In chips for each hand."""

    chosen: Estimate
    held_out: Estimate
    by_seat: list[float]


class Preflop:
    """`reach` is the strategy's, by seat, preflop node and combo."""

    def __init__(self, tree: Tree, reach: Floats) -> None:
        self._root = Node(tree)
        nodes = [Node(tree, index) for index in range(reach.shape[1])]
        lines = {node.below[0].line: node.index for node in nodes if node.kind == DEAL}
        deals = [lines[line] for line in sorted(lines)]
        self._flop_reach = reach[:, deals]
        self._mass = class_means(unblocked_reach(reach))
        self._flop_mass = self._mass[:, deals]

    def mass_on(self, flop: Cards) -> Floats:
        clear = avoiding(flop)
        return class_means(unblocked_reach(self._flop_reach * clear) * clear)

    def bound(self, values: Floats, masses: Floats, flops: Sequence[int]) -> Bound:
        """From distinct flops drawn without replacement, which are the first axis."""
        count, weights = len(flops), np.array([distinct_flops()[flop][1] for flop in flops])
        values, masses = (part * weights[:, None, None, None] for part in (values, masses))
        surprises = values - _ratio(values.sum(axis=0), masses.sum(axis=0)) * masses
        values -= explained_by_luck(_ratio(surprises, self._flop_mass), flops) * self._flop_mass
        value, mass = values.sum(axis=0), masses.sum(axis=0)
        # A line's mass is known exactly, so a ratio removes the noise of which hands were blocked.
        whole = _ratio(value, mass)[None] * self._flop_mass
        by_seat = self._play(whole, whole)
        others = _ratio(value - values, mass - masses)
        without = others * self._flop_mass
        # Each flop corrects what the other flops expect, which is unbiased whatever they expect.
        surprise = (values - others * masses) * DISTINCT_FLOPS / (comb(52, 3) * _FLOP_FITS)
        unsampled = 1 - count / DISTINCT_FLOPS
        jackknife = self._play(without, without).mean(axis=0)
        held_out = self._play(without, without + surprise).mean(axis=0)
        chosen = _estimate(by_seat.mean(), jackknife.var() * (count - 1) * unsampled, count)
        return Bound(
            chosen,
            _estimate(held_out.mean(), held_out.var() / (count - 1), count)
            if unsampled
            else chosen,
            by_seat[::-1, 0].tolist(),
        )

    def _play(self, choosing: Floats, scoring: Floats) -> Floats:
        """By the strategy's seat and by sample: choices made on some values, scored on others."""
        both = np.stack([choosing, scoring])
        scores = np.array([self._value(both[:, :, seat], seat, self._root)[1] for seat in range(2)])
        return np.asarray((scores * CLASS_SIZES).sum(axis=-1) / _DEALS)

    def _value(self, flop_values: Floats, seat: int, node: Node) -> Floats:
        if node.kind == DEAL:
            return flop_values[:, :, node.below[0].line]
        if node.kind == FOLDED:
            won = node.matched / 2 * (1 if node.player == seat else -1)
            return np.broadcast_to(won * self._mass[seat, node.index], flop_values[:, :, 0].shape)
        # Of equal choices the last is taken, so that nothing is folded for free.
        after = np.array([self._value(flop_values, seat, each) for each in node.below[::-1]])
        if node.player == seat:
            return np.asarray(after.sum(axis=0))
        return np.asarray(np.take_along_axis(after, after[:, :1].argmax(axis=0)[None], axis=0)[0])


def _ratio(value: Floats, mass: Floats) -> Floats:
    return np.asarray(np.divide(value, mass, out=np.zeros_like(value), where=mass > 1e-9))


def _estimate(value: float, variance: float, count: int) -> Estimate:
    mean, stderr = np.array([value]), np.sqrt([variance])
    reach = t_quantile(0.975, count - 1) * stderr
    return Estimate(mean, stderr, mean - reach, mean + reach)
