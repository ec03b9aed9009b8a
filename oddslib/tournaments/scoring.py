"""What a push-or-fold strategy is worth, measured on deals that had no part in choosing it."""

from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np

from oddslib._ext.tournaments.push_fold_deals import sample_gains, sample_payoffs
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.intervals import Estimate, Floats, mean_estimate, t_quantile
from oddslib.montecarlo.options import Stop
from oddslib.odds.matchups import HANDS
from oddslib.tournaments.equilibrium import share_out
from oddslib.tournaments.spots import HeadsUp, Spot

# One deal scores all 169 hands at once, so errors come from the spread of independent batches.
BATCHES = 32
_MOST_DEALS_PER_CHUNK = 250_000
_FEWEST_DEALS_PER_CHUNK = 32


class Scores(NamedTuple):
    # By decision and hand: the chance that a deal brings it up, and the gain of going all-in.
    frequency: Floats
    gain: Estimate
    # By seat: its expected payoff, and what a best response would add to that. The best response
    # is scored on the deals that chose it, which errs high, and on others, which errs low.
    value: Estimate
    exploitability: Estimate
    held_out: Estimate


def exact_scores(spot: Spot, heads_up: HeadsUp, strategy: Floats) -> Scores:
    found = np.array([heads_up.gains(strategy, number) for number in range(len(strategy))])
    chances, gained = found.transpose(1, 0, 2)
    reached = (spot.range_products(strategy) > 0)[:, None]
    further = Estimate.exact(_by_seat(spot, ((gained > 0) - strategy) * gained * reached))
    return Scores(
        chances * reached,
        Estimate.exact(gained / chances),
        Estimate.exact(heads_up.values(strategy)),
        further,
        further,
    )


def sampled_scores(executor: Executor, spot: Spot, strategy: Floats, deals: int) -> Scores:
    chances, gained = _batches(executor, spot, strategy, deals).transpose(2, 0, 1, 3)
    reach = spot.range_products(strategy)[:, None]

    def best_response(chosen_on: slice, scored_on: slice) -> Estimate:
        change = (gained[chosen_on].sum(axis=0) > 0) - strategy
        won = np.array([_by_seat(spot, change * reach * batch) for batch in gained[scored_on]])
        return mean_estimate(won.sum(axis=0), (won * won).sum(axis=0), len(won))

    whole_hands = _WholeHands(spot, strategy)
    # The whole hands need deals of their own, apart from the batches'.
    seed = kernel_seed(executor.run.seed, 0, 0)
    (total, squares), count = executor.sample(
        "hands", whole_hands, Stop("deals", deals, None), seed
    )
    return Scores(
        reach * chances.mean(axis=0),
        _ratio(gained, chances),
        mean_estimate(total, squares, count, step=whole_hands.largest_swing),
        best_response(np.s_[:], np.s_[:]),
        best_response(np.s_[::2], np.s_[1::2]),
    )


def _by_seat(spot: Spot, amounts: Floats) -> Floats:
    """A seat decides once in a hand, so its best response is the best action at each decision."""
    return np.bincount(spot.seat_of, amounts.sum(axis=1), len(spot.stacks)).astype(float)


def _ratio(gained: Floats, chances: Floats) -> Estimate:
    """The ratio of two totals over the batches. It is NaN where too few batches saw the hand."""
    total = np.where((chances > 0).sum(axis=0) == BATCHES, chances.sum(axis=0), np.nan)
    mean = gained.sum(axis=0) / total
    residuals = (gained - mean * chances) / total
    stderr = np.sqrt((residuals * residuals).sum(axis=0) * BATCHES / (BATCHES - 1))
    margin = t_quantile(0.975, BATCHES - 1) * stderr
    return Estimate(mean, stderr, mean - margin, mean + margin)


def _sampled_gains(spot: Spot, strategy: Floats, deals: float, chunk: Chunk) -> Tally:
    shares = share_out(spot, strategy, deals, _FEWEST_DEALS_PER_CHUNK)
    tasks = [(number, share, number) for number, share in enumerate(shares.tolist())]
    return sample_gains(spot.tree, strategy, tasks, chunk.seed)


def _batches(executor: Executor, spot: Spot, strategy: Floats, deals: int) -> Floats:
    """By batch and decision, the two rows of `sample_gains`."""
    per_batch = -(-deals // (BATCHES * _MOST_DEALS_PER_CHUNK))
    count = BATCHES * per_batch
    kernel = partial(_sampled_gains, spot, strategy, deals / count)

    def steps(state: State) -> Steps:
        if not state:
            state.update(totals=np.zeros((BATCHES, len(strategy), 2, HANDS)), done=np.array(0))
        chunks = islice(executor.chunks(kernel, repeat(1, count)), int(state["done"]), None)
        with closing(executor.run_chunks(chunks)) as finished:
            for chunk, tally in finished:
                state["totals"][chunk.index % BATCHES] += tally / per_batch
                state["done"] = np.array(chunk.index + 1)
                yield chunk.index + 1, count

    return executor.iterate("gains", "batches", steps)["totals"]


@dataclass(frozen=True)
class _WholeHands:
    """Its tally has the sums of each seat's payoffs, and of their squares."""

    spot: Spot
    strategy: Floats
    chunk_range = (50_000, 1_000_000)

    @property
    def largest_swing(self) -> float:
        chips = sorted(self.spot.stacks)[-2] / self.spot.setup.stakes.min_bet
        return self.spot.prizes[0] if self.spot.prizes else chips

    def __call__(self, chunk: Chunk) -> Tally:
        return sample_payoffs(self.spot.tree, self.strategy, chunk.size, chunk.seed)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(mean_estimate(tally[0], tally[1], count).stderr.max())
