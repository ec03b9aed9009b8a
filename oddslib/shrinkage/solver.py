"""Solving Shrinkage's discards by fictitious play. docs/shrinkage.md has the method."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial, reduce
from itertools import combinations, permutations
from math import comb, prod

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.cards.subsets import card_sets
from oddslib._ext.shrinkage import discard_solver
from oddslib._ext.shrinkage.discard_policy import TURN_SHAPE, Policy
from oddslib.cards.card_sets import Boards, CardRows, distinct_boards, subset_indexes
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.intervals import Floats
from oddslib.shrinkage.policies import Tables

ROUNDS = 2
FLOPS_LEFT = {4: comb(48, 3), 5: comb(47, 3)}
_PARTS = 48
_SPADES = 3


def _mean_over(boards: Boards, work: Callable[[Boards], Tally], executor: Executor) -> Floats:
    """The means of a pass by turn key, and NaN for a key that no cards have."""
    sums, counts = executor.total_of_parts(
        "boards", lambda chunk: work(boards[chunk.index :: _PARTS]), _PARTS
    )
    means: Floats = sums / np.where(counts > 0, counts, np.nan)
    return means


@cache
def _flops_with_spade(rank: int) -> Boards:
    spade = 4 * rank + _SPADES
    changes = [(*order, _SPADES) for order in permutations(range(3))]
    counts = Counter(
        min(tuple(sorted(card & ~3 | change[card & 3] for card in pair)) for change in changes)
        for pair in combinations(set(range(52)) - {spade}, 2)
    )
    return [((spade, *pair), count) for pair, count in sorted(counts.items())]


def _keep_totals(policy: Callable[[], Policy], chunk: Chunk) -> Tally:
    """By a rank and a keep, its flop score summed over the flops with that spade."""
    rank, part = divmod(chunk.index, 3)
    totals = np.zeros((13, comb(52, 4)))
    totals[rank] = discard_solver.keep_totals(policy(), _flops_with_spade(rank)[part::3])
    return totals


def flop_means(
    policy: Callable[[], Policy], hands: CardRows, executor: Executor
) -> tuple[Floats, Floats]:
    """Mean flop scores: of every keep, and of each discard from `hands`, which misses the flop.

    The sums are of whole numbers, so discards that differ only by suits come out exactly equal.
    """
    keeps = card_sets(4)[0]

    def with_suits(order: Sequence[int]) -> NDArray[np.int32]:
        return subset_indexes(np.sort(keeps & 0xFC | np.array(order, np.uint8)[keeps & 3]))

    lopsided = executor.total_of_parts("flop scores", partial(_keep_totals, policy), 13 * 3)
    alike = (lopsided[:, with_suits((*order, _SPADES))] for order in permutations(range(3)))
    with_spade = reduce(np.add, alike) / 6
    swapped = np.array([with_suits(np.roll(range(4), suit + 1).tolist()) for suit in range(4)])
    totals = with_spade.sum(axis=0)[swapped].sum(axis=0) / 3
    means = np.empty(hands.shape)
    for place, thrown in enumerate(hands.T):
        keep = subset_indexes(np.delete(hands, place, axis=1))
        means[:, place] = totals[keep] - with_spade[thrown >> 2, swapped[thrown & 3, keep]]
    return totals / FLOPS_LEFT[4], means / FLOPS_LEFT[5]


def turn_table(held: Floats, players: int, executor: Executor) -> NDArray[np.uint8]:
    """The scores against opponents who end with each pair as often as `held` says."""
    work = partial(discard_solver.pair_shares, np.fmax(held, 1e-3).astype(float), players - 1)
    shares = _mean_over(distinct_boards(4), work, executor)
    # A key that no cards have repeats the last one, which compresses best.
    known = np.maximum.accumulate(np.where(np.isnan(shares), 0, np.arange(len(shares))))
    return np.rint(255 * np.nan_to_num(shares[known])).astype(np.uint8).reshape(TURN_SHAPE)


def with_first_discards(turn: NDArray[np.uint8], executor: Executor) -> Tables:
    """The tables that follow from a turn table."""
    hands = card_sets(5)[0]
    later = Policy(turn, np.ones(len(hands), np.uint8), np.zeros(comb(52, 4), np.uint8))
    keeps, values = flop_means(lambda: later, hands, executor)
    best = values == values.max(axis=1, keepdims=True)
    ranks = np.where(best, hands >> 2, 13)
    chosen = ranks == ranks.min(axis=1, keepdims=True)
    deal = np.packbits(chosen, axis=1, bitorder="little")[:, 0]

    dealt = np.zeros(len(keeps))
    for place in range(5):
        rows = chosen[:, place]
        kept = subset_indexes(np.delete(hands[rows], place, axis=1))
        dealt += np.bincount(kept, 12 // chosen[rows].sum(axis=1), len(keeps))
    levels = np.unique(keeps, return_inverse=True)[1]
    weights = np.bincount(levels, dealt / dealt.sum())
    return Tables(turn, deal, np.rint(255 * (weights.cumsum() - weights / 2))[levels].astype("u1"))


def pairs_held(tables: Tables, executor: Executor) -> Floats:
    return _mean_over(
        distinct_boards(3), partial(discard_solver.pairs_held, Policy(*tables)), executor
    )


def solve(players: int, executor: Executor, rounds: int = ROUNDS) -> Tables:
    """Start from the best response to random hands, and respond to the average so far."""
    # The passes within a step keep no checkpoints or progress bars of their own.
    passes = Executor(replace(executor.run, progress=False))
    # Each round finds the pairs that are held, then the turn table, then the first discards.
    # The round against random hands needs only the last two.
    needed = 3 * rounds + 2

    def steps(state: State) -> Steps:
        state.setdefault("held", np.ones(prod(TURN_SHAPE)))
        for done in range(int(state.get("done", 0)) + 1, needed + 1):
            number, stage = divmod(done, 3)
            if stage == 0:
                latest = pairs_held(_tables_in(state), passes)
                state["held"] = state["held"] + (latest - state["held"]) * (2 / (number + 1))
            elif stage == 1:
                state["turn"] = turn_table(state["held"], players, passes)
            else:
                state.update(with_first_discards(state["turn"], passes)._asdict())
            state["done"] = np.array(done)
            yield done, needed

    return _tables_in(executor.iterate(f"{players} players", "passes", steps))


def _tables_in(state: State) -> Tables:
    return Tables(*(state[name] for name in Tables._fields))
