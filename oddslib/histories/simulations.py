"""Hands between strategies, listed or written as PHH."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from operator import add, sub
from typing import Annotated, NamedTuple

import numpy as np

from oddslib._ext.histories.playback import Playback
from oddslib._ext.table.stepper import Stepper
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.engine.games import GAMES
from oddslib.engine.rules import (
    Rules,
    RulesLike,
    Stack,
    big_blind_chips,
    chips_for,
    read_rules,
    setup_for,
)
from oddslib.errors import PathLike, whole_number
from oddslib.histories import results
from oddslib.histories.batches import Found, packed, parts, unpacked
from oddslib.histories.equities import adjust_all_ins
from oddslib.histories.payments import shared_fees
from oddslib.histories.phh import read_record
from oddslib.histories.record import Record
from oddslib.histories.replaying import Outcome
from oddslib.histories.rows import batch_rows, table_columns
from oddslib.histories.writing import hand_fields, hand_text, phh_path, save
from oddslib.machine import collector_paused
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.options import Progress, Run, Seed
from oddslib.options import Option
from oddslib.strategies.registry import label, numbered
from oddslib.strategies.seating import (
    Strategies,
    check_entries,
    read_entries,
    runs_python,
    seat_players,
)

MAX_HANDS = 100_000
_HANDS_IN_BATCH = 500


class _Played(NamedTuple):
    number: int
    names: tuple[str, ...]
    ended: Stepper


@analysis(
    command="simulate",
    subject="Hand histories",
    games="hold'em and Shrinkage",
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
        One row per player and hand, with the columns of `replay`. `net` is after any rake.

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
    target = None if out is None else phh_path(out, "out", count, overwrite)
    check_entries(entries, table.game, table.limit)
    # Seating checks that a user's strategy can be copied.
    seat_players(entries, table.game)
    labels, dealt = numbered([label(entry) for entry in entries]), GAMES[table.game].hole_size

    def steps(state: State) -> Steps:
        if runs_python(entries):
            # What a user's strategy has learned from earlier hands is not saved.
            state.clear()
        names, players = deque(labels), deque(seat_players(entries, table.game)[0])
        rng, done = np.random.default_rng(run.seed), sum(map(len, parts(state, "hands")))
        batch: list[_Played] = []
        for number in range(1, count + 1):
            deck, choices = rng.permutation(52).tolist(), rng.bit_generator.random_raw() >> 1
            if number > done:
                holes = [deck[at : at + dealt] for at in range(0, seats * dealt, dealt)]
                stepper = Stepper(setup, stacks, holes, deck[-5:], choices)
                if not stepper.over:
                    stepper.step(players, to_end=True)
                batch.append(_Played(number, tuple(names), stepper))
                if len(batch) == _HANDS_IN_BATCH or number == count:
                    with collector_paused():
                        saved = _saved(batch, table, stacks, run, with_text=target is not None)
                    part = (number - 1) // _HANDS_IN_BATCH
                    state.update({f"{name} {part}": array for name, array in saved.items()})
                    batch = []
                    yield number, count
            names.rotate(-1)
            players.rotate(-1)

    def answer(executor: Executor) -> Answer:
        state = executor.iterate("hands", "hands", steps)
        if target:
            save((text for part in parts(state, "phh") for text in unpacked(part)), target)
        return Answer(table_columns(state), results.SIMULATE, rules=table)

    return Job(answer, run)


def _saved(
    batch: Sequence[_Played], rules: Rules, stacks: list[int], run: Run, with_text: bool
) -> State:
    """The rows that replaying these hands would give, and their PHH if it is wanted."""
    fields = [
        hand_fields(rules, stacks, ended, number, names)
        for number, names, ended in (batch if with_text else batch[:1])
    ]
    setup = batch[0].ended.setup
    like = replace(
        read_record(fields[0]),
        setup=setup,
        scale=setup.stakes.scale,
        big_blind=big_blind_chips(rules),
    )
    outcomes = [_outcome(like, stacks, hand) for hand in batch]
    adjust_all_ins(outcomes, run)
    found = [Found(str(hand.number), each) for hand, each in zip(batch, outcomes, strict=True)]
    texts = [hand_text(rules, each) for each in fields if with_text]
    return batch_rows(found) | {"phh": packed(texts)}


def _outcome(like: Record, stacks: list[int], hand: _Played) -> Outcome:
    """`like` is a hand at the same table."""
    (steps, holes, board), won = hand.ended.record(), hand.ended.won
    playback = Playback(like.setup, stacks, 0, steps, True)
    net = list(map(sub, won, playback.put_in))
    table = like.big_blind, like.big_blind_seat, like.stakes, like.currency
    record = Record(like.setup, like.scale, hand.names, stacks, steps, holes, [board], *table)
    record.finishing_stacks = [chips / like.scale for chips in map(add, stacks, net)]
    if like.discards:
        record.discards = [hand.ended.discards(seat) for seat in range(len(stacks))]
    return Outcome(record, playback, "finished", net, net, shared_fees(-sum(net), won), won)
