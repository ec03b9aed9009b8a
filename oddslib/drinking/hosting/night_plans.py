"""How long a night of Bar Limit lasts, what the host needs for it, and how to make it fair."""

import dataclasses
from collections.abc import Callable, Sequence
from itertools import product
from typing import Annotated, Any, Unpack

import numpy as np

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.drinking import options
from oddslib.drinking.alcohol import UK_UNITS
from oddslib.drinking.assumptions import size
from oddslib.drinking.friends import is_sheet
from oddslib.drinking.hosting import fair_stacks, proposals, results
from oddslib.drinking.hosting.nights import MAX_NIGHT_HANDS, Night, NightSummary
from oddslib.drinking.people import Drinker
from oddslib.drinking.searches import Search, run_search
from oddslib.drinking.setups import BarSetup
from oddslib.errors import InputError, choice, is_list, positive_number, real_number, switch
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, chance_estimate, side_columns
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option, with_keywords
from oddslib.strategies.pace import default_count

_DEFAULT_NIGHTS = {"player": 4000, "cans": 4000, "rules": 2000}
_MOST_NIGHTS_A_STEP = 20_000


@analysis(
    command="night",
    subject="Drinking games",
    games="Bar Limit",
    examples=[
        "--players Ann Bo Cy Di --hours 2 --beers 4 --tolerance 2 3 3 4 cans",
        "--players friends.csv --no-refills",
        "--players 5 --can-ml 330 --shot-ml 20 --tolerance 3+-1 drinks --by cans",
        "--players Ann Bo Cy --abv 0.042 0.05 0.08 --tolerance 2 3 4 drinks --by rules",
    ],
    results=results.PLAN_NIGHT,
)
@with_keywords(options.BarTable, options.DEFAULTS)
def plan_night(
    players: Annotated[
        int | Sequence[str | Drinker] | options.Sheet | None,
        Option(
            "The friends' names, how many play, or a CSV or .xlsx sheet with a row for each; in "
            "Python also a DataFrame or a list of Drinker. Default: 4.",
            many=True,
            or_one=True,
        ),
    ] = None,
    *,
    hours: Annotated[float, Option("The length of the evening.")] = 3,
    minutes_between_games: Annotated[
        float, Option("How long it is taken to need to pour new stacks.")
    ] = 5,
    refills: Annotated[
        bool, Option("Whether the host tops up the stacks. If not, there is only what was brought.")
    ] = True,
    by: Annotated[str, Option("What the rows are.", choices=tuple(_DEFAULT_NIGHTS))] = "player",
    games: Annotated[
        int | None,
        Option("How many nights to play. Default: 4,000, or 2,000 for each set of rules."),
    ] = None,
    precision: Annotated[
        float | None, Option("Play until every player's standard drinks have this standard error.")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
    **table: Unpack[options.BarTable],
) -> Job:
    """How long a night of Bar Limit lasts, what to buy, who drinks what, and how to make it fair.

    Games follow one another until the time is up or fewer than two will go on. A tolerance is for
    the whole night. `beers` is what each player brings, and their stack at the start of a game.

    Returns
    -------
    DataFrame
        By "player", one row per seat, with the night's `standard_drinks`, `shots` and `games_won`.
        Every row repeats the `hours_played`, and what is enough on nine nights in ten: the
        `extra_cans` beyond those brought, `cans_to_buy` with them, `cans_drunk` and `glasses`.
        ``attrs["extra_cans"]`` has the extra cans for each kind of beer.

        `proposal` is a shot size and house rules that fill the evening, or that come closest if
        `proposal_fills` is False. All other columns describe the set-up that was given.

        With stacks of `fair_night_beers` cans, people win `fair_night_wins` games a night, and
        `night_is_fair` is False if even those are unequal. `win`, `fair_stack`, `fair_win` and
        `stacks_are_fair` say the same of the first game alone.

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
    seated: Any = players
    if is_list(seated) and not is_sheet(seated):
        if not all(isinstance(player, str) for player in seated):
            seated = [Drinker(name=each) if isinstance(each, str) else each for each in seated]
        elif table.get("name") is None:
            seated, table["name"] = len(seated), list(seated)
        else:
            raise InputError("The players are already named, so leave out name.", argument="name")
    setup = BarSetup.read(seated, table, MAX_NIGHT_HANDS)
    night = Night(
        setup,
        positive_number("hours", hours),
        real_number("minutes_between_games", minutes_between_games, 0, 1440),
        switch("refills", refills),
    )
    if not 1 <= night.hands < MAX_NIGHT_HANDS + 1:
        raise InputError(
            f"{night.hours:g} hours is {night.hands:.3g} hands of {setup.minutes_per_hand:g} "
            f"minutes. A night must have time for 1 to {MAX_NIGHT_HANDS:,} hands.",
            argument="hours",
        )
    by = choice("by", by, _DEFAULT_NIGHTS)
    stop = Stop.checked(
        "games", games, precision, default_count(_DEFAULT_NIGHTS[by], setup.entries)
    )
    stop = dataclasses.replace(stop, unit="nights")
    run = Run.checked(seed, threads, progress).on_one_thread_if(setup.runs_python)

    def answer(executor: Executor) -> Answer:
        record = setup.record
        record["rules"]["refills"] = night.refills
        record["assumptions"]["minutes_between_games"] = night.minutes_between_games
        if by == "rules":
            columns = _by_rules(night, stop, executor)
            record["rules"] = {k: v for k, v in record["rules"].items() if k not in columns}
        elif by == "cans":
            columns = _by_cans(night.sampled(executor, "nights", stop))
        else:
            found = night.sampled(executor, "nights", stop)
            columns = _by_player(found) | _proposed(found, executor) | _made_fair(found, executor)
            record["extra_cans"] = _extra_cans(found)
        return Answer(columns, results.PLAN_NIGHT[by], **record)

    return Job(answer, run)


def _by_player(found: NightSummary) -> dict[str, Any]:
    setup = found.night.setup
    cans_to_buy = found.enough("cans_poured")
    others = {
        "shots": found.mean("shots"),
        "shots_p90": found.enough("shots"),
        "uk_units": found.drinks.scaled(UK_UNITS),
        "over_threshold": found.chance("over"),
        "reaches_limit": found.chance("at_limit"),
        "hours_in": found.mean("hands_in").scaled(setup.minutes_per_hand / 60),
        "games_won": found.mean("games_won"),
        "win": found.chance("won_first"),
        "hours_played": found.hours,
        "minutes_played": found.hours.scaled(60),
        "ends_early": found.chance("stopped"),
        "games_played": found.mean("games"),
        "extra_cans": found.extra_cans,
        "cans_to_buy": cans_to_buy,
        "cans_drunk": found.enough("cans_drunk"),
        # Everyone needs a glass to drink from, besides those in the pot.
        "glasses": found.enough("pot").shifted(len(setup.drinkers)),
        "anyone_over_threshold": found.chance("anyone_over"),
    }
    return {
        "player": setup.names,
        **found.drinks.columns("standard_drinks"),
        **side_columns(
            others,
            beers=np.array(setup.beers.cans, float),
            stack=np.array(setup.stacks),
            stops_at=setup.tolerance_words,
            games=found.count,
            method="sample",
        ),
        **cans_to_buy.interval_columns("cans_to_buy"),
    }


def _extra_cans(found: NightSummary) -> list[dict[str, Any]]:
    kinds, counts = found.night.setup.beers.kinds, found.enough("extra_cans").value
    return [
        {"count": int(count), "abv": abv, "can_oz": oz, "beer": f"{abv * 100:g}% beer ({size(oz)})"}
        for (oz, abv), count in zip(kinds, counts, strict=True)
    ]


def _nights_a_step(found: NightSummary) -> int:
    """Fewer where nights are long, so that a search takes about as long at any table."""
    hands = float(found.mean("hands_in").value.sum())
    share = min(1 / 3, 36 / max(1, hands))
    fewest = default_count(100, found.night.setup.entries)
    return min(max(int(share * found.count), fewest), _MOST_NIGHTS_A_STEP)


def _scored(name: str, night: Night, given: NightSummary, executor: Executor) -> NightSummary:
    """What a search found, on as many nights as the given set-up, none of which the search saw."""
    return night.sampled(executor, name, Stop("nights", given.count, None))


def _proposed(given: NightSummary, executor: Executor) -> dict[str, Any]:
    night, found, filled = given.night, given, proposals.fills(given)
    if not filled:
        each = _nights_a_step(given) // 2
        proposed, filled = run_search(
            executor, "proposal", proposals.proposal(night, each), lambda: 12 * each
        )
        found = _scored("proposed nights", proposed, given, executor)
    setup = found.night.setup
    return side_columns(
        {
            "proposal_hours": found.hours,
            "proposal_ends_early": found.chance("stopped"),
            "proposal_extra_cans": found.extra_cans,
        },
        proposal=proposals.in_words(night.setup, setup),
        proposal_fills=filled,
        proposal_shot_oz=float(setup.beers.shot_oz),
        **{f"proposal_{name}": getattr(setup, name) for name in proposals.CHANGES},
    )


def _made_fair(given: NightSummary, executor: Executor) -> dict[str, Any]:
    def fair(name: str, night: Night, search: Callable[[Night, int], Search[Any]]) -> NightSummary:
        each = _nights_a_step(given)
        stacks = run_search(
            executor, name, search(night, each), lambda: fair_stacks.MOST_TRIALS * each
        )
        return _scored(f"{name}, scored", fair_stacks.with_stacks(night, stacks), given, executor)

    first = dataclasses.replace(given.night, most_games=1)
    game = fair("fair game", first, fair_stacks.for_one_game)
    night = fair("fair night", given.night, fair_stacks.for_the_night)
    return side_columns(
        {"fair_win": game.chance("won_first"), "fair_night_wins": night.mean("games_won")},
        fair_stack=np.array(game.night.setup.stacks),
        fair_beers=np.array(game.night.setup.beers.cans),
        stacks_are_fair=fair_stacks.are_fair(game),
        fair_night_stack=np.array(night.night.setup.stacks),
        fair_night_beers=fair_stacks.in_cans(night.night.setup.beers),
        night_is_fair=fair_stacks.are_fair(night),
    )


def _by_cans(found: NightSummary) -> dict[str, Any]:
    poured, drunk = found.counts["cans_poured"], found.counts["cans_drunk"]
    cans = np.arange(max(np.flatnonzero(drunk)[0] - 1, 0), np.flatnonzero(poured)[-1] + 1)
    short, with_chips = (
        chance_estimate(found.count - nights.cumsum()[cans], found.count)
        for nights in (poured, drunk)
    )
    return {
        "cans": cans,
        **short.columns("run_short"),
        **side_columns({"run_short_with_chips": with_chips}, games=found.count, method="sample"),
    }


def _by_rules(night: Night, stop: Stop, executor: Executor) -> dict[str, Any]:
    variants = [
        night.changed(limit=limit, round_shot=round_shot, winner_shot=winner_shot)
        for limit in proposals.playable_limits(night.setup)
        for round_shot, winner_shot in product((True, False), repeat=2)
    ]
    found = [each.sampled(executor, _rules_label(each.setup), stop) for each in variants]
    found.sort(key=lambda each: float(each.heaviest.value))
    setups, gap = [each.night.setup for each in found], Estimate.joined(n.win_gap for n in found)
    others = {
        "win_gap": gap,
        "anyone_over_threshold": Estimate.joined(each.chance("anyone_over") for each in found),
        "cans_to_buy": Estimate.joined(each.enough("cans_poured") for each in found),
        "hours_played": Estimate.joined(each.hours for each in found),
    }
    return {
        "rules": [_rules_label(setup) for setup in setups],
        **Estimate.joined(each.heaviest for each in found).columns("heaviest"),
        **side_columns(
            others,
            drinking_rank=np.arange(1, len(found) + 1),
            fairness_rank=np.sort(gap.value).searchsorted(gap.value) + 1,
            could_be_fairest=gap.low <= gap.high.min(),
            given=[setup == night.setup for setup in setups],
            limit=[setup.limit for setup in setups],
            round_shot=[setup.round_shot for setup in setups],
            winner_shot=[setup.winner_shot for setup in setups],
            games=np.array([each.count for each in found]),
            method="sample",
        ),
        **gap.interval_columns("win_gap"),
    }


def _rules_label(setup: BarSetup) -> str:
    customs = [["neither shot", "winner's shot only"], ["round only", "round and winner's shot"]]
    return f"{setup.limit} limit, {customs[setup.round_shot][setup.winner_shot]}"
