"""Hands between strategies, listed or written as PHH."""

from collections.abc import Sequence
from operator import add, sub
from typing import Annotated, Any

import numpy as np

from oddslib._ext.histories.playback import Playback
from oddslib._ext.table.stepper import Stepper
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.engine.amounts import in_chips
from oddslib.engine.games import GAMES
from oddslib.engine.rules import (
    RulesLike,
    Stack,
    chips_for,
    read_rules,
    setup_for,
)
from oddslib.errors import PathLike, whole_number
from oddslib.histories import results
from oddslib.histories.batches import Found, packed, parts, unpacked
from oddslib.histories.equities import adjust_all_ins
from oddslib.histories.payments import shared_fees
from oddslib.histories.record import Record, stakes_name
from oddslib.histories.replaying import Outcome
from oddslib.histories.rows import batch_rows, table_columns
from oddslib.histories.writing import hand_text, phh_path, save
from oddslib.machine import collector_paused
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.options import Progress, Run, Seed
from oddslib.options import Option
from oddslib.strategies.registry import label, numbered
from oddslib.strategies.seating import (
    Player,
    Strategies,
    check_entries,
    read_entries,
    runs_python,
    seat_players,
)

MAX_HANDS = 100_000
_HANDS_IN_BATCH = 500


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
    hands: Annotated[int, Option(f"How many hands to play, up to {MAX_HANDS:,}.")] = 10,
    out: Annotated[
        PathLike | None,
        Option("A .phhs file to write the hands to, or .phh for one hand.", files="written"),
    ] = None,
    overwrite: Annotated[bool, Option("Replace that file if it exists.")] = False,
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

    stakes, blinds = setup.stakes, [in_chips(blind, setup.stakes.scale) for blind in table.blinds]
    small, big = (stakes.min_bet, stakes.big_bet) if table.limit == "fixed" else blinds
    name = stakes_name(table.game, table.limit, small, big, stakes.scale)
    described = blinds[1], int(seats > 2), name, "chips"

    def outcome(ended: Stepper, names: Sequence[str]) -> Outcome:
        """What replaying the hand would give."""
        (moves, holes, board), won = ended.record(), ended.won
        playback = Playback(setup, stacks, 0, moves, True)
        net = list(map(sub, won, playback.put_in))
        record = Record(setup, stakes.scale, names, stacks, moves, holes, [board], *described)
        record.finishing_stacks = [chips / stakes.scale for chips in map(add, stacks, net)]
        if dealt > 2:
            record.discards = [ended.discards(seat) for seat in range(seats)]
        return Outcome(record, playback, "finished", net, net, shared_fees(-sum(net), won), won)

    # The hands are freed before the collector resumes, so it never has to look through them.
    @collector_paused()
    def played(players: list[Player], deals: Sequence[tuple[int, Any, int]]) -> State:
        batch, texts = [], []
        for number, shuffled, choices in deals:
            deck, turn = shuffled.tolist(), (number - 1) % seats
            holes = [deck[at : at + dealt] for at in range(0, seats * dealt, dealt)]
            hand = Stepper(setup, stacks, holes, deck[-5:], choices >> 1)
            names = labels[turn:] + labels[:turn]
            if not hand.over:
                hand.step(players[turn:] + players[:turn], to_end=True)
            batch.append(Found(str(number), outcome(hand, names)))
            if target:
                texts.append(hand_text(table, stacks, hand, number, names))
        adjust_all_ins([each.outcome for each in batch if each.outcome], run)
        return batch_rows(batch) | {"phh": packed(texts)}

    def steps(state: State) -> Steps:
        if runs_python(entries):
            # What a user's strategy has learned from earlier hands is not saved.
            state.clear()
        players, rng = seat_players(entries, table.game)[0], np.random.default_rng(run.seed)
        for part, first in enumerate(range(0, count, _HANDS_IN_BATCH)):
            numbers = range(first + 1, min(first + _HANDS_IN_BATCH, count) + 1)
            deals = [(n, rng.permutation(52), rng.bit_generator.random_raw()) for n in numbers]
            if f"hands {part}" not in state:
                saved = played(players, deals)
                state.update({f"{name} {part}": array for name, array in saved.items()})
                yield numbers[-1], count

    def answer(executor: Executor) -> Answer:
        state = executor.iterate("hands", "hands", steps)
        if target:
            save((text for part in parts(state, "phh") for text in unpacked(part)), target)
        return Answer(table_columns(state), results.SIMULATE, rules=table)

    return Job(answer, run)
