"""Hands between strategies, listed or written as PHH."""

import math
from operator import sub
from typing import Annotated, Any

import numpy as np

from oddslib._ext.histories.playback import Playback
from oddslib._ext.table.stepper import Stepper
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.notation import card_text
from oddslib.engine.amounts import in_chips
from oddslib.engine.games import GAMES
from oddslib.engine.positions import position_names
from oddslib.engine.rules import RulesLike, Stack, chips_for, read_rules, setup_for
from oddslib.errors import PathLike, whole_number
from oddslib.histories import results
from oddslib.histories.batches import packed, parts, saved_items
from oddslib.histories.equities import adjust_all_ins, is_early_all_in
from oddslib.histories.payments import shared_fees
from oddslib.histories.record import Record, stakes_name
from oddslib.histories.replaying import Outcome
from oddslib.histories.rows import (
    BLANK_HAND,
    amount_writer,
    cards_shown,
    packed_hands,
    table_columns,
)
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
    described, positions = (blinds[1], int(seats > 2), name, "chips"), tuple(position_names(seats))
    usual = BLANK_HAND | {
        "status": "finished",
        "stakes": name,
        "currency": "chips",
        "scale": stakes.scale,
        "big_blind": blinds[1],
        "position": positions,
        "starting_stack": stacks,
    }

    def row(ended: Stepper, all_ins: list[tuple[dict[str, Any], Outcome]]) -> dict[str, Any]:
        """What replaying the hand would give. Only an all-in needs a record, to find its pots."""
        (moves, holes, board), won = ended.record(), ended.won
        playback, shown = Playback(setup, stacks, 0, moves, True), card_text(board) if board else ""
        net = list(map(sub, won, playback.put_in))
        found: dict[str, Any] = usual | {
            "cards": list(map(cards_shown, holes)),
            "board": shown,
            "line": playback.line(positions, shown, amount_writer(stakes.scale)),
            "pot_type": playback.pot_type,
            "net": net,
            "all_in_net": net,
            "rake": shared_fees(-sum(net), won),
        }
        if dealt > 2:
            found["discards"] = [card_text(ended.discards(seat)) for seat in range(seats)]
        elif is_early_all_in(playback):
            record = Record(setup, stakes.scale, labels, stacks, moves, holes, [board], *described)
            all_ins.append((found, Outcome(record, playback, "finished", net, net, found["rake"])))
        return found

    # The hands are freed before the collector resumes, so it never has to look through them.
    @collector_paused()
    def played(players: list[Player], numbers: range, rng: np.random.Generator) -> State:
        # A shorter run has the same first hands.
        seeds = rng.integers(2**63, size=_HANDS_IN_BATCH).tolist()
        decks = rng.permuted(np.tile(np.arange(52), (len(numbers), 1)), axis=1)
        holes = decks[:, : seats * dealt].reshape(-1, seats, dealt).tolist()
        boards = decks[:, -5:].tolist()
        turns = [(labels[at:] + labels[:at], players[at:] + players[:at]) for at in range(seats)]
        rows, texts, all_ins = [], [], list[Any]()
        for number, cards, board, own in zip(numbers, holes, boards, seeds, strict=False):
            hand = Stepper(setup, stacks, cards, board, own)
            names, seated = turns[(number - 1) % seats]
            if not hand.over:
                hand.step(seated, to_end=True)
            rows.append(found := row(hand, all_ins))
            found["hand_id"], found["player"] = str(number), names
            if target:
                texts.append(hand_text(table, stacks, hand, number, names))
        adjust_all_ins([outcome for _, outcome in all_ins], run)
        for found, outcome in all_ins:
            found |= {"all_in": outcome.all_in_street, "all_in_net": outcome.all_in_net}
        return packed_hands(rows) | {"phh": packed(texts)}

    def steps(state: State) -> Steps:
        if runs_python(entries):
            # What a user's strategy has learned from earlier hands is not saved.
            state.clear()
        (players,) = seat_players(entries, table.game)
        for part in range(len(parts(state, "hands")), math.ceil(count / _HANDS_IN_BATCH)):
            numbers = range(1, count + 1)[part * _HANDS_IN_BATCH :][:_HANDS_IN_BATCH]
            saved = played(players, numbers, np.random.default_rng([run.seed, part]))
            state |= {f"{name} {part}": array for name, array in saved.items()}
            yield numbers[-1], count

    def answer(executor: Executor) -> Answer:
        state = executor.iterate("hands", "hands", steps)
        if target:
            save(saved_items(state, "phh"), target)
        columns = table_columns(state)
        for own, recorded in ("net", "recorded_net"), ("finishing_stack", "recorded_stack"):
            columns[recorded] = columns[own].astype(float)
        return Answer(columns, results.SIMULATE, rules=table)

    return Job(answer, run)
