"""Tournaments: play to one winner while the blinds rise."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from oddslib._ext.tournaments.freezeout import Freezeout
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.engine.amounts import MAX_CHIPS, as_typed, checked_amount, exact_chips, in_chips
from oddslib.engine.rules import (
    Rules,
    RulesLike,
    Setup,
    big_blind_chips,
    checked_seats,
    chips_for,
    read_rules,
    setup_for,
)
from oddslib.errors import InputError, is_list, one_each, quoted, real_number, switch, whole_number
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import chance_estimate, mean_estimate, side_columns
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option
from oddslib.strategies.pace import chunk_limit, default_count
from oddslib.strategies.registry import label, numbered
from oddslib.strategies.seating import (
    Entry,
    Strategies,
    check_entries,
    read_entries,
    runs_python,
    seat_players,
)
from oddslib.tournaments import results
from oddslib.tournaments.prizes import Prizes, read_prizes

DEFAULT_GAMES = 5000
DEFAULT_LEVEL_HANDS = 20
# A game is never cut short, so its length is bounded by when the blinds outgrow every stack.
MAX_HANDS = 50_000


@dataclass(frozen=True)
class _Games:
    """Its tally has one row per entry: counts of each place, then the hands and their squares."""

    entries: Sequence[Entry]
    game: str
    levels: Sequence[Sequence[Setup]]
    hands_per_level: float
    chips: Sequence[int]
    dead_button: bool

    @property
    def chunk_range(self) -> tuple[int, int]:
        decisions = len(self.levels) * max(self.hands_per_level, 1) * len(self.entries)
        most = (1000 if runs_python(self.entries) else 150_000) / decisions
        return 200, chunk_limit(int(most), self.entries)

    def __call__(self, chunk: Chunk) -> Tally:
        (players,) = seat_players(self.entries, self.game)
        table = Freezeout(self.levels, self.hands_per_level, self.chips, players, self.dead_button)
        *places, hands = table.play_games(chunk.seed, chunk.size).T
        length = [hands.sum(), (hands * hands).sum()]
        return np.array([[*np.bincount(own - 1, minlength=len(places)), *length] for own in places])

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(chance_estimate(tally[:, 0], count).stderr.max())


def _levels(rules: Rules, schedule: Any, growth: float, total_chips: int) -> list[Rules]:
    """The rules at each level, until the small blind is every chip in play."""
    if schedule is not None and not is_list(schedule):
        raise InputError(f"Give the schedule as a list of big blinds, not {quoted(schedule)}.")
    if rules.rake:
        raise InputError("A tournament's pots have no rake. Leave it out.", argument="rake")
    scale, first = rules._scale, big_blind_chips(rules)
    bigs = [first]
    for big in () if schedule is None else schedule:
        what = "Each big blind in the schedule"
        if (chips := exact_chips(checked_amount(what, big, bigs[-1] / scale), scale)) is None:
            raise InputError(f"{what} must be whole, as the first blinds are, not {big}.")
        bigs.append(chips)
    exact = float(bigs[-1])
    while bigs[-1] < min(2 * total_chips, MAX_CHIPS):
        exact *= growth
        bigs.append(min(round(exact), MAX_CHIPS))

    def scaled(amount: float, big: int) -> Any:
        return as_typed(min(in_chips(amount, scale) * big // first, MAX_CHIPS), scale)

    return [
        dataclasses.replace(
            rules,
            blinds=(scaled(rules.blinds[0], big), as_typed(big, scale)),
            ante=scaled(rules.ante, big),
            big_blind_ante=scaled(rules.big_blind_ante, big),
            straddle=scaled(rules.straddle, big) if 2 * big <= MAX_CHIPS else 0,
        )
        for big in bigs
    ]


@analysis(
    command="tournament",
    subject="Tournaments",
    games="hold'em, Shrinkage",
    examples=[
        "tight loose maniac caller --stack 50 --level-hands 10",
        "tight tight loose --level-minutes 15 --blinds 25 50 --schedule 100 150 200 400",
        "tight loose loose maniac --stack 20 30 15 40 --prizes 65 35 --dead-button",
    ],
    results=results.TOURNAMENT,
)
def tournament(
    strategies: Strategies,
    rules: RulesLike = None,
    *,
    stack: Annotated[
        float | Sequence[float],
        Option(
            "The starting stack, in big blinds of the first level: one for all, or one per entry.",
            many=True,
            or_one=True,
        ),
    ] = 100,
    level_hands: Annotated[
        int | None, Option("The blinds rise after this many hands. Default: 20.")
    ] = None,
    level_minutes: Annotated[
        float | None, Option("The blinds rise after this many minutes instead.")
    ] = None,
    minutes_per_hand: Annotated[float, Option("How long a hand is taken to last.")] = 2,
    schedule: Annotated[
        Sequence[int] | None,
        Option(
            "The big blinds after the first. The other forced bets rise in proportion.", many=True
        ),
    ] = None,
    blind_growth: Annotated[
        float, Option("The factor between levels, once the schedule runs out.")
    ] = 1.5,
    prizes: Prizes = None,
    dead_button: Annotated[
        bool,
        Option(
            "Always move the big blind to the next player, even if that leaves the small blind "
            "or the button on an empty seat."
        ),
    ] = False,
    games: Annotated[int | None, Option("How many games to play. Default: 5,000.")] = None,
    precision: Annotated[
        float | None, Option("Play until every chance of winning has this standard error.")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """Each player's chance of each place in a one-table tournament.

    Seats are drawn for each game. Of players who go out in one hand, the one who began it with
    more chips places higher.

    Returns
    -------
    DataFrame
        One row per entry: its `strategy`, the chance to `win` with its error and interval, the
        chances `place_1` (the same) to `place_n`, `mean_place`, the game's length as
        `hands_per_game` and `hours`, a `label` that tells equal strategies apart, and the
        starting `stack` in big blinds. With `prizes`, `winnings` is the expected prize.

    Examples
    --------
    >>> result = tournament(["tight", "random", "caller"], games=500, seed=1)
    >>> result["strategy"][result["mean_place"].idxmin()]
    'tight'
    """
    entries, table = read_entries(strategies), read_rules(rules)
    seats = checked_seats(table, len(entries))
    check_entries(entries, table.game, table.limit)
    chips = [chips_for(own, table) for own in one_each("stack", stack, seats)]
    pace = real_number("minutes_per_hand", minutes_per_hand, 0.01, 60)
    if level_minutes is None:
        given = DEFAULT_LEVEL_HANDS if level_hands is None else level_hands
        hands_per_level: float = whole_number("level_hands", given, 1, MAX_HANDS)
    elif level_hands is None:
        hands_per_level = real_number("level_minutes", level_minutes, 0.1, 1e6) / pace
    else:
        raise InputError("Give level_hands or level_minutes, not both.")
    levels = _levels(
        table, schedule, real_number("blind_growth", blind_growth, 1.05, 100), sum(chips)
    )
    if (longest := math.ceil(len(levels) * max(hands_per_level, 1))) > MAX_HANDS:
        raise InputError(
            f"These blinds take {longest:,} hands to outgrow the stacks, over the limit of "
            f"{MAX_HANDS:,}. Use shorter levels or a larger blind_growth."
        )
    setups = [
        [setup_for(level, count, table._scale) for count in range(2, seats + 1)] for level in levels
    ]
    run = Run.checked(seed, threads, progress)
    stop = Stop.checked("games", games, precision, default_count(DEFAULT_GAMES, entries))
    sampler = _Games(
        entries, table.game, setups, hands_per_level, chips, switch("dead_button", dead_button)
    )
    paid = None if prizes is None else np.array(read_prizes(prizes, seats))

    def answer(executor: Executor) -> Answer:
        tally, games = executor.sample("games", sampler, stop)
        counts, places = tally[:, :seats], np.arange(1, seats + 1)
        length = mean_estimate(tally[:, -2], tally[:, -1], games)
        others = {
            **{f"place_{place}": chance_estimate(counts[:, place - 1], games) for place in places},
            "mean_place": mean_estimate(counts @ places, counts @ places**2, games, step=1),
            "hands_per_game": length,
            "hours": length.scaled(pace / 60),
        }
        labels = [label(entry) for entry in entries]
        columns = {
            "strategy": labels,
            "label": numbered(labels),
            "stack": np.array(chips) / big_blind_chips(table),
            **chance_estimate(counts[:, 0], games).columns("win"),
            **side_columns(others, games=games, method="sample"),
        }
        if paid is not None:
            total, squares = ((counts * amounts).sum(axis=1) for amounts in (paid, paid * paid))
            winnings = mean_estimate(total, squares, games, step=paid[0] - paid[-1])
            columns |= side_columns({"winnings": winnings})
        big_blinds = [level.blinds[1] for level in levels]
        return Answer(columns, results.TOURNAMENT, rules=table, big_blinds=big_blinds)

    return Job(answer, run.on_one_thread_if(runs_python(entries)))
