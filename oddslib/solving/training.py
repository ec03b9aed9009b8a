"""Discounted counterfactual regret minimisation, until a best response can gain little enough.

Only arithmetic and square roots set the discounts and the checks, as they round alike on every
processor.
"""

import math
import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from oddslib._ext.solving.cfr import EVALUATE, RESPOND, TRAIN
from oddslib.errors import InputError, positive_number, whole_number
from oddslib.machine import available_memory
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.solving import frequencies
from oddslib.solving.games import STEP_WORK, Game, Pass, Stored, Walk
from oddslib.solving.menus import WHAT_TO_CUT
from oddslib.solving.plays import Play

DEFAULT_TARGET, DEFAULT_ITERATIONS = 0.005, 100_000
_FIRST_CHECK = 16
# The share of the memory that a solve may take, and the bytes that are too few to ask about.
_USABLE_MEMORY, _FEW_BYTES = 0.8, 10**7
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

    @property
    def most_bytes(self) -> float:
        return self.max_memory * 1e9 if self.max_memory else _USABLE_MEMORY * available_memory()

    def check_memory(self, game: Game) -> None:
        """There is a regret and an average for each action."""
        each = 2 * self.precision.itemsize
        if not self.max_memory and game.memory_needed(each, math.inf) < _FEW_BYTES:
            return
        if (needed := game.memory_needed(each, most := self.most_bytes)) > most:
            limit = "of max_memory" if self.max_memory else "that this machine can spare"
            raise InputError(
                f"The tree is too large: its {game.tree.sequences:,} betting sequences need "
                f"{_gigabytes(needed)} of memory, which is over the {_gigabytes(most)} {limit}. "
                f"{WHAT_TO_CUT}",
                argument="bets",
            )


def _gigabytes(size: float) -> str:
    return f"{size / 1e9:,.0f} GB" if size >= 1e11 else f"{size / 1e9:.3g} GB"


class Outcome(NamedTuple):
    """In the engine's chips."""

    values: tuple[float, float]
    exploitability: float
    iterations: int


@dataclass(frozen=True, eq=False)
class Solved(Play):
    outcome: Outcome

    def record(self) -> dict[str, Any]:
        """The outcome as results have it, with amounts as typed."""
        tree, (values, exploitability, iterations) = self.game.tree, self.outcome
        return {
            "betting_sequences": tree.sequences,
            "value": values[0] / tree.scale,
            "values": (values[0] / tree.scale, values[1] / tree.scale),
            "exploitability": exploitability / tree.scale,
            "iterations": iterations,
        }


def aligned_zeros(size: int, precision: Any) -> Stored:
    """A vector that straddles two lines of the cache takes twice as long to load."""
    zeros = np.zeros(size + 32, precision)
    start = -zeros.ctypes.data % 64 // zeros.itemsize
    return zeros[start : start + size]


class Trainer:
    """Its state has the regrets and the averages. Payoffs are shares of the pot."""

    def __init__(self, game: Game, goal: Goal, executor: Executor) -> None:
        self.game, self.goal, self.executor = game, goal, executor
        scales = _TOTAL_REACH / game.reaches.sum(axis=1)
        self.scales, self.reaches = scales.tolist(), game.reaches * scales[:, None]
        # In the order of play, as tilting one changes the ranges at those after it.
        numbered = sorted(enumerate(game.locks), key=lambda pair: pair[1].node.index)
        self._steered = {number: lock for number, lock in numbered if lock.shares}

    def train(self, warn: bool = True) -> Solved:
        """`warn` is for stopping short of the target."""
        try:
            state = self.executor.iterate("solve", "iterations", self._steps)
        except (MemoryError, RuntimeError) as error:
            # A thread's stack is memory too.
            if isinstance(error, RuntimeError) and "new thread" not in str(error):
                raise
            raise InputError(
                "There is too little free memory to solve this tree on "
                f"{self.executor.run.threads} threads. {WHAT_TO_CUT}",
                argument="bets",
            ) from None
        first, second, exploitability = state["outcome"].tolist()
        if warn and (reached := exploitability / self.game.root.pot) > self.goal.target:
            warnings.warn(
                f"The solver stopped at max_iterations={self.goal.max_iterations:,} with an "
                f"exploitability of {reached:.3g} of the pot, above the target of "
                f"{self.goal.target:g}.",
                stacklevel=1,
            )
        outcome = Outcome((first, second), exploitability, int(state["counts"][0]))
        return Solved(self.game, state["averages"], outcome)

    def start(self, state: State) -> None:
        game, self.state = self.game, state
        if "counts" not in state:
            for name in ("regrets", "averages"):
                state[name] = aligned_zeros(game.native.size, self.goal.precision)
            # The iterations done, those at the next check, and about how many are needed.
            state["counts"] = np.array([0, min(_FIRST_CHECK, self.goal.max_iterations), 200])
        stored = state["regrets"], state["averages"]
        self.walk = Walk(game, game.root, game.board, *stored, self.executor)

    def passes(self, number: int) -> tuple[Pass, Pass]:
        """The players update in turn. Early iterations fade from the regrets and the averages."""
        before, (first, second) = number - 1, self.scales
        grown, share, added = before * math.sqrt(before), before / number, _TOP_AVERAGE / number
        regret, average = grown / (grown + 1), share * share * share * share
        return (
            (TRAIN, 0, (regret, average, added / second, added * _UNREACHED)),
            (TRAIN, 1, (regret, average, added / first, added * _UNREACHED)),
        )

    def iterate(self, first: int, last: int) -> None:
        passes = [each for number in range(first, last + 1) for each in self.passes(number)]
        if not self._steered:
            self.walk.run(passes, self.reaches)
            return
        current = Play(self.game, self.state["regrets"])
        for each in passes:
            for number, lock in self._steered.items():
                if lock.node.player == each[1]:
                    memory = self.state.setdefault(f"lock{number}", np.zeros(len(lock.shares) + 1))
                    frequencies.steer(current, number, memory, self.scales[1 - each[1]])
            self.walk.run([each], self.reaches)

    def payoffs(self, mode: int, *players: int) -> list[float]:
        """Beyond an even split of the pot."""
        game, hands = self.game, self.walk.hands
        rows = self.walk.run([(mode, each, ()) for each in players], self.reaches)
        sums = {p: math.fsum((game.reaches[p, hands[p]] * rows[p][0]).tolist()) for p in players}
        return [sums[p] / self.scales[1 - p] / game.deals for p in players]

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
            start = self.game.root
            chips = [payoff * start.pot + start.even_split(p) for p, payoff in enumerate(own)]
            self.state["outcome"] = np.array([*chips, gain * start.pot])
        return gain

    def _widen(self) -> None:
        """Go on in single precision, if there is room for it and for one array of halves."""
        if self.game.memory_needed(10, most := self.goal.most_bytes) > most:
            return
        del self.walk
        for name in ("regrets", "averages"):
            wide = aligned_zeros(self.game.native.size, np.float32)
            wide[:] = self.state[name]
            self.state[name] = wide
        self.start(self.state)

    def _steps(self, state: State) -> Steps:
        self.start(state)
        goal = self.goal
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
