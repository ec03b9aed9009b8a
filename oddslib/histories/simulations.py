"""Hands between strategies, listed or written as PHH."""

from collections import defaultdict, deque
from typing import Annotated

import numpy as np

from oddslib._ext.table.stepper import Stepper
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.engine.games import GAMES
from oddslib.engine.rules import RulesLike, Stack, chips_for, read_rules, setup_for
from oddslib.errors import PathLike, whole_number
from oddslib.histories import results
from oddslib.histories.files import checked_target, save
from oddslib.histories.rows import Columns, add_rows, joined, packed
from oddslib.histories.writing import check_writable, hand_text
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.options import Progress, Run, Seed
from oddslib.options import Option
from oddslib.strategies.registry import label, numbered
from oddslib.strategies.seating import Strategies, read_entries, runs_python, seat_players

MAX_HANDS = 100_000
_HANDS_IN_STEP = 200


@analysis(
    command="simulate",
    subject="Hand histories",
    games="hold'em",
    examples=["tight loose --hands 5", "tight loose maniac --limit fixed --out hands.phhs"],
    results=results.SIMULATE,
)
def simulate(
    strategies: Strategies,
    rules: RulesLike = None,
    *,
    stack: Stack = 100,
    hands: Annotated[int, Option(f"How many hands to play, up to {MAX_HANDS:,}.", float)] = 10,
    out: Annotated[
        PathLike | None,
        Option("A .phhs file to write the hands to, or .phh for one hand.", files="written"),
    ] = None,
    overwrite: Annotated[bool, Option("Replace that file if it exists.", bool)] = False,
    seed: Seed = None,
    progress: Progress = None,
) -> Job:
    """Play hands between strategies and list them, or write them as PHH.

    The last strategy has the first button, which moves left after each hand. To learn which
    strategy wins, use `compare`. Pot-limit hands are written as no limit, as PHH has no code
    for them.

    Returns
    -------
    DataFrame
        A row a player and hand, with the columns of `replay`. Stacks are in chips.

    Examples
    --------
    >>> simulate(["tight", "loose"], hands=2, seed=1)[["hand_id", "seat", "player"]]
      hand_id  seat player
    0       1     0  tight
    1       1     1  loose
    2       2     0  loose
    3       2     1  tight
    """
    entries, table = read_entries(strategies), read_rules(rules)
    setup, seats = setup_for(table, len(entries)), len(entries)
    stacks = [chips_for(stack, table)] * seats
    count, run = whole_number("hands", hands, 1, MAX_HANDS), Run.checked(seed, 1, progress)
    target = None if out is None else checked_target(out, count, overwrite)
    if target:
        check_writable(table)
    # Seating checks that a user's strategy can be copied.
    seat_players(entries, table.game)

    def play(state: State) -> Steps:
        if runs_python(entries):
            # What a user's strategy has learned from earlier hands is not saved.
            state.clear()
        names = deque(numbered([label(entry) for entry in entries]))
        players = deque(seat_players(entries, table.game)[0])
        rng, done = np.random.default_rng(run.seed), len(state) * _HANDS_IN_STEP
        columns: Columns = defaultdict(list)
        for number in range(1, count + 1):
            deck, choices = rng.permutation(52), int(rng.integers(2**63))
            if number > done:
                holes = deck[: seats * GAMES[setup.game].hole_size].reshape(seats, -1).tolist()
                stepper = Stepper(setup, stacks, holes, deck[-5:].tolist(), choices)
                while not stepper.over:
                    stepper.step(players)
                views = [stepper.view(seat) for seat in range(seats)]
                ends = views[0].stacks
                add_rows(
                    columns,
                    str(number),
                    "finished",
                    player=names,
                    starting_stack=stacks,
                    finishing_stack=ends,
                    net=[end - stacks[0] for end in ends],
                    recorded_stack=list(map(float, ends)),
                    cards=["".join(view.cards) for view in views],
                )
                if target:
                    showdown = stepper.showdown()
                    columns["text"].append(hand_text(table, stacks, views, showdown, number, names))
                if number % _HANDS_IN_STEP == 0 or number == count:
                    state[str(len(state))] = packed(columns)
                    columns.clear()
                yield number, count
            names.rotate(-1)
            players.rotate(-1)

    def answer(executor: Executor) -> Answer:
        columns = joined(executor.iterate("hands", "hands", play))
        if target:
            save(columns.pop("text"), target, overwrite)
        return Answer(columns, seed=run.seed, rules=table)

    return Job(answer, run)
