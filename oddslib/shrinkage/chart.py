"""The chart of Shrinkage starting hands."""

from dataclasses import dataclass
from functools import cache, partial
from math import comb
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.chart import RUNOUT_COUNT, pool_size, sample_gaps, sample_rare_gaps
from oddslib._ext.shrinkage.discard_policy import FLOP_SCALE, Policy
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.card_sets import CardRows, suit_classes
from oddslib.cards.notation import CARD_NAMES, card_text
from oddslib.errors import choice
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, Floats, mean_estimate
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option
from oddslib.shrinkage import results
from oddslib.shrinkage.kinds import kinds_of, roles_of
from oddslib.shrinkage.policies import policy_for
from oddslib.shrinkage.solver import flop_means
from oddslib.shrinkage.spots import checked_players

DEFAULT_PRECISION = {"hand": 0.002, "kind": 0.001}
# The rarest hands would keep all the others waiting, so this many are left to be sampled apart.
# At larger tables too few deals miss a hand for that to pay.
_RARE_HANDS = {2: 5000, 3: 5000, 4: 5000, 5: 2500}
# About what one meeting adds to a row's tally. The interval of a row met seldom must allow for it.
_TYPICAL_GAP = 0.1


class _ChartRows(NamedTuple):
    hands: CardRows  # one for each class of hands that differ only by suits
    combos: NDArray[np.intp]  # how many hands each class has
    labels: NDArray[Any]
    of_class: NDArray[np.intp]
    of_deal: NDArray[np.int32]

    def totals(self, by_class: Any = 1) -> Floats:
        return np.bincount(self.of_class, self.combos * by_class).astype(float)


@cache
def _rows(by: str) -> _ChartRows:
    hands, combos, of_deal = suit_classes(5)
    keys = np.arange(len(hands)) if by == "hand" else kinds_of(hands)
    labels, of_class = np.unique(keys, return_inverse=True)
    return _ChartRows(hands, combos, labels, of_class, of_class[of_deal].astype(np.int32))


# These take seconds to find and depend on the policy alone, so later charts reuse them.
_FIRST_DISCARDS: dict[Policy, tuple[NDArray[np.intp], Floats]] = {}


def _first_discards(players: int, executor: Executor) -> tuple[NDArray[np.intp], Floats]:
    """For each class of hands, the place of the card that is thrown, and its mean flop score."""
    policy, hands = policy_for(players), _rows("hand").hands
    if policy not in _FIRST_DISCARDS:
        thrown = np.array([hand.index(policy.discards(hand, [])[0]) for hand in hands.tolist()])
        means = flop_means(partial(policy_for, players), hands, executor)[1] / FLOP_SCALE
        _FIRST_DISCARDS[policy] = thrown, means[np.arange(len(thrown)), thrown]
    return _FIRST_DISCARDS[policy]


@dataclass(frozen=True)
class _Gaps:
    """Samples what each row wins beyond the policy's own flop score."""

    players: int
    by: str

    @property
    def chunk_range(self) -> tuple[int, int]:
        # Before its error can be trusted, the rarest row must have been met in some 40 units.
        hands = comb(pool_size(self.players), 5)
        rarest = max(4, int(_rows(self.by).totals().min()) // 10)
        return max(1000, 40 * comb(52, 5) // (hands * rarest)), 1500

    def __call__(self, chunk: Chunk) -> Tally:
        policy, rows = policy_for(self.players), _rows(self.by).of_deal
        return sample_gaps(policy, self.players, rows, chunk.seed, chunk.size)

    def estimate(self, tally: Tally, units: int) -> Estimate:
        expected = _rows(self.by).totals() * comb(pool_size(self.players), 5) / comb(52, 5)
        gaps = mean_estimate(tally[0], tally[1], units, step=_TYPICAL_GAP).scaled(1 / expected)
        # A row that was never met has no estimate.
        return Estimate(*(np.where(tally[1] > 0, part, np.nan) for part in gaps))

    def worst_stderr(self, tally: Tally, count: int) -> float:
        errors = np.nan_to_num(self.estimate(tally, count).stderr, nan=0.1)
        left = _RARE_HANDS.get(self.players, 0) if self.by == "hand" else 0
        return float(np.partition(errors, -1 - left)[-1 - left])


@dataclass(frozen=True)
class _RareGaps:
    """The same for a few hands, each given with its discard."""

    players: int
    hands: CardRows
    thrown: NDArray[np.intp]
    chunk_range = (200, 200)

    def __call__(self, chunk: Chunk) -> Tally:
        cards = np.uint64(1) << self.hands.astype(np.uint64)
        whole = cards.sum(axis=1)
        pairs = np.column_stack([whole, whole - cards[np.arange(len(cards)), self.thrown]])
        return sample_rare_gaps(
            policy_for(self.players), self.players, pairs, chunk.seed, chunk.size
        )

    def estimate(self, tally: Tally, units: int) -> Estimate:
        expected = RUNOUT_COUNT * comb(47 - 5 * (self.players - 1), 5) / comb(52, 5)
        return mean_estimate(tally[0], tally[1], units).scaled(1 / expected)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(self.estimate(tally, count).stderr.max())


@analysis(
    command="chart",
    subject="Discards",
    games="Shrinkage",
    examples=["--by kind --players 4", "--format csv"],
    results=results.SHRINKAGE_CHART,
)
def shrinkage_chart(
    players: Annotated[int, Option("The table's size, from 2 to 8.")] = 2,
    *,
    by: Annotated[
        str, Option("One row per distinct hand, or per kind of hand.", choices=("hand", "kind"))
    ] = "hand",
    trials: Annotated[
        int | None, Option("How many flops to sample. Each serves many hands.")
    ] = None,
    precision: Annotated[
        float | None,
        Option("The largest standard error. Default: 0.002 by hand and 0.001 by kind."),
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """Every Shrinkage starting hand, with its best discard and its value.

    All the players discard by the solved policy, and all go to showdown.

    Returns
    -------
    DataFrame
        Best first. By hand, there is one row for each of the 134,459 hands that differ by more
        than their suits, with its `discard` and `keep`, its `value` as a pot share, and the number
        of `combos` that it stands for. By kind, each row has a `frequency`, a mean `value`, the
        usual `discard`, and `how_often` that discard is made. The `percentile` is the share of
        dealt hands in rows of lower value, with half of the row's own.

    Examples
    --------
    >>> shrinkage_chart(by="kind", precision=0.005, seed=1).loc[0, ["kind", "discard"]].tolist()
    ['pair of aces', 'the lowest unpaired card']
    """
    players, by = checked_players(players), choice("by", by, DEFAULT_PRECISION)
    if trials is None and precision is None:
        precision = DEFAULT_PRECISION[by]
    stop, run = Stop.checked("trials", trials, precision, 0), Run.checked(seed, threads, progress)

    def answer(executor: Executor) -> Answer:
        rows, sampler = _rows(by), _Gaps(players, by)
        tally, units = executor.sample("flops", sampler, stop)

        thrown, means = _first_discards(players, executor)
        combos = rows.totals()
        scores = rows.totals(means) / combos
        gaps, counts = sampler.estimate(tally, units), np.full(len(combos), units)
        if by == "hand" and stop.precision and (late := ~(gaps.stderr <= stop.precision)).any():
            rare = _RareGaps(players, rows.hands[late], thrown[late])
            # A seed of their own keeps these estimates apart from the ones that chose the hands.
            tally, counts[late] = executor.sample("rare hands", rare, stop, run.seed + 1)
            for part, found in zip(gaps, rare.estimate(tally, int(counts[late][0])), strict=True):
                part[late] = found
        value = gaps.shifted(scores)
        order = np.argsort(-value.value, kind="stable")
        value, combos = value.taken(order), combos[order]
        labels = _hand_columns if by == "hand" else _kind_columns
        return Answer(
            {
                **labels(rows, thrown, order),
                **value.columns("value"),
                "percentile": 1 - (combos.cumsum() - combos / 2) / combos.sum(),
                **({"combos": combos.astype(int)} if by == "hand" else {}),
                "frequency": combos / combos.sum(),
                "opponents": players - 1,
                "trials": counts[order],
                "method": "sample",
            },
            results.SHRINKAGE_CHART[by],
        )

    return Job(answer, run)


def _hand_columns(
    rows: _ChartRows, thrown: NDArray[Any], order: NDArray[np.intp]
) -> dict[str, Any]:
    hands = rows.hands[order, ::-1].tolist()
    cards = rows.hands[order, thrown[order]].tolist()
    texts = list(map(card_text, hands))
    return {
        "hand": texts,
        "discard": [CARD_NAMES[card] for card in cards],
        "keep": [t.replace(CARD_NAMES[card], "") for t, card in zip(texts, cards, strict=True)],
        "kind": kinds_of(rows.hands[order]).tolist(),
    }


def _kind_columns(
    rows: _ChartRows, thrown: NDArray[Any], order: NDArray[np.intp]
) -> dict[str, Any]:
    roles, of_class = np.unique(roles_of(rows.hands, thrown), return_inverse=True)
    counts = np.array([rows.totals(of_class == role) for role in range(len(roles))])[:, order]
    return {
        "kind": rows.labels[order].tolist(),
        "discard": roles[counts.argmax(axis=0)].tolist(),
        "how_often": counts.max(axis=0) / counts.sum(axis=0),
    }
