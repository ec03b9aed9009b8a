"""Discounted counterfactual regret minimisation, until a best response can gain little enough.

Only arithmetic and square roots set the discounts and the checks, as they round alike on every
processor.
"""

import math
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from oddslib._ext.solving.cfr import EVALUATE, RESPOND, TRAIN
from oddslib.errors import InputError, positive_number, whole_number
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.solving import frequencies
from oddslib.solving.games import STEP_WORK, Game, Pass, Stored
from oddslib.solving.menus import WHAT_TO_CUT
from oddslib.solving.plays import Play
from oddslib.solving.trees import node_of

DEFAULT_TARGET, DEFAULT_ITERATIONS = 0.005, 100_000
_FIRST_CHECK = 16
# Half precision has three digits, which serve for this target and this many iterations.
_FINEST_IN_HALVES, _MOST_IN_HALVES = 0.001, 1000
# What a range's weights add up to, and the largest average. Both suit the span of half precision.
_TOTAL_REACH, _TOP_AVERAGE = 2.0**11, 2.0**15
# The weight in the average of a hand that never comes to a decision.
_UNREACHED = 1e-7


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

    @property
    def precision(self) -> np.dtype[Any]:
        return np.dtype(np.float32 if self.target < _FINEST_IN_HALVES else np.float16)

    def check_memory(self, game: Game) -> None:
        """There is a regret and an average for each action."""
        game.check_memory(2 * self.precision.itemsize, self.max_memory)


class Outcome(NamedTuple):
    """In the engine's chips."""

    values: tuple[float, float]
    exploitability: float
    iterations: int


def aligned_zeros(size: int, precision: Any) -> Stored:
    """A vector that straddles two lines of the cache takes twice as long to load."""
    zeros = np.zeros(size + 32, precision)
    start = -zeros.ctypes.data % 64 // zeros.itemsize
    return zeros[start : start + size]


class Trainer:
    """Its state has the regrets and the averages. Payoffs are shares of the pot."""

    def __init__(self, game: Game, goal: Goal, executor: Executor, state: State) -> None:
        self.game, self.goal, self.executor, self.state = game, goal, executor, state
        self.scales = _TOTAL_REACH / game.reaches.sum(axis=1)
        self._own = [game.reaches[p, own] for p, own in enumerate(game.runouts.find(game.board)[1])]
        # In the order of play, as tilting one changes the ranges at those after it.
        numbered = sorted(enumerate(game.locks), key=lambda pair: pair[1].node)
        self._steered = {number: lock for number, lock in numbered if lock.shares}
        if not state:
            for name in ("regrets", "averages"):
                state[name] = aligned_zeros(game.native.size, goal.precision)
            # The iterations done, those at the next check, and about how many are needed.
            state["counts"] = np.array([0, min(_FIRST_CHECK, goal.max_iterations), 200])
        self._start_walker()

    def _start_walker(self) -> None:
        game, stored = self.game, (self.state["regrets"], self.state["averages"])
        reaches = game.reaches * self.scales[:, None]
        self.walker = game.walker(*stored, self.executor.run.threads, 0, game.board, reaches)

    def passes(self, number: int) -> Iterator[Pass]:
        """The players update in turn. Early iterations fade from the regrets and the averages."""
        before = number - 1
        grown, share, added = before * math.sqrt(before), before / number, _TOP_AVERAGE / number
        kept = grown / (grown + 1), share * share * share * share
        for player in range(2):
            yield TRAIN, player, (*kept, added / self.scales[1 - player], added * _UNREACHED)

    def iterate(self, first: int, last: int) -> None:
        game = self.game
        passes = [each for number in range(first, last + 1) for each in self.passes(number)]
        if not self._steered:
            game.run(self.walker, passes, self.executor)
            return
        current = Play(game, self.state["regrets"])
        for each in passes:
            for number, lock in self._steered.items():
                if (player := node_of(game.tree, lock.node).player) == each[1]:
                    memory = self.state.setdefault(f"lock{number}", np.zeros(len(lock.shares) + 1))
                    frequencies.steer(current, number, memory, self.scales[1 - player])
            game.run(self.walker, [each], self.executor)

    def payoffs(self, mode: int, *players: int) -> list[float]:
        """Beyond an even split of the pot."""
        rows = self.game.run(self.walker, [(mode, each, ()) for each in players], self.executor)
        return [
            math.fsum(self._own[p] * rows[p][0]) / self.scales[1 - p] / self.game.deals
            for p in players
        ]

    def check(self, done: int) -> float:
        """The exploitability. If that ends the work, the outcome goes in the state."""
        play, cost = Play(self.game, self.state["averages"]), 0.0
        for lock in self._steered.values():
            frequencies.tilt(play, lock)
        for player in range(2) if self._steered else ():
            cost += frequencies.cost_to_best_response(play, player, self.executor)
        # Without rake, the two players' own payoffs cancel.
        own = self.payoffs(EVALUATE, 0, 1) if self.game.tree.raked else []
        gain = max(sum(self.payoffs(RESPOND, 0, 1)) - cost - sum(own), 0) / 2
        if gain <= self.goal.target or done >= self.goal.max_iterations:
            own = own or [first := self.payoffs(EVALUATE, 0)[0], -first]
            start = node_of(self.game.tree, 0)
            chips = [payoff * start.pot + start.even_split(p) for p, payoff in enumerate(own)]
            self.state["outcome"] = np.array([*chips, gain * start.pot])
        return gain

    def _widen(self) -> None:
        """Go on in single precision, if there is room for it and for one array of halves."""
        try:
            self.game.check_memory(10, self.goal.max_memory)
        except InputError:
            return
        del self.walker
        for name in ("regrets", "averages"):
            wide = aligned_zeros(self.game.native.size, np.float32)
            wide[:] = self.state[name]
            self.state[name] = wide
        self._start_walker()

    def steps(self) -> Steps:
        state, goal = self.state, self.goal
        done, check, needed = state["counts"].tolist()
        while "outcome" not in state:
            if done >= _MOST_IN_HALVES and state["regrets"].itemsize == 2:
                self._widen()
            end = min(check, done + max(1, min(STEP_WORK // self.game.native.size, 250)))
            self.iterate(done + 1, end)
            done = end
            if done == check:
                # Exploitability falls about as the square of the iterations.
                excess = max(self.check(done) / goal.target, 1)
                needed = int(min(done * math.sqrt(excess), goal.max_iterations))
                # A check costs about one iteration, so it is better early than late.
                ahead = max(min((needed - done) * 4 // 5, 3 * done), 3 + done // 40)
                check = min(done + ahead, goal.max_iterations)
            state["counts"] = np.array([done, check, needed])
            yield done, done if "outcome" in state else max(needed, check)


def trained_state(trainer: Callable[[State], Trainer], executor: Executor) -> State:
    try:
        return executor.iterate("solve", "iterations", lambda state: trainer(state).steps())
    except (MemoryError, RuntimeError) as error:
        # A thread's stack is memory too.
        if isinstance(error, RuntimeError) and "new thread" not in str(error):
            raise
    raise InputError(
        f"There is too little free memory to solve this tree on {executor.run.threads} threads. "
        f"{WHAT_TO_CUT}",
        argument="bets",
    )


def outcome_of(state: State) -> Outcome:
    first, second, exploitability = state["outcome"].tolist()
    return Outcome((first, second), exploitability, int(state["counts"][0]))


def train(game: Game, goal: Goal, executor: Executor) -> tuple[Play, Outcome]:
    state = trained_state(partial(Trainer, game, goal, executor), executor)
    return Play(game, state["averages"]), outcome_of(state)


def warn_if_short(outcome: Outcome, game: Game, goal: Goal) -> None:
    if (reached := outcome.exploitability / game.pot) > goal.target:
        warnings.warn(
            f"The solver stopped at max_iterations={goal.max_iterations:,} with an exploitability "
            f"of {reached:.3g} of the pot, above the target of {goal.target:g}.",
            stacklevel=1,
        )
