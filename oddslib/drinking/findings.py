"""What the drinking analyses found, in sentences."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.describing.findings import ranking
from oddslib.describing.names import named, some_of
from oddslib.describing.numbers import SAME, Interval, about, gap, noun_of, uncertain_gap
from oddslib.describing.result import Result
from oddslib.drinking.assumptions import MOST_TOLD
from oddslib.drinking.habits import HABITS
from oddslib.drinking.quantities import CANS_LEFT, HOURS, SHOTS, WIN
from oddslib.drinking.setups import HEAVIEST
from oddslib.drinking.units import is_in_drinks
from oddslib.errors import counted

# A spiral below this share of the drinks would go unnoticed at the table.
_SLIGHT = 0.02
_SHARE = Quantity("Share", share=True, most_decimals=1)


def seats_are_alike(result: Result) -> bool:
    """Whether the inputs show that every seat is treated the same, so that results are equal."""
    inputs = {name: value for name, value in result.inputs.items() if name != "name"}
    players, limits = inputs.get("players"), inputs.get("tolerance")
    listed = isinstance(players, str | dict) or (isinstance(limits, str) and "," in limits)
    if not inputs or result.swept or listed or inputs.get("button") is not None:
        return False
    people = [p if isinstance(p, dict) else {} for p in players] if type(players) is list else []
    # A habit may single out a seat, and different ones may be recorded under one name.
    if any(traits.get(habit) for traits in (inputs, *people) for habit in HABITS):
        return False
    inputs["players"] = [traits | {"name": ""} for traits in people]
    return all(v == v[:1] * len(v) for v in inputs.values() if isinstance(v, list))


def leader(result: Result) -> list[str]:
    """Who is highest in the estimate in focus, or that all are equal, as alike seats must be."""
    return list(ranking(result, alike=seats_are_alike(result)))[:1]


def _heaviest(result: Result) -> list[str]:
    return leader(result.showing("standard_drinks") if is_in_drinks(result) else result)


def players(result: Result) -> list[str]:
    return _heaviest(result) + leader(result.showing("win"))


def _spiral(result: Result) -> str:
    spiral, what = result.interval(-1, "spiral"), "the heaviest drinker's share of the drinks"
    share = about(WIN, result.interval(-1, "heaviest_share"))
    if spiral.is_nothing:
        return f"There is no spiral: drink leaves {what} at {share}."
    if not spiral.decided:
        return f"No spiral shows: the effect of drink on {what} {uncertain_gap(_SHARE, spiral)}."
    verdict = "There is no spiral: drink cuts"
    if spiral.value > 0:
        verdict = f"The game spirals{' only slightly' * (spiral.high < _SLIGHT)}: drink raises"
    return f"{verdict} {what} by {gap(_SHARE, spiral)}, to {share}."


def shrink_and_drink(result: Result) -> Iterator[str]:
    if result.has("hand"):
        end = result.frame[result.frame["hand"] == result.frame["hand"].max()]
        result = replace(
            result, frame=end.drop(columns="hand"), shape=replace(result.shape, rows=("player",))
        )
    yield from _heaviest(result)
    yield _spiral(result)


def setups(result: Result) -> Iterator[str]:
    """For each set-up, whether it is fairer, and whose drinking and winning it moves the most."""
    seats = result.at(np.array(result.texts("player")) != HEAVIEST)
    for setup, rows in list(seats.groups("setup").items())[:MOST_TOLD]:
        yield from _fairness(rows.where("measure", "win"))
        drinking = rows.where("measure", "shots", "shots_per_player")
        if is_in_drinks(result):
            drinking = result.where("setup", setup).where("measure", "standard_drinks")
        parts = drinking, rows.where("measure", "win")
        if effects := [_largest_effect(part) for part in parts if len(part)]:
            yield f"Against “{rows.texts('baseline')[0]}”, “{setup}” {' and '.join(effects)}."


def lowest_and_highest(result: Result) -> tuple[int, int]:
    """The rows at the two ends of the estimate in focus."""
    values = result.numbers(result.estimate)
    return int(values.argmin()), int(values.argmax())


def _chance_gap(chances: Result) -> Interval:
    """The best chance less the worst. Its interval allows for their being picked from the rest."""
    reach = 2 * chances.reach(math.comb(len(chances), 2)) * chances.stderr().max()
    return Interval.around(float(np.ptp(chances.numbers(chances.estimate))), reach)


def chances_in_words(chances: Result) -> str:
    """Every player's chance of winning, from the worst to the best."""
    if not _chance_gap(chances).decided:
        return "no player's chance of winning is shown to be better than another's"
    names = chances.texts("player")
    worst, best = (
        f"{about(WIN, chances.interval(row))} for {named(names[row])}"
        for row in lowest_and_highest(chances)
    )
    return f"the chances of winning run from {worst} to {best}"


def _fairness(wins: Result) -> Iterator[str]:
    """Which of a set-up and its baseline is fairer, if the games show it."""
    if len(wins) > 1:
        sides = {"baseline": wins.showing("baseline_value"), "setup": wins.showing("value")}
        fairer, other = sorted(sides, key=lambda side: _chance_gap(sides[side]).value)
        if _chance_gap(sides[fairer]).high < _chance_gap(sides[other]).low:
            yield (
                f"“{wins.texts(fairer)[0]}” is fairer than “{wins.texts(other)[0]}”, where "
                f"{chances_in_words(sides[other])}."
            )


def _largest_effect(result: Result) -> str:
    changes = [result.interval(row) for row in range(len(result))]
    row = max(range(len(result)), key=lambda n: (changes[n].decided, abs(changes[n].value)))
    change, quantity, who = changes[row], result.at([row]).quantity, result.texts("player")[row]
    if not change.decided:
        return f"shows no effect on anyone's {noun_of(quantity)}"
    whose = {"table": "the game", HEAVIEST: f"the {HEAVIEST}"}.get(who) or named(who)
    what = f"{whose}'s {noun_of(quantity)}"
    return f"{'raises' if change.value > 0 else 'cuts'} {what} by {gap(quantity, change)}"


def duration(hours: Interval) -> str:
    minutes = Quantity("Minutes", unit="minutes")
    return about(minutes, hours.scaled(60)) if hours.value < 1.5 else about(HOURS, hours)


def host(result: Result) -> Iterator[str]:
    rows = result.groups("measure")
    yield (
        f"A game lasts {duration(rows['hours'].interval())}, and opens "
        f"{about(CANS_LEFT, rows['cans opened'].interval())} of the "
        f"{rows['cans brought'].numbers('mean')[0]:.3g} brought."
    )


def amounts(result: Result) -> Iterator[str]:
    heaviest = result.where("player", HEAVIEST)
    shots, at_least = heaviest.numbers("shots"), heaviest.numbers("at_least")
    middle, heavy = (int(shots[at_least >= share - SAME].max()) for share in (0.5, 0.1))
    yield (
        f"The heaviest drinker has {counted(middle, 'shot')} or more in half the games, and "
        f"{heavy} or more in one game in ten."
    )


def survival(result: Result) -> Iterator[str]:
    frame = result.frame
    out = frame[frame["still_in"] <= 0.5].groupby("player", sort=False)["hand"].min()
    if len(out):
        exits = (
            f"{some_of(map(named, who.index))} by hand {hand}" for hand, who in out.groupby(out)
        )
        yield f"In half the games, play is over for {some_of(exits)}."


def games(result: Result) -> Iterator[str]:
    shots, count = result.numbers("shots"), counted(result.frame["game"].nunique(), "game")
    yield (
        f"In the {count} listed, a player drank between {shots.min():.0f} and "
        f"{about(SHOTS, shots.max())}, with a median of {np.median(shots):.0f}."
    )


def story(result: Result) -> Iterator[str]:
    hands = result.numbers("hand")
    last = result.at(hands == hands.max())
    winners = last.at(last.numbers("stack") == last.numbers("stack").max())
    yield (
        f"This one game lasted {counted(int(hands.max()), 'hand')}, and "
        f"{some_of(map(named, winners.texts('player')))} ended with the largest stack."
    )
