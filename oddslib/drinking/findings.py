"""What the drinking analyses found, in sentences."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from oddslib.analysis.results import WIN, Quantity
from oddslib.describing.findings import mean_of_equals, ranking
from oddslib.describing.names import capitalised, named, some_of
from oddslib.describing.numbers import SAME, Interval, about, gap, noun_of, uncertain_gap
from oddslib.describing.result import Result
from oddslib.drinking.assumptions import MOST_TOLD, is_known, shared
from oddslib.drinking.quantities import CANS_LEFT, HOURS, SHOTS, STANDARD_DRINKS
from oddslib.drinking.setups import HEAVIEST
from oddslib.errors import counted

_NOT_PLAYERS = {"table": "the game", HEAVIEST: f"the {HEAVIEST}"}
# A spiral below this share of the drinks would go unnoticed at the table.
_SLIGHT = 0.02
_CANS = Quantity("Cans", unit=CANS_LEFT.unit)


def _who(name: str) -> str:
    return _NOT_PLAYERS.get(name) or named(name)


def seats_are_alike(result: Result) -> bool:
    """Whether the inputs treat every seat the same, so that their results must be equal."""
    inputs = {name: value for name, value in result.inputs.items() if name != "name"}
    if isinstance(players := inputs.get("players"), list):
        inputs["players"] = [{**p, "name": ""} if isinstance(p, dict) else "" for p in players]
    for_each = [value for value in inputs.values() if isinstance(value, list)]
    return bool(inputs) and not result.swept and all(v == v[:1] * len(v) for v in for_each)


def _cans_brought(result: Result, cans_a_shot: float) -> float:
    """For the whole table, or NaN if that is unknown or some players' rows are missing."""
    stacks, beers = result.recorded("rules").get("stacks"), result.inputs.get("beers")
    if stacks is not None:
        return sum(stacks) * cans_a_shot if len(stacks) == len(result) else math.nan
    each: list[Any] = beers if isinstance(beers, list) else [beers] * len(result)
    return float(sum(each)) if len(each) == len(result) and is_known(*each) else math.nan


def players(result: Result) -> Iterator[str]:
    alike = seats_are_alike(result)
    first, *rest = ranking(result, alike=alike)
    shot, can = (shared(result, "rules", key) for key in ("shot_oz", "can_oz"))
    if is_known(shot, can) and len(result) > 1:
        found = result.estimates()
        cans = Interval.around(found.value.sum(), found.margin.sum()).scaled(shot / can)
        brought = _cans_brought(result, shot / can)
        of = f" of the {brought:.3g} to buy" if is_known(brought) else ""
        first += f" Together they get through {about(_CANS, cans)}{of}."
    yield first
    yield from rest
    if result.has("shots_p10", "shots_p90"):
        row = int(np.nanargmax(result.numbers("shots")))
        low, high = (result.numbers(name)[row] for name in ("shots_p10", "shots_p90"))
        who = "a player" if first.startswith("Each") else named(result.texts("player")[row])
        yield f"Games differ: in 8 out of 10, {who} drinks {low:.0f} to {high:.0f} shots."
    yield from list(ranking(result.showing("win"), alike=alike))[:1]


def _spiral(result: Result) -> str:
    spiral, what = result.interval(-1, "spiral"), "the heaviest drinker's share of the drinks"
    share = about(WIN, result.interval(-1, "heaviest_share"))
    if spiral.is_nothing:
        return f"There is no spiral: drink leaves {what} at {share}."
    if not spiral.decided:
        return f"No spiral shows: the effect of drink on {what} {uncertain_gap(WIN, spiral)}."
    verdict = "There is no spiral: drink cuts"
    if spiral.value > 0:
        verdict = f"The game spirals{' only slightly' * (spiral.high < _SLIGHT)}: drink raises"
    return f"{verdict} {what} by {gap(WIN, spiral)}, to {share}."


def shrink_and_drink(result: Result) -> Iterator[str]:
    if result.has("hand"):
        end = result.frame[result.frame["hand"] == result.frame["hand"].max()]
        result = Result.read(end.drop(columns="hand"), result.attrs)
    alike = seats_are_alike(result)
    if alike and result.has("standard_drinks"):
        drinks, alcohol = (
            about(result.quantity_of(name), mean_of_equals(result.showing(name)))
            for name in ("drinks", "standard_drinks")
        )
        yield f"{_spiral(result)} Each player takes {drinks}, which is {alcohol}."
        return
    yield _spiral(result)
    yield from ranking(result, alike=alike)
    yield from list(ranking(result.showing("bb_per_100")))[:1]


def setups(result: Result) -> Iterator[str]:
    """For each set-up, whether it is fairer, and whose drinking and winning it moves the most."""
    seats = result.at(np.array(result.texts("player")) != HEAVIEST)
    for setup, rows in list(seats.groups("setup").items())[: 2 * MOST_TOLD]:
        yield from _fairness(rows.where("measure", "win"))
        parts = rows.where("measure", "shots", "shots_per_player"), rows.where("measure", "win")
        if effects := [_largest_effect(part) for part in parts if len(part)]:
            yield f"Against “{rows.texts('baseline')[0]}”, “{setup}” {' and '.join(effects)}."


def lowest_and_highest(result: Result) -> tuple[int, int]:
    """The rows at the two ends of the estimate in focus."""
    values = result.numbers(result.estimate)
    return int(values.argmin()), int(values.argmax())


def _chance_gap(chances: Result) -> Interval:
    """The best chance less the worst. Its interval allows for their being picked from the rest."""
    values, errors = chances.numbers(chances.estimate), chances.stderr()
    reach = chances.reach(math.comb(len(chances), 2))
    return Interval.around(float(np.ptp(values)), 2 * reach * errors.max())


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
    """Which of a set-up and its baseline is fairer, where they share the beer out differently."""
    if len(wins) < 2 or not wins.has("value_stderr", "baseline_value_stderr"):
        return
    sides = {
        wins.texts("baseline")[0]: wins.showing("baseline_value"),
        wins.texts("setup")[0]: wins.showing("value"),
    }
    stacks = [wins.recorded("rules").get(name, {}).get("stacks", []) for name in sides]
    if stacks[0] == stacks[-1] or all(len(set(each)) == 1 for each in stacks):
        return
    fairer, other = sorted(sides, key=lambda name: _chance_gap(sides[name]).value)
    if _chance_gap(sides[fairer]).high < _chance_gap(sides[other]).low:
        yield f"“{fairer}” is fairer than “{other}”, where {chances_in_words(sides[other])}."
        yield f"With “{fairer}”, {chances_in_words(sides[fairer])}."
    else:
        yield f"Neither “{fairer}” nor “{other}” is shown to be the fairer."


def _largest_effect(result: Result) -> str:
    changes = [result.interval(row) for row in range(len(result))]
    row = max(range(len(result)), key=lambda n: (changes[n].decided, abs(changes[n].value)))
    change, quantity = changes[row], result.at([row]).quantity
    if change.decided:
        what = f"{_who(result.texts('player')[row])}'s {noun_of(quantity)}"
        return f"{'raises' if change.value > 0 else 'cuts'} {what} by {gap(quantity, change)}"
    if all(each.is_nothing for each in changes):
        return f"leaves everyone's {noun_of(quantity)} unchanged"
    return f"shows no effect on anyone's {noun_of(quantity)}"


def duration(hours: Interval) -> str:
    minutes = Quantity("Minutes", unit="minutes")
    return about(minutes, hours.scaled(60)) if hours.value < 2 else about(HOURS, hours)


def host(result: Result) -> Iterator[str]:
    rows = result.groups("measure")
    brought, opened = rows["cans brought"].numbers("mean")[0], rows["cans opened"].interval()
    yield (
        f"Buy {counted(math.ceil(brought - SAME), 'can')} of beer. A game opens "
        f"{about(_CANS, opened)}, and lasts {duration(rows['hours'].interval())}."
    )
    heaviest = rows["heaviest drinker's standard drinks"].interval()
    glasses = rows["glasses needed"].numbers("mean")[0]
    yield f"The heaviest drinker has {about(STANDARD_DRINKS, heaviest)} on average."
    low, high = (rows["hours"].numbers(end)[0] for end in ("p10", "p90"))
    scale, unit = (60, "minutes") if high < 3 else (1, "hours")
    yield f"Games differ: 8 out of 10 last {low * scale:.3g} to {high * scale:.3g} {unit}."
    yield f"Set out {glasses:.0f} shot glasses."


def amounts(result: Result) -> Iterator[str]:
    def reached(rows: Result, share: float) -> int:
        return int(rows.numbers("shots")[rows.numbers("at_least") >= share - SAME].max())

    usual = {
        name: (reached(r, 0.5), reached(r, 0.1)) for name, r in result.groups("player").items()
    }
    seats = [name for name in usual if name != HEAVIEST]
    if seats_are_alike(result) and seats:
        usual |= dict.fromkeys(seats, tuple(np.median([usual[n] for n in seats], 0).astype(int)))
    alike = defaultdict(list)
    for name, (middle, heavy) in usual.items():
        alike[name != HEAVIEST, middle, heavy].append(name)
    for (_, middle, heavy), names in sorted(alike.items(), reverse=True)[:MOST_TOLD]:
        who = "each player" if names == seats else some_of(map(_who, names))
        verb = "has" if names == seats or len(names) == 1 else "each have"
        yield (
            f"{capitalised(who)} {verb} {counted(middle, 'shot')} or more in half the games, and "
            f"{heavy} or more in one game in ten."
        )


def survival(result: Result) -> Iterator[str]:
    frame = result.frame
    out = frame[frame["still_in"] <= 0.5].groupby("player", sort=False)["hand"].min()
    if len(out) and seats_are_alike(result):
        yield f"In half the games, a player is out by hand {out.median():.0f}."
    elif len(out):
        exits = (
            f"{some_of(map(named, who.index))} by hand {hand}" for hand, who in out.groupby(out)
        )
        yield f"In half the games, play is over for {some_of(exits)}."
    yield f"The longest game in the sample had {counted(frame['hand'].max(), 'hand')}."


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
