"""Discounted counterfactual regret minimisation, until a best response can gain little enough.

Only arithmetic and square roots set the discounts and the checks, as they round alike on every
processor.
"""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from oddslib._ext.solving.cfr import EVALUATE, RESPOND, TRAIN, Walker
from oddslib.errors import positive_number, whole_number
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.solving.games import Game, Stored

Pass: TypeAlias = tuple[int, int, float, float]
# About how many stored numbers are walked between two chances to answer Ctrl-C.
_STEP_WORK = 5 * 10**7
_FIRST_CHECK = 10
DEFAULT_TARGET, DEFAULT_ITERATIONS = 0.005, 100_000


@dataclass(frozen=True)
class Goal:
    """`target` is a share of the pot, and `max_memory` is in gigabytes."""

    target: float
    max_iterations: int
    max_memory: float | None

    @classmethod
    def checked(cls, target: Any, max_iterations: Any, max_memory: Any) -> "Goal":
        return cls(
            positive_number("target", target),
            whole_number("max_iterations", max_iterations, 1, 10**9),
            None if max_memory is None else positive_number("max_memory", max_memory),
        )


class Outcome(NamedTuple):
    """In chips."""

    value: float
    exploitability: float
    iterations: int


def run_passes(
    game: Game, walker: Walker, passes: Sequence[Pass], executor: Executor
) -> tuple[Stored, ...]:
    """Returns the values from each pass that does not train."""
    outputs = walker.start(passes)
    stride = max(2 * walker.tasks_per_pass * _STEP_WORK // game.native.size, 2 * walker.threads)
    for limit in range(stride, len(passes) * walker.tasks_per_pass + stride, stride):

        def work(chunk: Chunk, limit: int = limit) -> Tally:
            walker.work(limit)
            return np.zeros(())

        executor.side_by_side(work, walker.threads)
    return outputs


def _iteration(number: int) -> list[Pass]:
    """The players update in turn. Early iterations fade from the regrets and from the average."""
    before = number - 1
    grown, share = before * math.sqrt(before), before / number
    return [(TRAIN, player, grown / (grown + 1), share * share * share) for player in range(2)]


def _aligned_zeros(size: int) -> Stored:
    """A vector that straddles two lines of the cache takes twice as long to load."""
    zeros = np.zeros(size + 16, np.float32)
    start = -zeros.ctypes.data % 64 // zeros.itemsize
    return zeros[start : start + size]


def train(game: Game, goal: Goal, executor: Executor) -> tuple[Stored, Outcome]:
    pot = game.spot.betting.pot
    own = [
        reach[hands]
        for reach, hands in zip(game.reaches, game.runouts.find(game.spot.board)[1], strict=True)
    ]

    def steps(state: State) -> Steps:
        if not state:
            regrets, averages = (_aligned_zeros(game.native.size) for _ in range(2))
            # The iterations done, those at the next check, and about how many are needed.
            counts = np.array([0, min(_FIRST_CHECK, goal.max_iterations), 200])
            state.update(regrets=regrets, averages=averages, counts=counts)
        walker = game.walker(
            state["regrets"],
            state["averages"],
            executor.run.threads,
            game.spot.board,
            0,
            game.reaches,
        )

        def mean_value(mode: int, *players: int) -> float:
            """As a share of the pot, beyond an even split of it."""
            outputs = run_passes(game, walker, [(mode, each, 0, 0) for each in players], executor)
            sums = (math.fsum(own[p] * rows[0]) for p, rows in zip(players, outputs, strict=True))
            return math.fsum(sums) / game.deals / len(players)

        done, check, needed = state["counts"].tolist()
        while "outcome" not in state:
            end = min(check, done + max(1, min(_STEP_WORK // game.native.size, 1000)))
            passes = [each for number in range(done + 1, end + 1) for each in _iteration(number)]
            run_passes(game, walker, passes, executor)
            done = end
            if done == check:
                # The game is zero-sum, so the two players' own values cancel.
                gain = max(mean_value(RESPOND, 0, 1), 0.0)
                if gain <= goal.target or done >= goal.max_iterations:
                    state["outcome"] = np.array([0.5 + mean_value(EVALUATE, 0), gain]) * pot
                # Exploitability falls about as the square of the iterations.
                needed = int(min(done * math.sqrt(max(gain / goal.target, 1)), goal.max_iterations))
                check = min(max(min(needed, 2 * done), done + 3 + done // 25), goal.max_iterations)
            state["counts"] = np.array([done, check, needed])
            yield done, done if "outcome" in state else max(needed, check)

    final = executor.iterate("solve", "iterations", steps)
    value, exploitability = final["outcome"].tolist()
    outcome = Outcome(value, exploitability, int(final["counts"][0]))
    if outcome.exploitability > goal.target * pot:
        warnings.warn(
            f"The solver stopped at max_iterations={goal.max_iterations:,} with an exploitability "
            f"of {outcome.exploitability / pot:.3g} of the pot, above the target of "
            f"{goal.target:g}.",
            stacklevel=1,
        )
    return final["averages"], outcome
