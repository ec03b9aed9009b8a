"""The value of each discard in a spot, exactly or from sampled deals."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from math import comb
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.cards.subsets import card_sets
from oddslib._ext.shrinkage import exact_flop, versus_range
from oddslib._ext.shrinkage.dealer import Dealer
from oddslib._ext.shrinkage.discards import Holding, Plan
from oddslib._ext.shrinkage.exact_turn import TurnScorer
from oddslib._ext.shrinkage.sampled_discards import sample_discards, sample_scores
from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, Floats, mean_estimate
from oddslib.montecarlo.options import Stop
from oddslib.shrinkage.batch_means import Means, tally_of
from oddslib.shrinkage.opponents import dealer_for
from oddslib.shrinkage.policies import policy_for
from oddslib.shrinkage.quantities import FINAL_HANDS
from oddslib.shrinkage.spots import MOST_OPPONENTS, DiscardSpot

DEFAULT_TRIALS = 100_000
# The deals that choose the last discard on each turn card, where no exact scores can.
# Fewer serve for other table sizes, where only the order of the discards is wanted.
_PLANNING_DEALS, _QUICK_PLANNING_DEALS = 20_000, 4000
# Other table sizes are sampled until each discard trails the best by this many standard errors,
# which allows for looking many times, or has its loss to this precision, or this many deals.
_CLEAR_LEAD, _FINE_ENOUGH, _SURVEY_DEALS = 3.5, 0.0008, 64_000


class Values(NamedTuple):
    """Each part has an entry for each card of the hand, in ascending order."""

    value: Estimate
    loss: Estimate
    endings: list[Estimate]
    trials: int
    method: str

    @classmethod
    def exact(cls, spot: DiscardSpot, values: Floats, endings: Any = ()) -> Self:
        deck = 52 - len(spot.hand + spot.board + spot.dead)
        value, loss, *ends = map(Estimate.exact, (values, values.max() - values, *endings))
        return cls(value, loss, ends, comb(deck, 5 - len(spot.board)), "exact")

    @property
    def could_be_best(self) -> NDArray[np.bool_]:
        return ~(self.loss.low > 0)


def is_exact(spot: DiscardSpot, method: str) -> bool:
    enumerable = ("random", "range", "skilled") if spot.board else ("random", "range")
    possible = len(spot.opponents) == 1 and spot.way in enumerable
    if method == "exact" and not possible:
        raise InputError(
            "There is no exact answer against several opponents, a greedy one or one with only the "
            "better hands, or at the deal against a skilled one. Leave out the method to sample.",
            argument="method",
        )
    return possible and method != "sample"


def values_of(
    spot: DiscardSpot, exact: bool, stop: Stop, executor: Executor, seed: int | None = None
) -> Values:
    if exact:
        parts = 4 if spot.way == "range" and not spot.board else 1
        scores = executor.total_of_parts("boards", partial(_exact_scores, spot, parts), parts)
        return exact_values(spot, scores)
    return _Dealing(spot).values(*executor.sample("deals", _Dealing(spot), stop, seed))


def _exact_scores(spot: DiscardSpot, parts: int, chunk: Chunk) -> Tally:
    holding = spot.holding()
    if spot.way == "random":
        return versus_range.against_random(holding, 1)
    if spot.way == "range":
        return versus_range.against_range(holding, spot.opponents[0].combos(), chunk.index, parts)
    if len(spot.board) == 3:
        return exact_flop.against_policy(holding, policy_for(2))
    return turn_scores([spot])


_turn_scorer = lru_cache(maxsize=1)(TurnScorer)


def turn_scores(spots: Iterable[DiscardSpot]) -> Floats:
    """A row of scores for each spot on the turn against one skilled opponent."""
    return _turn_scorer(policy_for(2)).scores([spot.holding() for spot in spots])


def exact_values(spot: DiscardSpot, scores: Floats) -> Values:
    combos = spot.opponents[0].combos(spot.hand + spot.board + spot.dead)
    # Discards that differ only by suits are summed in different orders.
    values, *endings = Plan(spot.holding(), scores).outcomes(scores, combos).T.round(13)
    return Values.exact(spot, values, endings)


class _Prepared(NamedTuple):
    holding: Holding
    # None where the later discards follow the policy.
    plan: Plan | None
    dealer: Dealer
    # The exact mean of what the kernel takes off each value, to make it vary less.
    taken_off: Floats
    twins: NDArray[np.intp]


@lru_cache(maxsize=32)
def _prepared(spot: DiscardSpot, thorough: bool) -> _Prepared:
    # The policy knows only skilled opponents, and nothing of the cards that others have shown.
    policy_is_close = not spot.board or (spot.way == "skilled" and len(spot.dead) <= 1)
    planned = thorough or not policy_is_close
    holding, seats, count = spot.holding(), spot.opponents, len(spot.opponents)
    choosy = any(seat.is_choosy for seat in seats)
    if spot.way and not choosy:
        # Scoring against every choice from more hands saves more deals than the hands cost.
        # Eight cards are left over, as so many turns and rivers are played.
        room = (52 - len(spot.hand + spot.dead) - max(len(spot.board), 3) - 8) // seats[0].dealt
        seats = seats[:1] * max(count, min(count + 4, room, 8))
    # Against random hands no discard follows the policy, so any will do, and loading takes time.
    players = 2 if planned and spot.way == "random" else count + 1
    dealer, scores = dealer_for(seats, players), None
    if planned and spot.way == "random":
        scores = versus_range.against_random(holding, count)
    elif planned and spot.way == "range" and count == 1:
        scores = versus_range.against_range(holding, seats[0].combos(), 0, 1)
    elif planned and len(spot.board) == 3:
        deals = _PLANNING_DEALS if thorough else _QUICK_PLANNING_DEALS
        scores = sample_scores(holding, dealer, count, 0, deals)
    taken_off = np.zeros(len(spot.hand))
    if not spot.board and not choosy:
        flops = card_sets(3)[0]
        flops = flops[~np.isin(flops, spot.hand + spot.dead).any(axis=1)]
        taken_off = policy_for(players).flop_scores(sorted(spot.hand), flops).mean(axis=0)
    plan, twins = None if scores is None else Plan(holding, scores), np.array(spot.twins())
    return _Prepared(holding, plan, dealer, taken_off[twins], twins)


@dataclass(frozen=True)
class _Dealing:
    spot: DiscardSpot
    # Whether a plan for the later discards is worth its time even where the policy comes close.
    thorough: bool = True
    chunk_range = (5000, 20_000)

    @property
    def prepared(self) -> _Prepared:
        return _prepared(self.spot, self.thorough)

    def __call__(self, chunk: Chunk) -> Tally:
        holding, plan, dealer, _, twins = self.prepared
        opponents, size = len(self.spot.opponents), len(self.spot.hand)
        batches = sample_discards(holding, plan, dealer, opponents, chunk.seed, chunk.size)
        for first in np.flatnonzero(np.bincount(twins) > 1):
            # These have one value, so none may lead another by chance.
            alike = np.flatnonzero(twins == first)
            batches[:, alike] = batches[:, alike].mean(axis=1, keepdims=True)
        # Each card's lead over each other comes first, for the errors of the losses.
        leads = batches[:, :size, None] - batches[:, None, :size]
        return tally_of(np.column_stack([leads.reshape(-1, size * size), batches]))

    def value(self, means: Means) -> Estimate:
        size = len(self.spot.hand)
        return means.shares(slice(size * size, size * size + size), self.prepared.taken_off)

    def loss(self, means: Means) -> Estimate:
        size, deals = len(self.spot.hand), round(means.deals)
        values = (means.value[size * size :][:size] + self.prepared.taken_off).clip(0, 1)
        best, loss = values.argmax(), values.max() - values
        squares = means.variance[size * best :][:size] + loss**2
        differs = self.prepared.twins != self.prepared.twins[best]
        # The best is chosen after the fact, so the intervals allow for every pair.
        return mean_estimate(loss * deals, squares * deals, deals, comb(size, 2), step=differs)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(self.value(Means.of(tally)).stderr.max())

    def values(self, tally: Tally, trials: int) -> Values:
        means, size, kinds = Means.of(tally), len(self.spot.hand), len(FINAL_HANDS)
        ends = means.shares(slice(size * size + size, None))
        endings = [ends.taken(slice(kind, None, kinds)) for kind in range(kinds)]
        return Values(self.value(means), self.loss(means), endings, trials, "sample")


def _survey(heads_up: DiscardSpot, chunk: Chunk) -> Tally:
    spot = heads_up.against(chunk.index + 2)
    if spot.problem():
        return np.zeros((1, len(spot.hand)), bool)
    dealing, tally, done = _Dealing(spot, thorough=False), np.zeros(()), 0
    # A deal takes longer as the opponents' hands are rarer.
    while not done or done < _SURVEY_DEALS * spot.opponents[0].share:
        # The seed is fixed, so that an exact answer is the same every time.
        more = Chunk(dealing, done, max(done // 2, 1000), job_seed=0)
        tally, done = tally + more.run(), done + more.size
        loss = dealing.loss(Means.of(tally))
        behind = loss.value > _CLEAR_LEAD * loss.stderr
        if (behind | (loss.stderr <= _FINE_ENOUGH)).all():
            break
    return ~behind[None]


def other_tables(spot: DiscardSpot, executor: Executor) -> Tally:
    """For two opponents and up, a row that marks the cards that no other is shown to beat."""
    return executor.rows("table sizes", "sizes", partial(_survey, spot), MOST_OPPONENTS - 1, 1)
