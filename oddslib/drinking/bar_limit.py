"""How much each player drinks in Bar Limit."""

from typing import Annotated, Unpack

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.drinking import options, results
from oddslib.drinking.setups import BarSetup
from oddslib.drinking.single_games import checked_game_count, game_rows, story_rows
from oddslib.drinking.summaries import GameSampler, Summary
from oddslib.errors import InputError, choice, whole_number
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import MAX_COUNT, Progress, Run, Seed, Stop, Threads
from oddslib.options import Option, with_keywords
from oddslib.strategies.pace import default_count

DEFAULT_GAMES = 10_000
_SUMMARIES = {
    "player": Summary.by_player,
    "shots": Summary.by_shots,
    "hand": Summary.by_hand,
    "host": Summary.by_host,
}
_ROW_KINDS = (*_SUMMARIES, "game", "story")

Games = Annotated[int | None, Option("How many games to play. Default: 10,000.")]


@analysis(
    command="shots",
    subject="Drinking games",
    games="Bar Limit",
    examples=[
        "--players 4 --beers 6 --tolerance 3+-1 cans",
        "--beers 2 4 6 12 --by host",
        "--strategy tight loose caller --tolerance 24 18+-4 none --target leader --limit pot",
        "--players 3 --beers 1 --no-winner-shot --by story",
    ],
    results=results.EXPECTED_SHOTS,
)
@with_keywords(options.BarTable, options.DEFAULTS)
def expected_shots(
    players: options.Players = None,
    *,
    by: Annotated[str, Option("What the rows are.", choices=_ROW_KINDS)] = "player",
    game: Annotated[int | None, Option("Which game the story tells. Default: 1.")] = None,
    games: Games = None,
    precision: Annotated[
        float | None, Option("Play until every player's shots have this standard error.")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
    **table: Unpack[options.BarTable],
) -> Job:
    """How much each player drinks in a game of Bar Limit.

    With one seed, every `by` describes the same games. To start in the middle of one, give each
    player's `stack` and what they have `drunk`, with the `button` and any shots `carried`. The
    figures are then for the rest of the game, but earlier drinks count towards the `threshold`.

    Returns
    -------
    DataFrame
        By "player", one row per seat. `shots` is the mean drunk in a game, with its error and
        interval. It is the sum of `round_shots`, `winner_shots` and `assigned_shots`, and comes
        again as quantiles, US `standard_drinks` and `uk_units`. The chances are of going
        `over_threshold`, and of each end: `win`, `dry`, `forced_out` and `withdrew`.

        By "shots", the `probability` of each amount and of `at_least` that, for each player and
        the heaviest drinker. By "hand", the chance of being `still_in` after each. By "host",
        one row per `measure` of the game, such as cans opened and hours. By "game", one row per
        game and player. By "story", a single `game`, with one row per hand and player.

    Examples
    --------
    >>> from oddslib import Drinker
    >>> table = [Drinker(beers=2, tolerance=18), Drinker(stack=30, strategy="caller")]
    >>> result = expected_shots(table, games=1000, seed=1)
    >>> bool(result["shots_p90"][0] <= 18)
    True
    >>> expected_shots(4, by="host", games=100, seed=1)["measure"].tolist()[:3]
    ['cans brought', 'cans opened', 'cans left over']
    """
    setup, by = BarSetup.read(players, table), choice("by", by, _ROW_KINDS)
    stop = Stop.checked("games", games, precision, default_count(DEFAULT_GAMES, setup.entries))
    run = Run.checked(seed, threads, progress).on_one_thread_if(setup.runs_python)
    if game is not None and by != "story":
        raise InputError(
            "game chooses the game that by='story' tells. For a count, use games.", argument="game"
        )
    number = whole_number("game", 1 if game is None else game, 1, MAX_COUNT)
    count = checked_game_count(setup, stop) if by == "game" else 0

    def answer(executor: Executor) -> Answer:
        if by == "story":
            columns = story_rows(setup, number, run.seed)
        elif by == "game":
            columns = game_rows(setup, count, executor)
        else:
            sampler = GameSampler(setup)
            columns = _SUMMARIES[by](Summary(sampler, *executor.sample("games", sampler, stop)))
        return Answer(columns, results.EXPECTED_SHOTS[by], **setup.record)

    return Job(answer, run)
