"""From a learner's counts to the small table that plays.

Coarser summaries of a situation pool the counts of all that they cover, and stand in where a finer
one has no row. Probabilities are rounded to a few levels.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.strategies.situations import LEVEL_SHIFT, OPTION_COUNT
from oddslib.strategies.strategy_files import Rows

Situations: TypeAlias = NDArray[np.uint64]
Singles: TypeAlias = NDArray[np.float32]
# From counts by option, and the chances at the next coarser level, to whole weights by option.
Rounding: TypeAlias = Callable[[Singles, Singles], NDArray[np.uint8]]

# Probabilities are multiples of one over this. Every such row must have a 16-bit code.
_STEPS = 20
# A rarer action, or a rarer size among a hand's bets, is mostly what is left of early mistakes.
_LEAST_SHARE = 0.2
# How many late visits a coarser row counts as, in a response.
_PRIOR_VISITS = 20


class Street(NamedTuple):
    situations: Situations
    # By situation, bucket and option.
    counts: Singles
    # What each level keeps of a situation.
    masks: Sequence[int]


def _total(rows: NDArray[Any]) -> NDArray[Any]:
    """Sums over the options, in an order that no vector instructions change."""
    total: NDArray[Any] = reduce(np.add, np.moveaxis(rows, -1, 0))
    return total[..., None]


def _shares(weights: Singles) -> Singles:
    shares: Singles = weights / np.maximum(_total(weights), np.float32(1e-35))
    return shares


def _common(counts: Singles) -> Singles:
    """The shares that are not rare, which divide the rest among them."""
    chances = _shares(counts)
    least = np.minimum(_LEAST_SHARE, chances.max(axis=-1, keepdims=True))
    return _shares(chances * (chances >= least))


def mixed_rows(counts: Singles, coarser: Singles) -> NDArray[np.uint8]:
    """The average strategy, without what a hand does only now and then. The bets count as one."""
    bets = counts[..., 2:]
    kinds = _common(np.concatenate([counts[..., :2], _total(bets)], axis=-1))
    sizes = kinds[..., 2:] * _common(bets)
    running = np.rint(np.cumsum(np.concatenate([kinds[..., :2], sizes], axis=-1), axis=-1) * _STEPS)
    return np.asarray(np.diff(running, prepend=0), np.uint8)


def pure_rows(counts: Singles, coarser: Singles) -> NDArray[np.uint8]:
    """A response to frozen players gains nothing by mixing. It picks a kind, and then a size."""
    chances = counts + _PRIOR_VISITS * coarser
    passive, bets = chances[..., :2], chances[..., 2:]
    sizes = _shares(bets)
    kinds = np.concatenate([passive, _total(bets) * _shares(sizes * sizes * sizes)], axis=-1)
    return np.asarray(np.arange(OPTION_COUNT) == kinds.argmax(axis=-1)[..., None], np.uint8)


def _pooled(street: Street) -> Iterator[tuple[Situations, Singles, NDArray[np.intp]]]:
    """From the finest level up: its summaries, their counts, and where each finer one went."""
    situations, counts, masks = street
    own_levels = situations >> np.uint64(LEVEL_SHIFT)
    summaries, sums = situations[:0], counts[:0]
    for level, mask in enumerate(masks):
        # The learner's own rows for this level join those that are pooled from the finer one.
        own, finer = own_levels == level, len(summaries)
        joined, parts = np.concatenate([summaries, situations[own]]), [*sums, *counts[own]]
        marked = joined & np.uint64(mask) | np.uint64(level << LEVEL_SHIFT)
        summaries, places = np.unique(marked, return_inverse=True)
        sums = np.zeros((len(summaries), *counts.shape[1:]), np.float32)
        for place, part in zip(places, parts, strict=True):
            sums[place] += part
        yield summaries, sums, places[:finer]


def _levels(street: Street, rounding: Rounding) -> Iterator[tuple[Situations, NDArray[np.uint64]]]:
    """Each level's rows, eight bits to an option. A row that the next level repeats is 0."""
    coarser, standing = np.zeros(OPTION_COUNT, np.float32), np.zeros((), np.uint64)
    for summaries, sums, parents in reversed(list(_pooled(street))):
        weights = np.zeros((*sums.shape[:-1], 8), np.uint8)
        weights[..., :OPTION_COUNT] = rounding(sums, coarser)
        packed = np.where(sums.any(axis=-1), weights.view("<u8")[..., 0], standing)
        yield summaries, np.where(packed == standing, np.uint64(0), packed)
        coarser, standing = _shares(sums + _PRIOR_VISITS * coarser)[parents], packed[parents]


def packed_table(streets: Iterable[Street], rounding: Rounding) -> Rows:
    kept, rows = [np.zeros(0, np.uint64)], [np.zeros(1, np.uint64)]
    for summaries, packed in (level for each in streets for level in _levels(each, rounding)):
        needed = packed.any(axis=1)
        kept.append(summaries[needed])
        rows.append(packed[needed].ravel())
    distinct, places, uses = np.unique(
        np.concatenate(rows), return_inverse=True, return_counts=True
    )
    # The commonest rows get the smallest codes, after the empty row's 0.
    order = np.argsort(np.where(distinct == 0, -np.inf, -uses), kind="stable")
    palette = distinct[order, None] >> (8 * np.arange(OPTION_COUNT, dtype=np.uint64))
    codes = np.argsort(order).astype(np.uint16)[places[1:]]
    return Rows(np.concatenate(kept), codes, palette.astype(np.uint8))
