"""Solving a push-or-fold spot by counterfactual regret minimisation (CFR).

The seats take turns to update, and an iteration counts in proportion to its number (linear CFR).
Regrets are those given that the decision is reached, so that a rare one is learned as quickly as a
common one.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.tournaments.push_fold_deals import sample_gains
from oddslib.montecarlo.chunks import Chunk, kernel_seed
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.intervals import Floats
from oddslib.odds.matchups import HANDS
from oddslib.tournaments.spots import HeadsUp, Spot

EXACT_ITERATIONS = 1000
SAMPLED_ITERATIONS = 200
# A larger sample makes more iterations and not longer ones, so that Ctrl-C is answered soon.
_MOST_DEALS_PER_ITERATION = 200_000
_MOST_DEALS_PER_TASK = 1000
_FEWEST_DEALS = 4

# From the state, a seat's decisions and the iteration's number: for each decision, the chance of
# each hand and that times its gain, both up to a common factor.
Gains = Callable[[State, NDArray[np.intp], int], Floats]


def share_out(spot: Spot, strategy: Floats, deals: float, fewest: int) -> NDArray[np.int64]:
    """Deals for each decision. The square root favours common ones without starving the rest."""
    weights = np.sqrt(spot.range_products(strategy))
    return np.array(np.maximum(deals * weights / weights.sum(), fewest), np.int64)


def solve_exactly(executor: Executor, spot: Spot, heads_up: HeadsUp) -> Floats:
    def gains(state: State, decisions: NDArray[np.intp], _iteration: int) -> Floats:
        return heads_up.gains(state["strategy"], decisions[0])[None]

    return _solve(executor, spot, gains, EXACT_ITERATIONS, exact=True)


def solve_by_sampling(executor: Executor, spot: Spot, deals: int) -> Floats:
    iterations = max(SAMPLED_ITERATIONS, deals // _MOST_DEALS_PER_ITERATION)

    def gains(state: State, decisions: NDArray[np.intp], iteration: int) -> Floats:
        # Later iterations count for more, so they get more deals.
        due = 2 * deals * iteration / iterations**2
        counts = share_out(spot, state["average"], due, _FEWEST_DEALS)[decisions]
        pieces = -(-counts // _MOST_DEALS_PER_TASK)
        each = np.repeat([decisions, counts // pieces], pieces, axis=1)
        tasks = np.column_stack([*each, np.arange(pieces.sum())])
        # A task has its own generator, so it does not matter which thread takes it.
        parts = min(executor.run.threads, len(tasks), 1 + int(counts.sum()) // _MOST_DEALS_PER_TASK)
        seed = kernel_seed(executor.run.seed, iteration, int(decisions[0]))

        def sample_part(chunk: Chunk) -> Floats:
            return sample_gains(spot.tree, state["strategy"], tasks[chunk.index :: parts], seed)

        found = np.empty((len(tasks), 2, HANDS))
        for part, rows in enumerate(executor.side_by_side(sample_part, parts)):
            found[part::parts] = rows
        return np.add.reduceat(found, pieces.cumsum() - pieces)

    # Finer probabilities would be noise, and the chart that is scored is the one that is shown.
    return _solve(executor, spot, gains, iterations, exact=False).round(2)


def _solve(executor: Executor, spot: Spot, gains: Gains, iterations: int, exact: bool) -> Floats:
    # The average starts afresh after the first third, which leaves clear hands at exactly 0 or 1.
    warm_up = iterations // 3

    def steps(state: State) -> Steps:
        if not state:
            start = np.full((len(spot.decisions), HANDS), 0.25)
            regrets = np.zeros((2, *start.shape))
            state.update(strategy=start, average=start.copy(), regrets=regrets, done=np.array(0))
        strategy, average, regrets = state["strategy"], state["average"], state["regrets"]
        for iteration in range(int(state["done"]) + 1, iterations + 1):
            for decisions in spot.turns:
                chances, gained = gains(state, decisions, iteration).transpose(1, 0, 2)
                gain = iteration * gained / np.maximum(chances.sum(axis=1, keepdims=True), 1e-200)
                all_in = strategy[decisions]
                regrets[:, decisions] += [-all_in * gain, (1 - all_in) * gain]
                positive = np.maximum(regrets[:, decisions], 0)
                if exact:
                    # Forgetting negative regrets (CFR+) is quicker, but builds up sampling noise.
                    regrets[:, decisions] = positive
                total = positive.sum(axis=0)
                strategy[decisions] = np.divide(positive[1], total, out=all_in, where=total > 0)
            averaged = iteration - warm_up if iteration > warm_up else iteration
            average += (strategy - average) * (2 / (averaged + 1))
            np.clip(average, 0, 1, out=average)
            state["done"] = np.array(iteration)
            yield iteration, iterations

    return executor.iterate("solve", "iterations", steps)["average"]
