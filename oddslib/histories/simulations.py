"""Hands between strategies, listed or written as PHH."""

from collections import deque
from dataclasses import replace
from typing import Annotated

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib._ext.histories.playback import Playback
from oddslib._ext.table.stepper import Stepper
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.notation import CARD_NAMES
from oddslib.engine.games import GAMES
from oddslib.engine.rules import RulesLike, Stack, chips_for, read_rules, setup_for
from oddslib.errors import PathLike, whole_number
from oddslib.histories import results
from oddslib.histories.batches import Found, packed, parts, unpacked
from oddslib.histories.equities import BOARD_SIZES, adjust_all_ins
from oddslib.histories.phh import read_record
from oddslib.histories.record import BOARD, CALL, DISCARD, FOLD, RAISE, Record, Step
from oddslib.histories.replaying import Outcome
from oddslib.histories.rows import batch_rows, table_columns
from oddslib.histories.saving import checked_target, save
from oddslib.histories.writing import hand_fields, hand_text
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.options import Progress, Run, Seed
from oddslib.options import Option
from oddslib.strategies.registry import label, numbered
from oddslib.strategies.seating import Strategies, read_entries, runs_python, seat_players

MAX_HANDS = 100_000
_HANDS_IN_BATCH = 200
_VERBS = {"fold": FOLD, "check": CALL, "call": CALL, "bet": RAISE, "raise": RAISE}
_CARDS = {name: card for card, name in enumerate(CARD_NAMES)}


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
        One row per player and hand, with the columns of `replay`. Stacks are in chips.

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
    # Seating checks that a user's strategy can be copied.
    seat_players(entries, table.game)

    def steps(state: State) -> Steps:
        if runs_python(entries):
            # What a user's strategy has learned from earlier hands is not saved.
            state.clear()
        names = deque(numbered([label(entry) for entry in entries]))
        players = deque(seat_players(entries, table.game)[0])
        rng, done = np.random.default_rng(run.seed), sum(map(len, parts(state, "hands")))
        batch: list[Found] = []
        texts: list[str] = []
        first: Record | None = None
        for number in range(1, count + 1):
            deck, choices = rng.permutation(52), int(rng.integers(2**63))
            if number > done:
                holes = deck[: seats * GAMES[setup.game].hole_size].reshape(seats, -1).tolist()
                stepper = Stepper(setup, stacks, holes, deck[-5:].tolist(), choices)
                while not stepper.over:
                    stepper.step(players)
                if target or not first:
                    fields = hand_fields(table, stacks, stepper, number, names)
                    texts.append(hand_text(table, fields))
                    first = first or read_record(fields)
                batch.append(Found(str(number), _outcome(first, stepper, list(names))))
                if len(batch) == _HANDS_IN_BATCH or number == count:
                    adjust_all_ins([found.outcome for found in batch if found.outcome], run)
                    saved = batch_rows(batch) | {"phh": packed(texts if target else [])}
                    part = (number - 1) // _HANDS_IN_BATCH
                    state.update({f"{name} {part}": array for name, array in saved.items()})
                    batch, texts = [], []
                yield number, count
            names.rotate(-1)
            players.rotate(-1)

    def answer(executor: Executor) -> Answer:
        state = executor.iterate("hands", "hands", steps)
        if target:
            save(
                (text for part in parts(state, "phh") for text in unpacked(part)), target, overwrite
            )
        return Answer(table_columns(state), seed=run.seed, rules=table)

    return Job(answer, run)


def _outcome(like: Record, ended: Stepper, names: list[str]) -> Outcome:
    """What replaying the hand's PHH would give, but sooner. `like` is a hand at the same table."""
    view, seats = ended.view(0), range(len(names))
    board, ends = tuple([_CARDS[name] for name in view.board]), view.stacks
    discards = [ended.discards(seat) for seat in seats] if like.discards else []
    bets: dict[str, list[Step]] = {street: [] for street in STREETS}
    for street, seat, kind, amount in view.actions:
        bets[street].append((_VERBS[kind], seat, amount, 0, ""))
    steps: list[Step] = []
    for at, street in enumerate(STREETS):
        if 0 < BOARD_SIZES[at] <= len(board):
            steps.append((BOARD, 0, BOARD_SIZES[at] - BOARD_SIZES[at - 1], 0, ""))
        steps += [(DISCARD, seat, 1, 0, "") for seat, own in enumerate(discards) if len(own) > at]
        steps += bets[street]
    holes = [tuple(ended.held(seat)) for seat in seats]
    record = replace(
        like, players=names, holes=holes, boards=[board], discards=discards, finishing_stacks=ends
    )
    stacks = [stack or 0 for stack in like.stacks]
    net = [end - start for end, start in zip(ends, stacks, strict=True)]
    playback = Playback(like.setup, stacks, 0, steps, True)
    return Outcome(record, playback, "finished", net, net, [0] * len(net))
