"""Single games of Bar Limit: a row for each, or one told hand by hand."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from oddslib._ext.drinking.bar_state import EXITS
from oddslib._ext.drinking.drinkers import NO_TOLERANCE
from oddslib.cards.hand_values import evaluate
from oddslib.cards.notation import card_text
from oddslib.drinking.quantities import CAUSES
from oddslib.drinking.setups import BarSetup
from oddslib.errors import InputError, counted
from oddslib.montecarlo.chunks import Chunk, kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Stop

MAX_ROWS = 2_000_000
_ENDINGS = {"dry": "is dry", "forced out": "is forced out", "withdrew": "withdraws"}


def checked_game_count(setup: BarSetup, stop: Stop) -> int:
    """The number of games, if a row for each of them and each player is within the limit."""
    seats = len(setup.drinkers)
    if stop.count is None:
        raise InputError(
            "A row for each game needs a number of games, not a precision.", argument="precision"
        )
    if stop.count * seats > MAX_ROWS:
        raise InputError(
            f"{stop.count:,} games of {seats} players pass the limit of {MAX_ROWS:,} rows. "
            "Play fewer games, or use a summary.",
            argument="games",
        )
    return stop.count


def game_rows(setup: BarSetup, count: int, executor: Executor) -> dict[str, Any]:
    rows = executor.rows("rows", "games", setup.play, count, setup.games_per_chunk)
    games = {name: values.T.ravel() for name, values in setup.by_field(rows).items()}
    return {
        "game": np.arange(1, count + 1).repeat(len(setup.drinkers)),
        "player": setup.names * count,
        **{name: games[name] for name in ("shots", *CAUSES)},
        "standard_drinks": games["strong_shots"] * setup.beers.drinks_per_shot,
        "tolerance": np.where(games["tolerance"] == NO_TOLERANCE, np.nan, games["tolerance"]),
        "hands_played": games["hands"],
        "exit": np.array(EXITS, object)[games["exit"]],
        "left_over": games["stack"],
        "drunk_before": games["shots_before"],
        "method": "sample",
    }


def story_rows(setup: BarSetup, game: int, seed: int) -> dict[str, Any]:
    if not setup.round_shot:
        # Such a game may be endless, which compiled play finds far sooner than the telling would.
        setup.play(Chunk(setup.play, 0, 1, seed, game - 1))
    table, rows = setup.table(), []
    table.start(kernel_seed(seed), game - 1)
    if table.over:
        raise InputError("That game ends before its first hand, as people are at their limits.")
    before = [dict.fromkeys(CAUSES, 0)] * len(setup.drinkers)
    while not table.over:
        hand = table.play_hand()
        for seat, cards, put_in, won, _ in hand["hands"]:
            record = hand["records"][seat]
            drank = {cause: record[cause] - before[seat][cause] for cause in CAUSES}
            events = list(_events(hand, seat, drank, setup.names))
            if table.over and EXITS[record["exit"]] == "won":
                events.append("wins the game")
            row = {
                "game": game,
                "hand": record["hands"],
                "player": setup.names[seat],
                "cards": card_text(cards),
                "board": card_text(hand["board"]),
                "put_in": put_in,
                "won": won,
                **drank,
                "stack": record["stack"],
                "drunk": record["shots_before"] + sum(record[cause] for cause in CAUSES),
                "carried": table.carried,
                "story": ", ".join(events),
            }
            rows.append(row)
        before = hand["records"]
    return {name: [row[name] for row in rows] for name in rows[0]} | {"method": "sample"}


def _events(
    hand: dict[str, Any], seat: int, drank: dict[str, int], names: Sequence[str]
) -> Iterator[str]:
    _, cards, put_in, won, live = next(each for each in hand["hands"] if each[0] == seat)
    showdown = sum(each[-1] for each in hand["hands"]) > 1
    holding = f" with {evaluate([*cards, *hand['board']]).category}" if showdown else ""
    if live:
        yield (f"wins {won}" if won else "loses") + holding
    elif put_in or EXITS[hand["records"][seat]["exit"]] != "dry":
        yield "folds"
    else:
        yield "drinks their last shot in the round"
    if drank["winner_shots"]:
        yield "drinks the winner's shot"
    for assigner, taker, shots, drunk in hand["offers"]:
        if assigner == seat:
            yield f"assigns {shots} to {'themself' if taker == seat else names[taker]}"
        elif taker == seat:
            verb = "drinks" if drunk else "declines"
            yield f"{verb} {counted(shots, 'shot')} from {names[assigner]}"
    if ending := _ENDINGS.get(EXITS[hand["records"][seat]["exit"]]):
        yield ending
