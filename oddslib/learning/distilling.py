"""From the learner's counts to the small table that plays.

Coarser summaries of a situation pool the counts of all that they cover. Each row is drawn towards
the row of the next coarser summary, the more so the fewer its counts. Rare actions are dropped as
noise, and the probabilities are rounded to a few levels.
"""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.strategies.buckets import bucket_counts
from oddslib._ext.strategies.situations import FIELD_SHIFTS, LEVEL_MASKS, OPTION_COUNT
from oddslib._version import VERSION
from oddslib.learning.denoising import Denoising, denoising_for
from oddslib.learning.learner import Counts, Training
from oddslib.strategies.strategy_files import Learned, Rows

Situations: TypeAlias = NDArray[np.uint64]
Singles: TypeAlias = NDArray[np.float32]

# A size of bet is noise below this share of the bets, once the commoner sizes have been favoured.
_LEAST_SIZE_SHARE = 0.2
# The options are fold, call and then the sizes of bet.
_FIRST_BET = 2
# A row with fewer visits than this is too noisy to deserve fine rounding.
_WELL_VISITED = 150


class _Level(NamedTuple):
    situations: Situations
    # By situation and bucket: the rounded row, packed.
    packed: NDArray[np.uint64]


def _field(situations: Situations, name: str, bits: int) -> NDArray[np.int64]:
    values: NDArray[np.int64] = (situations.astype(np.int64) >> FIELD_SHIFTS[name]) & (2**bits - 1)
    return values


def _streets(learned: Counts, buckets: list[int]) -> Iterator[tuple[int, Situations, Singles]]:
    """For each street, its situations and their counts by bucket and option."""
    situations, plays, unit = learned
    streets, menus = _field(situations, "street", 2), _field(situations, "menu", OPTION_COUNT)
    offered = (menus[:, None] >> np.arange(OPTION_COUNT) & 1).astype(bool)
    actions = offered.sum(axis=1)
    ends = np.cumsum(np.array(buckets)[streets] * np.where(actions < 4, 4, 8))
    for street, size in enumerate(buckets):
        chosen = np.flatnonzero(streets == street)
        counts = np.zeros((len(chosen), size, OPTION_COUNT), np.float32)
        for place, number in enumerate(chosen):
            cells = plays[ends[number - 1] if number else 0 : ends[number]] / unit
            counts[place][:, offered[number]] = cells.reshape(size, -1)[:, : actions[number]]
        if len(chosen):
            yield street, situations[chosen], counts


def _total(rows: NDArray[Any]) -> NDArray[Any]:
    """Sums over the options, in an order that no vector instructions change."""
    total: NDArray[Any] = reduce(np.add, np.moveaxis(rows, -1, 0))
    return total


def _shares(weights: Singles) -> Singles:
    shares: Singles = weights / np.maximum(_total(weights), np.float32(1e-30))[..., None]
    return shares


def _without_rare(chances: Singles, least: float | Singles) -> Singles:
    """The commonest stays, however rare it is."""
    kept: Singles = chances * (chances >= np.minimum(chances.max(axis=-1, keepdims=True), least))
    return kept


def _denoised(chances: Singles, denoising: Denoising) -> Singles:
    """The bets count as one action, or a bet that is spread over sizes would look rare."""
    bets = chances[..., _FIRST_BET:]
    kinds = np.concatenate([chances[..., :_FIRST_BET], _total(bets)[..., None]], axis=-1)
    least = [denoising.least_fold_or_call] * _FIRST_BET + [denoising.least_bet]
    kinds = _without_rare(kinds, np.array(least, np.float32))
    if denoising.all_sizes:
        sizes = _shares(bets)
    else:
        sizes = _shares(_without_rare(_shares(bets * bets * bets), _LEAST_SIZE_SHARE))
    return np.concatenate([kinds[..., :_FIRST_BET], kinds[..., _FIRST_BET:] * sizes], axis=-1)


def _rounded(chances: Singles, visits: Singles, how: Training) -> NDArray[np.uint64]:
    """Each row's weights, eight bits to an option. A row with no visits is 0."""
    packed: NDArray[np.uint64] = np.zeros(visits.shape, np.uint64)
    if how.frozen is not None:
        # A response to frozen players gains nothing by mixing.
        packed = np.uint64(1) << (8 * chances.argmax(axis=-1)).astype(np.uint64)
        return np.where(visits > 0, packed, np.uint64(0))
    # Probabilities are multiples of one over this. Every such row must have a 16-bit code.
    steps = 24 if how.limit == "fixed" else 12
    unit = np.where(visits < _WELL_VISITED, np.float32(steps / 4), np.float32(1))
    scale = steps / unit / np.maximum(_total(chances), np.float32(1e-9))
    running = before = np.zeros(visits.shape, np.float32)
    for option in range(OPTION_COUNT):
        running = running + chances[..., option]
        reached = np.rint(running * scale) * unit
        packed |= (reached - before).astype(np.uint64) << np.uint64(8 * option)
        before = reached
    return np.where(visits > 0, packed, np.uint64(0))


def _pooled(
    street: int, situations: Situations, counts: Singles
) -> Iterator[tuple[Situations, Singles, NDArray[np.intp]]]:
    """From the finest level up: its summaries, their counts, and where each finer one went."""
    own_levels = _field(situations, "level", 3)
    summaries, sums = situations[:0], counts[:0]
    for level, mask in enumerate(LEVEL_MASKS[street > 0]):
        # The learner's own rows for this level join those that are pooled from the finer one.
        own, finer = own_levels == level, len(summaries)
        joined, parts = np.concatenate([summaries, situations[own]]), [*sums, *counts[own]]
        marked = joined & np.uint64(mask) | np.uint64(level << FIELD_SHIFTS["level"])
        summaries, places = np.unique(marked, return_inverse=True)
        sums = np.zeros((len(summaries), *counts.shape[1:]), np.float32)
        for place, part in zip(places, parts, strict=True):
            sums[place] += part
        yield summaries, sums, places[:finer]


def _levels(
    street: int, situations: Situations, counts: Singles, how: Training, denoising: Denoising
) -> list[_Level]:
    levels, prior, weight = [], None, denoising.prior_visits
    for summaries, sums, parents in reversed(list(_pooled(street, situations, counts))):
        visits = _total(sums)
        if prior is None:
            chances = sums / np.maximum(visits, np.float32(1e-9))[..., None]
        else:
            chances = (sums + weight * prior) / (visits + weight)[..., None]
        levels.append(_Level(summaries, _rounded(_denoised(chances, denoising), visits, how)))
        prior = chances[parents]
    return levels


def distilled(
    learned: Counts, how: Training, record: Mapping[str, Any], denoising: Denoising | None = None
) -> Learned:
    """`record` says how it was trained."""
    denoising = denoising or denoising_for(how)
    streets = _streets(learned, bucket_counts(how.game, how.detail))
    levels = [level for street in streets for level in _levels(*street, how, denoising)]
    kept, rows = [np.zeros(0, np.uint64)], [np.zeros(1, np.uint64)]
    for summaries, packed in levels:
        needed = packed.any(axis=1)
        kept.append(summaries[needed])
        rows.append(packed[needed].ravel())
    every_row = np.concatenate(rows)
    distinct, places, uses = np.unique(every_row, return_inverse=True, return_counts=True)
    # The commonest rows get the smallest codes, after the empty row's 0.
    order = np.argsort(np.where(distinct == 0, -np.inf, -uses), kind="stable")
    palette = distinct[order, None] >> (8 * np.arange(OPTION_COUNT, dtype=np.uint64))
    codes = np.argsort(order).astype(np.uint16)[places[1:]]
    table = Rows(np.concatenate(kept), codes, palette.astype(np.uint8))
    return Learned(how.game, how.limit, how.detail, table, {**record, "version": VERSION})
