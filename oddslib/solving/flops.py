"""One spot, solved on many flops."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Unpack

import numpy as np

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.combos import avoiding
from oddslib.cards.notation import Cards, card_text
from oddslib.errors import InputError, choice, whole_number
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, Floats, side_columns
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.options import Option, with_keywords
from oddslib.solving import options, results
from oddslib.solving.exploring import Position, action_columns
from oddslib.solving.flop_samples import (
    TEXTURES,
    FlopSample,
    sample_flops,
    texture_of,
    weighted_mean,
)
from oddslib.solving.lines import line_to_decision
from oddslib.solving.menus import PLAYERS
from oddslib.solving.ranges import deals_of, read_ranges
from oddslib.solving.spots import Spot
from oddslib.solving.suits import ALL_SWAPS, DISTINCT_FLOPS, swaps_unseen
from oddslib.solving.tables import stacked
from oddslib.solving.training import Goal, Trainer

# What is found on each flop, before the chance of each action. The first two are weights.
_DEALS, _REACHED, _EXPLOITABILITY, _MEANS = 0, 1, 2, 3
_MEASURES = ("first_value", "second_value", "first_equity")


@dataclass(frozen=True)
class _FlopSolver:
    """`spot` has the ranges before the flop."""

    spot: Spot
    flops: list[Cards]
    line: str
    goal: Goal
    run: Run

    def on(self, flop: Cards) -> Spot:
        return replace(self.spot, board=flop, weights=self.spot.weights * avoiding(flop))

    def __call__(self, chunk: Chunk) -> Tally:
        spot = self.on(self.flops[chunk.index])
        # A flop can take minutes, so it has a progress bar of its own.
        executor = Executor(self.run, label=f"Flop {chunk.index + 1} of {len(self.flops)}")
        line = line_to_decision(spot, self.line)
        if not (deals := deals_of(spot.weights)):
            return np.zeros((1, _MEANS + len(_MEASURES) + line.node.children))
        play = Trainer(spot.game(), self.goal, executor).train()
        equity = Position(play, line_to_decision(spot, ""), executor).first_equity()
        position = Position(play, line, executor)
        chips = np.array([play.outcome.exploitability, *play.outcome.values]) / spot.betting.scale
        return np.array([[deals, deals_of(position.weights), *chips, equity, *position.shares()]])


def _means(sample: FlopSample, found: Floats, members: Any) -> dict[str, Any]:
    """A flop counts by its chance given the ranges, and for the actions given the line too."""
    weights, first_action = sample.weights * members, _MEANS + len(_MEASURES)
    chances = weighted_mean(found[:, first_action:], weights * found[:, _REACHED], sample.strata)
    chances = Estimate(*chances[:2], *np.clip(chances[2:], 0, 1))
    others = weighted_mean(found[:, _MEANS:first_action], weights * found[:, _DEALS], sample.strata)
    reached = sample.weights * found[:, _REACHED]
    return {
        **chances.columns("probability"),
        **side_columns(
            {name: others.taken(place) for place, name in enumerate(_MEASURES)},
            frequency=reached[members].sum() / reached.sum(),
            flops=int(members.sum()),
            method="exact" if sample.strata is None else "sample",
        ),
    }


def _groups(sample: FlopSample, by: str) -> list[tuple[dict[str, str], Any]]:
    """The columns that name each group, and which flops it has."""
    textures, count = np.array([texture_of(flop) for flop in sample.flops]), len(sample.flops)
    if by == "action":
        return [({}, np.ones(count, bool))]
    if by == "texture":
        return [
            ({"group": group.replace("_", " "), "texture": name}, places == place)
            for (group, names), places in zip(TEXTURES.items(), textures.T, strict=True)
            for place, name in enumerate(names)
        ]
    return [
        (
            {"flop": card_text(flop)}
            | {group: TEXTURES[group][place] for group, place in zip(TEXTURES, own, strict=True)},
            np.arange(count) == number,
        )
        for number, (flop, own) in enumerate(zip(sample.flops, textures, strict=True))
    ]


def _answer(solver: _FlopSolver, sample: FlopSample, by: str, executor: Executor) -> Answer:
    found = executor.rows("flops", "flops", solver, len(sample.flops), 1)
    if not found[:, _REACHED].any():
        raise InputError("The ranges have no deal on these flops. Ask for more.", argument="flops")
    spot, node = solver.spot, line_to_decision(solver.spot, solver.line).node
    # One flop's own figures have no sampling error.
    counted = sample._replace(strata=None) if by == "flop" else sample
    parts = [
        names | action_columns(node) | _means(counted, found, members)
        for names, members in _groups(sample, by)
        if found[members, _REACHED].any()
    ]
    left_out = ("stderr", "ci_low", "ci_high", "flops", "method") if by == "flop" else ()
    columns = {name: cells for name, cells in stacked(parts).items() if not name.endswith(left_out)}
    return Answer(
        columns,
        results.FLOPS[by],
        spot={"ranges": spot.labels} | spot.betting.arguments(),
        line=solver.line,
        to_act=PLAYERS[node.player],
        flops=len(sample.flops),
        exploitability=found[:, _EXPLOITABILITY].max(),
    )


@analysis(
    command="solve-flops",
    subject="Strategy",
    games="hold'em",
    examples=["TT+,AK 77-JJ,AQ --pot 200 --stack 300 --bets 0.5 --flops 8 --by texture"],
    results=results.FLOPS,
)
@with_keywords(options.Solving, options.DEFAULTS)
def solve_flops(
    ranges: options.TwoRanges,
    *,
    pot: options.RequiredPot = None,
    stack: options.RequiredStack = None,
    flops: Annotated[int, Option("How many flops to solve. With 1755, the means are exact.")] = 30,
    line: Annotated[str, Option("The play on the flop to follow first, such as 'check'.")] = "",
    by: Annotated[
        str, Option("Give means over all flops or by texture, or each flop.", choices=results.FLOPS)
    ] = "action",
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
    **given: Unpack[options.Solving],
) -> Job:
    """How a spot is played over all flops, from a weighted subset of them.

    Returns
    -------
    DataFrame
        One row per action of the player to act, with its `probability`. `first_value`,
        `second_value` and `first_equity` are those at the start of the flop. `frequency` is the
        chance of the row's flops, given the line, and `flops` is how many of them were solved.

    Examples
    --------
    >>> found = solve_flops(["KK+", "AQs"], pot=10, stack=5, bets=[1], flops=4, seed=1)
    >>> found["choice"].tolist(), found["flops"].tolist()
    (['check', 'bet 5'], [4, 4])
    """
    betting, goal = options.read_solving(pot, stack, given)
    run, breakdown = Run.checked(seed, threads, progress), choice("by", by, results.FLOPS)
    labels, weights = read_ranges(ranges, (), 2)
    alike = len(swaps_unseen(weights)) == len(ALL_SWAPS)
    sample = sample_flops(whole_number("flops", flops, 4, DISTINCT_FLOPS), run.seed, alike)
    spot = Spot(labels, weights, sample.flops[0], betting)
    followed = line_to_decision(spot, line)
    if followed.board != spot.board:
        raise InputError("Over many flops, the line must end on the flop.", argument="line")
    solver = _FlopSolver(spot, sample.flops, followed.text, goal, run)
    # The flop with the most suits has the most boards.
    largest = min(sample.flops, key=texture_of)
    goal.check_memory(solver.on(largest).game())
    # The flops take turns and share the threads, so that only one is in memory at a time.
    return Job(partial(_answer, solver, sample, breakdown), replace(run, threads=1))
