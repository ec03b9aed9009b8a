"""How much a player who knew the policy could win against it."""

import os
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Annotated

import numpy as np

from oddslib._ext.shrinkage.discard_policy import Policy
from oddslib._ext.shrinkage.discards import Holding
from oddslib._ext.shrinkage.exact_flop import against_policy
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.errors import InputError, PathLike, quoted, read_path, whole_number
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats, mean_estimate
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option
from oddslib.shrinkage import results
from oddslib.shrinkage.policies import load_policy, policy_path
from oddslib.shrinkage.spots import checked_players

STAGES = ("deal", "flop", "turn", "total")
DEFAULT_HANDS = 100
MAX_FLOPS = 32
# Most hands gain nothing at a stage. This is about what one of the rare others gains there, which
# the interval of a small sample must allow for.
_RARE_GAINS = np.array([0.003, 0.001, 0.001, 0.003])


def _without(cards: list[int], card: int) -> list[int]:
    return [other for other in cards if other != card]


def exact_on_flop(policy: Policy, hand: list[int], flop: list[int]) -> tuple[Floats, float, float]:
    """Against the policy: the value of each first discard, and what its own later ones give up."""
    scores = against_policy(Holding(hand, flop, []), policy)
    turns = sorted(set(range(52)).difference(hand, flop))
    pairs = sorted(combinations(hand, 2), key=lambda pair: pair[::-1])
    by_pair = dict(zip(pairs, (scores[:, :-1] / scores[:, -1:]).T, strict=True))

    def best_on_turn(triple: list[int]) -> float:
        return float(np.max([by_pair[pair] for pair in combinations(triple, 2)], axis=0).mean())

    def best_on_flop(keep: list[int]) -> float:
        return max(best_on_turn(_without(keep, card)) for card in keep)

    def followed_on_turn(triple: list[int]) -> float:
        a, b, c = triple
        after = {a: by_pair[b, c], b: by_pair[a, c], c: by_pair[a, b]}
        return fmean(
            fmean(after[card][at] for card in policy.discards(triple, [*flop, turn]))
            for at, turn in enumerate(turns)
        )

    losses = []
    for first in policy.discards(hand, []):
        keep = _without(hand, first)
        triples = [_without(keep, card) for card in policy.discards(keep, flop)]
        chosen = fmean(map(best_on_turn, triples))
        losses.append((best_on_flop(keep) - chosen, chosen - fmean(map(followed_on_turn, triples))))
    on_flop, on_turn = np.mean(losses, axis=0)
    return np.array([best_on_flop(_without(hand, card)) for card in hand]), on_flop, on_turn


@dataclass(frozen=True)
class _BestResponse:
    """Its units are hands. The tally has the gain at each of STAGES, and its square."""

    path: Path
    flops: int
    chunk_range = (30, 1)

    def __call__(self, chunk: Chunk) -> Tally:
        policy, rng = load_policy(self.path), np.random.default_rng(chunk.seed)
        gains = np.array([self._gains(policy, rng) for _ in range(chunk.size)])
        return np.array([gains.sum(axis=0), (gains * gains).sum(axis=0)])

    def _gains(self, policy: Policy, rng: np.random.Generator) -> list[float]:
        hand = sorted(rng.permutation(52)[:5].tolist())
        flops = np.array(list(combinations(sorted(set(range(52)) - set(hand)), 3)), np.uint8)
        scores = policy.flop_scores(hand, flops)
        drawn = rng.choice(len(flops), self.flops, replace=False)
        exact, on_flop, on_turn = zip(
            *(exact_on_flop(policy, hand, flops[row].tolist()) for row in drawn), strict=True
        )
        # The policy's own scores are known on every flop, so only their error is sampled.
        values = scores.mean(axis=0) + (np.array(exact) - scores[drawn]).mean(axis=0)
        at_deal = values.max() - fmean(values[hand.index(c)] for c in policy.discards(hand, []))
        gains = [at_deal, fmean(on_flop), fmean(on_turn)]
        return [*gains, sum(gains)]

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(mean_estimate(tally[0], tally[1], count).stderr.max())


@analysis(
    command="exploitability",
    subject="Discards",
    games="Shrinkage",
    examples=["--hands 1000 --flops 32"],
    results=results.EXPLOITABILITY,
)
def exploitability(
    policy: Annotated[
        int | PathLike,
        Option(
            "The table size whose solved policy to play heads-up, or a policy file.",
            str,
            files="read",
        ),
    ] = 2,
    *,
    hands: Annotated[int | None, Option("How many hands to sample. Default: 100.")] = None,
    flops: Annotated[int, Option("How many flops to sample for each hand.")] = 16,
    precision: Annotated[
        float | None, Option("Sample hands until the standard errors are this small.")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """How much of the pot the best response to a discard policy gains, heads-up.

    The response is exact on each sampled hand and flop. Its first discard is the best on the
    sampled flops, which also score it, so the gain at the deal is biased upwards. More `flops`
    reduce the bias.

    Returns
    -------
    DataFrame
        The `gain` over half the pot from the discard at each `stage`, and in total. It is also
        what the policy loses there by not making the best discard.

    Examples
    --------
    >>> exploitability(hands=2, flops=2, seed=1)["stage"].tolist()
    ['deal', 'flop', 'turn', 'total']
    """
    if isinstance(policy, os.PathLike) or (isinstance(policy, str) and not policy.isdecimal()):
        path = read_path(policy, "the policy").absolute()
        if not path.is_file():
            raise InputError(
                f"There is no policy file {quoted(os.fspath(policy))}.", argument="policy"
            )
        load_policy(path)
    else:
        path = policy_path(
            checked_players(int(policy) if isinstance(policy, str) else policy, "policy")
        )
    sampler = _BestResponse(path, whole_number("flops", flops, 1, MAX_FLOPS))
    run = Run.checked(seed, threads, progress)
    stop = Stop.checked("hands", hands, precision, DEFAULT_HANDS)

    def answer(executor: Executor) -> Answer:
        tally, count = executor.sample("hands", sampler, stop)
        gain = mean_estimate(tally[0], tally[1], count, step=_RARE_GAINS)
        return Answer(
            {
                "stage": STAGES,
                **gain.columns("gain"),
                "hands": count,
                "method": "sample",
            },
            results.EXPLOITABILITY,
        )

    return Job(answer, run)
