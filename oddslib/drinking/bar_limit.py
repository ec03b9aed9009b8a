"""How much each player drinks in Bar Limit."""

from collections.abc import Sequence
from typing import Annotated

from oddslib._ext.drinking.bar_limit import TARGETS
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.drinking import results
from oddslib.drinking.alcohol import Abv
from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.habits import Habit
from oddslib.drinking.seating import per_seat
from oddslib.drinking.setups import BarSetup
from oddslib.drinking.stories import checked_game_count, game_rows, story_rows
from oddslib.drinking.summaries import GameSampler, Summary
from oddslib.drinking.tolerances import Tolerance
from oddslib.engine.rules import Limit
from oddslib.errors import InputError, choice, whole_number
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import MAX_COUNT, Progress, Run, Seed, Stop, Threads
from oddslib.options import Option
from oddslib.strategies.registry import StrategyLike

DEFAULT_GAMES = 10_000
_SUMMARIES = {
    "player": Summary.by_player,
    "shots": Summary.by_shots,
    "hand": Summary.by_hand,
    "host": Summary.by_host,
}
_ROW_KINDS = (*_SUMMARIES, "game", "story")

Games = Annotated[int | None, Option("How many games to play. Default: 10,000.", float)]
_Habits = Habit | Sequence[Habit]


@analysis(
    command="shots",
    subject="Drinking games",
    games="Bar Limit",
    examples=[
        "--players 4 --beers 6",
        "--beers 2 4 6 12 --by host",
        "--strategy tight loose caller --tolerance 24 18+-4 none --target leader --limit pot",
        "--players 3 --beers 1 --no-winner-shot --by story",
    ],
    results=results.EXPECTED_SHOTS,
)
def expected_shots(
    players: Annotated[
        int | Sequence[Drinker] | None,
        Option("How many play, from 2 to 10; in Python also a list of Drinker. Default: 4.", float),
    ] = None,
    *,
    beers: Annotated[float | Sequence[float] | None, per_seat("Cans brought (default 6).")] = None,
    strategy: Annotated[
        StrategyLike | Sequence[StrategyLike] | None,
        per_seat("How they play (default tight).", str),
    ] = None,
    tolerance: Annotated[
        Tolerance | Sequence[Tolerance],
        per_seat("The most shots that they will drink: 18, 12-24, 18+-4 or none (default).", str),
    ] = None,
    assign_share: Annotated[
        float | Sequence[float] | None,
        per_seat("The share of winnings that they assign (default 0.5)."),
    ] = None,
    target: Annotated[
        str | Sequence[str] | None, per_seat("Who gets the shots (default spread).", str, TARGETS)
    ] = None,
    bet_mistakes: Annotated[
        float | Sequence[float] | None,
        per_seat("Assumed chance of a random action, for each standard drink (default 0)."),
    ] = None,
    assign: Annotated[_Habits, per_seat("Your own assigning, as module:function.", str)] = None,
    decline: Annotated[_Habits, per_seat("Your own declining, as module:function.", str)] = None,
    withdraw: Annotated[_Habits, per_seat("Your own withdrawing, likewise.", str)] = None,
    name: Annotated[str | Sequence[str] | None, per_seat("What to call them.", str)] = None,
    limit: Limit = "fixed",
    bet: Annotated[
        int, Option("The least bet, in shots. Fixed limit doubles it on the turn.", float)
    ] = 1,
    can_oz: Annotated[float, Option("A can's size, in fluid ounces.", float)] = 12,
    shot_oz: Annotated[float, Option("A shot's size, in fluid ounces.", float)] = 1,
    abv: Abv = 0.05,
    round_shot: Annotated[bool, Option("Whether all drink a shot before each hand.", bool)] = True,
    winner_shot: Annotated[bool, Option("Whether a pot's winner drinks a shot.", bool)] = True,
    threshold: Annotated[
        float, Option("The US standard drinks that over_threshold refers to.", float)
    ] = 4,
    minutes_per_hand: Annotated[float, Option("How long a hand is taken to last.", float)] = 2,
    by: Annotated[str, Option("What the rows are.", choices=_ROW_KINDS)] = "player",
    game: Annotated[int | None, Option("Which game the story tells. Default: 1.", float)] = None,
    games: Games = None,
    precision: Annotated[
        float | None, Option("Play until every player's shots have this standard error.", float)
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """How much each player drinks in a game of Bar Limit.

    With one seed, every `by` describes the same games.

    Returns
    -------
    DataFrame
        By "player", a row a seat. `shots` is the mean drunk in a game, with its error and
        interval. It is the sum of `round_shots`, `winner_shots` and `assigned_shots`, and comes
        again as quantiles, US `standard_drinks` and `uk_units`. The chances are of going
        `over_threshold`, and of each end: `win`, `dry`, `forced_out` and `withdrew`.

        By "shots", the `probability` of each amount and of `at_least` that, for each player and
        the heaviest drinker. By "hand", the chance of being `still_in` after each. By "host", a
        row a `measure` of the night, such as cans opened and hours. By "game", a row a game and
        player. By "story", one `game` with a row a hand and player.

    Examples
    --------
    >>> table = [Drinker(beers=2, tolerance=18), Drinker(stack=30, strategy="caller")]
    >>> result = expected_shots(table, games=1000, seed=1)
    >>> bool(result["shots_p90"][0] <= 18)
    True
    >>> expected_shots(4, by="host", games=100, seed=1)["measure"].tolist()[:3]
    ['cans brought', 'cans opened', 'cans left over']
    """
    setup, by = BarSetup.read(locals()), choice("by", by, _ROW_KINDS)
    stop = Stop.checked("games", games, precision, DEFAULT_GAMES)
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
            sampled = executor.sample("games", GameSampler(setup), stop)
            columns = _SUMMARIES[by](Summary(setup, *sampled))
        return Answer(columns, seed=run.seed, **setup.record)

    return Job(answer, run)
