"""The most that can be won against a strategy in heads-up fixed-limit hold'em.

The best response is exact on each flop. Before the flop it chooses by the flops in the sample.
"""

import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, cast

import numpy as np

from oddslib._ext.solving.response import Responder
from oddslib._ext.solving.strategy_reader import StrategyReader
from oddslib._ext.solving.tree import Tree, tree_of_hand
from oddslib.analysis.jobs import Answer, Job
from oddslib.analysis.results import Shape
from oddslib.cards.combos import COMBOS
from oddslib.cards.notation import Cards, card_text
from oddslib.engine.amounts import in_chips
from oddslib.engine.rules import Rules, big_blind_chips, setup_for
from oddslib.errors import InputError, whole_number
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.options import Run
from oddslib.solving.preflop import Preflop, class_means
from oddslib.solving.python_strategies import streets_ignoring_cards
from oddslib.solving.suits import (
    DISTINCT_FLOPS,
    NextCard,
    distinct_flops,
    first_twins,
    next_cards,
    swapped_combos,
    swaps_keeping,
)
from oddslib.solving.trees import walk_build
from oddslib.strategies.custom import Strategy
from oddslib.strategies.pace import is_slow
from oddslib.strategies.registry import label
from oddslib.strategies.seating import Entry, runs_python, seat_players

DEFAULT_FLOPS = 20


@dataclass
class _Opponent(threading.local):
    """The strategy to respond to. Each thread has its own copy, and remembers its answers."""

    entry: Entry
    rules: Rules
    stack: int
    ignores_cards: tuple[bool, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return _Opponent, (self.entry, self.rules, self.stack, self.ignores_cards)

    @cached_property
    def responder(self) -> Responder:
        strategy = seat_players([self.entry], "holdem")[0][0][0]
        reader = StrategyReader(_tree(self.rules, self.stack), strategy, self.ignores_cards)
        return Responder(reader, COMBOS, walk_build())


@dataclass(frozen=True)
class _TurnKernel:
    """A kernel whose chunks are the turn cards of one flop."""

    opponent: _Opponent
    flop: Cards

    @property
    def cards(self) -> list[NextCard]:
        return next_cards(self.flop, swaps_keeping(self.flop))

    def __call__(self, chunk: Chunk) -> Tally:
        turn = self.cards[chunk.index]
        board = (*self.flop, turn.card)
        rivers = [river[:2] for river in next_cards(board, turn.swaps)]
        values = self.opponent.responder.turn_values(board, rivers, first_twins(turn.swaps))
        values *= np.float32(turn.weight / 45)
        return values

    def flop_values(self, total: Tally) -> Tally:
        """A turn card that stands for others has counted for all, so like hands share it out."""
        swaps = swaps_keeping(self.flop)
        shared = sum((total[..., swapped_combos(swap)] for swap in swaps), total) / (len(swaps) + 1)
        later = np.ascontiguousarray(shared, np.float32)
        return self.opponent.responder.flop_values(self.flop, later)


def _tree(rules: Rules, stack: int) -> Tree:
    return tree_of_hand(setup_for(rules, 2), stack)


def upper_bound_job(
    entry: Entry, rules: Rules, stack_chips: int, flops: int | None, run: Run, shape: Shape
) -> Job:
    """A job for `best_response(bound="upper")`. The strategy must treat all suits alike."""
    if (rules.game, rules.limit) != ("holdem", "fixed"):
        raise InputError(
            "The upper bound is for heads-up fixed-limit hold'em only, as other games are too "
            "large to walk. Use limit='fixed' and game='holdem', or bound='lower'.",
            argument="bound",
        )
    if is_slow([entry]):
        raise InputError(
            "The upper bound would have this strategy solve every line on every board, which would "
            "take months. Use bound='lower'.",
            argument="bound",
        )
    if rules.rake:
        raise InputError("The upper bound has no rake. Leave it out, or use bound='lower'.")
    count = DEFAULT_FLOPS if flops is None else whole_number("flops", flops, 2, DISTINCT_FLOPS)
    ignores_cards: tuple[bool, ...] = (False,) * 4
    if isinstance(entry, Strategy):
        ignores_cards = streets_ignoring_cards(entry, _tree(rules, stack_chips), count)

    def answer(executor: Executor) -> Answer:
        opponent = _Opponent(entry, rules, stack_chips, ignores_cards)
        preflop = Preflop(_tree(rules, stack_chips), opponent.responder.preflop_reach())
        order = np.random.default_rng(executor.run.seed).permutation(DISTINCT_FLOPS)
        chosen = sorted(order[:count].tolist())
        boards = [distinct_flops()[index][0] for index in chosen]
        values = _values_on(boards, opponent, executor)
        masses = np.array([preflop.mass_on(flop) for flop in boards])
        bound, scale = preflop.bound(values, masses, chosen), 100 / big_blind_chips(rules)
        best, held_out = bound.chosen.scaled(scale), bound.held_out.scaled(scale)
        columns = {
            "strategy": [label(entry)],
            "bound": "upper",
            **best.columns("bb_per_100"),
            "held_out": held_out.value,
            "held_out_stderr": held_out.stderr,
            "flops": np.array([count]),
            "method": "exact" if count == DISTINCT_FLOPS else "sample",
        }
        # The walk counts dead money as put in by both, but a big blind ante is one seat's.
        shift = min(in_chips(rules.big_blind_ante, rules._scale), stack_chips) / 2
        by_seat = (np.add(bound.by_seat, [-shift, shift]) * scale).tolist()
        return Answer(columns, shape, rules=rules, bb_per_100_by_seat=by_seat)

    return Job(answer, run.on_one_thread_if(runs_python([entry])))


def _values_on(flops: Sequence[Cards], opponent: _Opponent, executor: Executor) -> Tally:
    """By flop, seat, line and class. A step is one turn card, which takes well under a second."""
    kernels = [_TurnKernel(opponent, flop) for flop in flops]
    turns = [chunk for x in kernels for chunk in executor.chunks(x, repeat(1, len(x.cards)))]

    def steps(state: State) -> Steps:
        before = int(state.get("turns", 0))
        with closing(executor.run_chunks(iter(turns[before:]))) as finished:
            for done, (chunk, tally) in enumerate(finished, before + 1):
                kernel = cast(_TurnKernel, chunk.kernel)
                state["total"] = state["total"] + tally if chunk.index else tally
                if chunk.index + 1 == len(kernel.cards):
                    state[card_text(kernel.flop)] = class_means(kernel.flop_values(state["total"]))
                state["turns"] = np.array(done)
                yield done, len(turns)

    found = executor.iterate("flops", "turn cards", steps)
    return np.array([found[card_text(flop)] for flop in flops])
