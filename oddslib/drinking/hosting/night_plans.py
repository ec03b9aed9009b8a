"""What a host needs for a night of Bar Limit, and how to make the night fair."""

import dataclasses
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Annotated, Any, Unpack

import numpy as np

from oddslib._ext.engine.betting import LIMITS
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.drinking import options
from oddslib.drinking.alcohol import UK_UNITS
from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.hosting import results
from oddslib.drinking.hosting.fair_stacks import STEPS, FirstGames, are_fair, fair_stacks
from oddslib.drinking.hosting.nights import ENOUGH, MAX_NIGHT_HANDS, Night, NightSummary
from oddslib.drinking.searches import run_search
from oddslib.drinking.setups import BarSetup
from oddslib.errors import InputError, choice, is_list, positive_number, real_number
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, chance_estimate, side_columns
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option
from oddslib.strategies.seating import check_entries

_DEFAULT_NIGHTS = {"player": 4000, "cans": 4000, "rules": 2000}
_MOST_GAMES_A_STEP = 20_000
_SHOPPING = {
    "cans_to_buy": "cans to buy, if every stack is poured",
    "cans_drunk": "cans, if you play with chips and pour only what is drunk",
    "glasses": "shot glasses",
}


@analysis(
    command="night",
    subject="Drinking games",
    games="Bar Limit",
    examples=[
        "--players Ann Bo Cy Di --hours 2 --beers 4 --tolerance 2 3 3 4 cans",
        "--players 5 --can-ml 330 --shot-ml 20 --tolerance 3+-1 drinks --by cans",
        "--players Ann Bo Cy --abv 0.042 0.05 0.08 --tolerance 2 3 4 drinks --by rules",
    ],
    results=results.PLAN_NIGHT,
)
@options.with_keywords(options.BarTable)
def plan_night(
    players: Annotated[
        int | Sequence[str | Drinker] | None,
        Option(
            "The friends' names, or how many play; in Python also a list of Drinker. Default: 4.",
            float,
            many=True,
            or_one=True,
        ),
    ] = None,
    *,
    hours: Annotated[float, Option("The length of the evening.", float)] = 3,
    minutes_between_games: Annotated[
        float, Option("How long it is taken to need to pour new stacks.", float)
    ] = 5,
    by: Annotated[str, Option("What the rows are.", choices=tuple(_DEFAULT_NIGHTS))] = "player",
    games: Annotated[
        int | None,
        Option("How many nights to play. Default: 4,000, or 2,000 for each set of rules.", float),
    ] = None,
    precision: Annotated[
        float | None,
        Option("Play until every player's standard drinks have this standard error.", float),
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
    **table: Unpack[options.BarTable],
) -> Job:
    """How much beer to buy for a night of Bar Limit, who drinks what, and how to make it fair.

    Games follow one another until the time is up or fewer than two will go on. A tolerance is for
    the whole night, and `beers` is each player's stack at the start of every game.

    Returns
    -------
    DataFrame
        By "player", one row per seat, with the night's `standard_drinks`, `shots` and chance of
        going `over_threshold`. Every row repeats what is enough on nine nights in ten:
        `cans_to_buy`, `cans_drunk` and `glasses`. `win` is the chance of winning the first game.
        It becomes `fair_win` if everyone starts with their `fair_stack`, in shots, and
        `stacks_are_fair` is False if even those leave the chances unequal.

        By "cans", one row per number of `cans`, with the chance that they `run_short`.

        By "rules", one row per set of house `rules`, ranked by the `heaviest` drinker's standard
        drinks and by the `win_gap` between the best and the worst chance.

    Examples
    --------
    >>> plan = plan_night(["Ann", "Bo"], hours=1, beers=1, tolerance="2 cans", games=200, seed=1)
    >>> plan["player"].tolist(), bool(plan["shots_p90"].max() <= 24)
    (['Ann', 'Bo'], True)
    >>> bool(plan["cans_to_buy"][0] >= plan["cans_drunk"][0])
    True
    """
    if isinstance(players, Collection) and is_list(players):
        if not all(isinstance(player, str) for player in players):
            players = [Drinker(name=each) if isinstance(each, str) else each for each in players]
        elif table.get("name") is None:
            table["name"] = list(map(str, players))
            players = len(players)
        else:
            raise InputError("The players are already named, so leave out name.", argument="name")
    setup = BarSetup.read(players, table)
    night = Night(
        setup,
        positive_number("hours", hours),
        real_number("minutes_between_games", minutes_between_games, 0, 1440),
    )
    if not 1 <= night.hands < MAX_NIGHT_HANDS + 1:
        raise InputError(
            f"{night.hours:g} hours is {night.hands:.3g} hands of {setup.minutes_per_hand:g} "
            f"minutes. A night must have time for 1 to {MAX_NIGHT_HANDS:,} hands.",
            argument="hours",
        )
    setup = dataclasses.replace(setup, most_games=int(night.hands))
    night, by = dataclasses.replace(night, setup=setup), choice("by", by, _DEFAULT_NIGHTS)
    stop = Stop.checked("games", games, precision, _DEFAULT_NIGHTS[by])
    stop = dataclasses.replace(stop, unit="nights")
    run = Run.checked(seed, threads, progress).on_one_thread_if(setup.runs_python)

    def answer(executor: Executor) -> Answer:
        rows = {"player": _by_player, "cans": _by_cans, "rules": _by_rules}[by]
        record = setup.record
        record["assumptions"]["minutes_between_games"] = night.minutes_between_games
        columns = rows(night, stop, executor)
        if by == "player":
            record["shopping"] = [
                {"count": int(columns[name][0]), "item": item} for name, item in _SHOPPING.items()
            ]
        elif by == "rules":
            record["rules"] = {k: v for k, v in record["rules"].items() if k not in columns}
        return Answer(columns, results.PLAN_NIGHT[by], seed=run.seed, **record)

    return Job(answer, run)


def _summary(name: str, night: Night, stop: Stop, executor: Executor) -> NightSummary:
    return NightSummary(night, *executor.sample(name, night, stop))


def _by_player(night: Night, stop: Stop, executor: Executor) -> dict[str, Any]:
    setup, found = night.setup, _summary("nights", night, stop, executor)
    each_step = min(max(found.count // 2, 100), _MOST_GAMES_A_STEP)
    search = fair_stacks(night, each_step)
    stacks = run_search(executor, "fair stacks", search, lambda: STEPS * each_step)
    fair = FirstGames.with_stacks(night, stacks)
    wins, _ = executor.sample("fair games", fair, Stop("games", found.count, None))
    of_table = {
        "cans_to_buy": found.cans("poured"),
        "cans_drunk": found.cans("drunk"),
        # Everyone needs a glass to drink from, besides those in the pot.
        "glasses": found.quantile("pot", ENOUGH).shifted(len(stacks)),
        "hours_played": found.hours,
        "games_played": found.mean("games"),
        "ends_early": found.chance("stopped"),
        "anyone_over_threshold": found.chance("anyone_over"),
    }
    of_table = {
        name: Estimate(*(np.full(len(stacks), part) for part in each))
        for name, each in of_table.items()
    }
    others = {
        "shots": found.mean("shots"),
        "shots_p90": found.quantile("shots", ENOUGH),
        "uk_units": found.drinks.scaled(UK_UNITS),
        "over_threshold": found.chance("over"),
        "reaches_limit": found.chance("at_limit"),
        "games_won": found.mean("games_won"),
        "win": found.chance("won_first"),
        "fair_win": chance_estimate(wins, found.count),
        **of_table,
    }
    return {
        "player": setup.names,
        "standard_drinks": found.drinks.value,
        **found.drinks.error_columns(),
        **side_columns(
            others,
            stack=np.array(setup.stacks),
            fair_stack=np.array(stacks),
            fair_beers=np.array(fair.night.setup.beers.cans),
            stacks_are_fair=are_fair(wins, found.count),
            stops_at=setup.tolerance_words,
            games=found.count,
            method="sample",
        ),
        **of_table["cans_to_buy"].interval_columns("cans_to_buy"),
    }


def _by_cans(night: Night, stop: Stop, executor: Executor) -> dict[str, Any]:
    found = _summary("nights", night, stop, executor)
    cans, short, with_chips = found.running_short()
    return {
        "cans": cans,
        "run_short": short.value,
        **short.error_columns(),
        **side_columns({"run_short_with_chips": with_chips}, games=found.count, method="sample"),
    }


def _playable_limits(setup: BarSetup) -> Iterator[str]:
    """A strategy file plays only under the limit that it was trained for."""
    for limit in LIMITS:
        with suppress(InputError):
            check_entries(setup.entries, "holdem", limit)
            yield limit


def _by_rules(night: Night, stop: Stop, executor: Executor) -> dict[str, Any]:
    given, found = night.setup, {}
    for rules in product(_playable_limits(given), (True, False), (True, False)):
        setup = given.changed(limit=rules[0], round_shot=rules[1], winner_shot=rules[2])
        variant = dataclasses.replace(night, setup=setup)
        found[rules] = _summary(_rules_label(*rules), variant, stop, executor)
    ranked = sorted(found, key=lambda rules: float(found[rules].heaviest.value))
    nights = [found[rules] for rules in ranked]

    def stacked(estimates: Any) -> Estimate:
        return Estimate(*np.array(list(estimates)).T)

    heaviest, gap = stacked(n.heaviest for n in nights), stacked(n.win_gap for n in nights)
    others = {
        "win_gap": gap,
        "anyone_over_threshold": stacked(n.chance("anyone_over") for n in nights),
        "cans_to_buy": stacked(n.cans("poured") for n in nights),
        "hours_played": stacked(n.hours for n in nights),
    }
    limits, round_shots, winner_shots = map(list, zip(*ranked, strict=True))
    return {
        "rules": [_rules_label(*rules) for rules in ranked],
        "heaviest": heaviest.value,
        **heaviest.error_columns(),
        **side_columns(
            others,
            drinking_rank=np.arange(1, len(ranked) + 1),
            fairness_rank=gap.value.argsort(kind="stable").argsort() + 1,
            could_be_fairest=gap.low <= gap.high.min(),
            given=[r == (given.limit, given.round_shot, given.winner_shot) for r in ranked],
            limit=limits,
            round_shot=round_shots,
            winner_shot=winner_shots,
            games=np.array([each.count for each in nights]),
            method="sample",
        ),
        **gap.interval_columns("win_gap"),
    }


def _rules_label(limit: str, round_shot: bool, winner_shot: bool) -> str:
    customs = [["neither shot", "winner's shot only"], ["round only", "round and winner's shot"]]
    return f"{limit} limit, {customs[round_shot][winner_shot]}"
