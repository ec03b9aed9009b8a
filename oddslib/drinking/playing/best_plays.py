"""How to play Bar Limit: for one seat, for a limit on drinking, or for the whole table."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Unpack

import numpy as np

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.drinking import options
from oddslib.drinking.bar_limit import DEFAULT_GAMES
from oddslib.drinking.playing import results
from oddslib.drinking.playing.advice import advice, in_short
from oddslib.drinking.playing.moderation import moderate_plays, too_few_shots
from oddslib.drinking.playing.plays import Styles
from oddslib.drinking.playing.seat_search import SeatSearch
from oddslib.drinking.playing.table_search import TableSearch
from oddslib.drinking.playing.trials import PlayTrial
from oddslib.drinking.searches import Found, Search, run_search
from oddslib.drinking.seating import read_seat
from oddslib.drinking.setups import BarSetup
from oddslib.errors import InputError, about, is_list, real_number, whole_number
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, side_columns
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option, with_keywords
from oddslib.strategies.pace import default_count, is_slow
from oddslib.strategies.registry import StrategyLike, label, read_strategy
from oddslib.strategies.seating import check_entries, runs_python

MAX_SEARCH_GAMES = 10**9
MAX_STYLES = 20
# By default a search plays this many games for each one that is scored, but no more than make
# so many hands for all the seats together.
_SEARCHED_PER_SCORED = 150
_MOST_HANDS, _MOST_PYTHON_HANDS = 44_000_000, 1_000_000
_PILOT_GAMES, _SLOW_SEARCH_GAMES = 100, 200


@analysis(
    command="best-play",
    subject="Drinking games",
    games="Bar Limit",
    examples=[
        "--players 4 --tolerance 3+-0.7 cans",
        "--tolerance 36+-8 --max-shots 15",
        "--players 3 --beers 2 --tolerance 18+-4 --seat all",
    ],
    results=results.BEST_PLAY,
)
@with_keywords(options.BarTable, options.DEFAULTS)
def best_play(
    players: options.Players = None,
    *,
    seat: Annotated[
        int | str, Option("Whose play to search: a seat from 0, a name, or all for every seat.")
    ] = 0,
    max_shots: Annotated[
        float | None, Option("The most shots that the seat may drink in a game, on average.")
    ] = None,
    styles: Annotated[
        Sequence[StrategyLike] | None,
        Option(
            "The only strategies that the search may bet with. By default it tries every built-in "
            "one, tunes the presets, and may sit hands out.",
            many=True,
        ),
    ] = None,
    games: Annotated[
        int | None, Option("How many fresh games score the result. Default: 10,000.")
    ] = None,
    precision: Annotated[
        float | None, Option("Score until every chance and gain has this standard error.")
    ] = None,
    search_games: Annotated[
        int | None,
        Option(
            "About how many games one seat's search plays. Default: 150 times games, or fewer "
            "where games are long."
        ),
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
    **table: Unpack[options.BarTable],
) -> Job:
    """The best way found to play a seat of Bar Limit, or every seat.

    The search chooses a betting style, when to sit out, how much to assign and to whom, and when
    to leave. What it finds is then scored on fresh games, so the stated gain is not flattered by
    the search.

    Returns
    -------
    DataFrame
        One row per `play` and `player`. The play is "given" or "best". `win` is the chance of
        winning, with its error and interval, and `gain` is that less the given play's. `shots`,
        `standard_drinks` and `over_threshold` are for one game. `advice` says the play in words,
        and `in_short` gives its main points.

        With `max_shots`, more rows follow with the best play for other limits, and for none.
        With ``seat="all"``, `could_gain` is what a fresh search gains for one player if the
        others keep to the best table.

        ``attrs["drinkers"]`` has the arguments of a `Drinker` for each seat, playing as found.

    Examples
    --------
    >>> import oddslib as ol
    >>> result = best_play(2, beers=1, strategy="caller", games=500, search_games=5000, seed=1)
    >>> result["play"].tolist(), bool(result["gain_ci_low"][1] > 0)
    (['given', 'best'], True)
    >>> table = [ol.Drinker(**each) for each in result.attrs["drinkers"]]
    >>> bool(ol.expected_shots(table, games=500, seed=2)["win"][0] > 0.6)
    True
    """
    setup = BarSetup.read(players, table)
    tried = _read_styles(styles, setup.limit)
    entries = [*setup.entries, *map(read_strategy, tried or ())]
    stop = Stop.checked("games", games, precision, default_count(DEFAULT_GAMES, entries))
    if search_games is None and is_slow(entries):
        search_games = _SLOW_SEARCH_GAMES
    if search_games is not None:
        search_games = whole_number("search_games", search_games, 1, MAX_SEARCH_GAMES)
    request = _Request(setup, tried, stop, search_games, setup.runs_python or runs_python(entries))
    run = Run.checked(seed, threads, progress).on_one_thread_if(request.runs_python)
    if str(seat).strip().lower() == "all" and seat not in setup.names:
        if max_shots is not None:
            raise InputError(
                "max_shots is for one seat. To limit everyone, give a tolerance.",
                argument="max_shots",
            )
        return Job(request.for_all, run)
    chosen = read_seat("seat", seat, setup.names)
    allowed = None if max_shots is None else real_number("max_shots", max_shots, 0)
    if allowed is not None and allowed < 1 and setup.round_shot and setup.stacks[chosen] > 1:
        raise too_few_shots(allowed, "at least the first round's shot")
    return Job(lambda executor: request.for_seat(executor, chosen, allowed), run)


@about("styles")
def _read_styles(given: Any, limit: str) -> Styles:
    if given is None:
        return None
    styles = tuple(given) if is_list(given) else (given,)
    whole_number("The number of styles", len(styles), 1, MAX_STYLES)
    check_entries([read_strategy(style) for style in styles], "holdem", limit)
    return styles


@dataclass(frozen=True)
class _Request:
    setup: BarSetup
    styles: Styles
    stop: Stop
    search_games: int | None
    runs_python: bool

    def _searched(
        self, executor: Executor, seat: int, effort: float, search: Callable[[int], Search[Found]]
    ) -> Found:
        """Run a search that takes a number of games, and plays `effort` times as many."""
        expected = [0]

        def sized() -> Search[Found]:
            games = self.search_games
            if games is None:
                pilot = yield from PlayTrial([self.setup], [seat]).played(_PILOT_GAMES)
                hands = max(8, pilot.hands[0] / _PILOT_GAMES) * max(4, len(self.setup.drinkers))
                most = (_MOST_PYTHON_HANDS if self.runs_python else _MOST_HANDS) / hands
                games = int(min(most, _SEARCHED_PER_SCORED * (self.stop.count or math.inf)))
            expected[0] = int(effort * games)
            return (yield from search(games))

        return run_search(executor, "search", sized(), lambda: expected[0])

    def for_seat(self, executor: Executor, seat: int, max_shots: float | None) -> Answer:
        given = self.setup
        search = SeatSearch(given, seat, self.styles, executor.run.seed)
        if max_shots is not None:
            found = self._searched(
                executor, seat, 1.5, lambda games: moderate_plays(search, max_shots, games * 3 // 2)
            )
            limits, plays = zip(*found, strict=True)
            curve = ["no limit" if math.isnan(n) else f"at most {n:g} shots" for n in limits[1:]]
            trial = PlayTrial([given, *map(search.seated, plays)], [seat])
            return self._answer(executor, trial, curve, {"max_shots": np.r_[math.nan, limits]})

        def better(games: int) -> Search[BarSetup]:
            best = search.seated((yield from search.best(games)))
            # The given play may lie outside the family, as a user's own does.
            both = yield from PlayTrial([best, given], [seat]).played(max(games // 40, 1))
            return best if self.styles or both.wins[0] >= both.wins[1] else given

        best = self._searched(executor, seat, 1.05, better)
        return self._answer(executor, PlayTrial([given, best], [seat]), [], {})

    def for_all(self, executor: Executor) -> Answer:
        search = TableSearch(self.setup, self.styles, executor.run.seed)
        # Seats that differ are searched one by one, so each gets less.
        share = min(1, 1.6 / len(search.seats))

        def responses(games: int) -> Search[list[PlayTrial]]:
            profile = yield from search.settled(int(3.5 * share * games))
            return (yield from search.responses(profile, int(share * games)))

        trials = self._searched(executor, 0, 4.5 * share * len(search.seats), responses)
        gains = [
            trial.estimates(*executor.sample(f"response {seat}", trial, self.stop))["gain"].taken(1)
            for seat, trial in enumerate(trials)
        ]
        # The given play's rows have none. Where one seat stands for all, its gain is everyone's.
        seats = len(self.setup.drinkers)
        none = Estimate(*np.full((4, seats), np.nan))
        gain = Estimate.joined([none, *gains * (seats // len(gains))])
        columns = side_columns({"could_gain": gain}) | gain.interval_columns("could_gain")
        both = PlayTrial([self.setup, trials[0].setups[0]], range(seats))
        return self._answer(executor, both, [], columns)

    def _answer(
        self, executor: Executor, trial: PlayTrial, curve: Sequence[str], more: dict[str, Any]
    ) -> Answer:
        """The trial's set-ups have the given play, the best, and those that the `curve` names."""
        tally, games = executor.sample("scores", trial, self.stop)
        found, names = trial.estimates(tally, games), self.setup.names
        drinkers = [setup.drinkers[seat] for setup in trial.setups for seat in trial.seats]
        columns = {
            "play": [play for play in ("given", "best", *curve) for _ in trial.seats],
            "player": [names[seat] for seat in trial.seats] * len(trial.setups),
            **found.pop("win").columns("win"),
            **side_columns(found, games=games, method="sample"),
            **found["gain"].interval_columns("gain"),
            "strategy": [label(read_strategy(each.strategy)) for each in drinkers],
            "assign_share": np.array([each.assign_share for each in drinkers]),
            "target": [each.target for each in drinkers],
            "tactics": [str(each.tactics or "none") for each in drinkers],
            "in_short": [in_short(each, names) for each in drinkers],
            "advice": ["\n".join(advice(d, names, self.setup.limit != "fixed")) for d in drinkers],
            **more,
        }
        best = [trial.setups[1].drinker_arguments(seat) for seat in range(len(names))]
        return Answer(columns, results.BEST_PLAY, **self.setup.record, drinkers=best)
