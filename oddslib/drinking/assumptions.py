"""The assumptions that drive a drinking result, in sentences."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from oddslib.describing.names import capitalised, named, some_of
from oddslib.describing.result import Result
from oddslib.drinking.alcohol import ML_PER_OZ
from oddslib.drinking.tolerances import NO_LIMIT

# How many set-ups or players get a sentence of their own.
MOST_TOLD = 5


def shared(result: Result, part: str, key: str) -> Any:
    """A rule or an assumption that every seat and set-up shares, or else NaN."""
    seats = _values(result, part, key)
    return seats[0] if seats and all(seat == seats[0] for seat in seats) else math.nan


def _values(result: Result, part: str, key: str) -> list[Any]:
    recorded = result.recorded(part)
    by_setup = [each for each in recorded.values() if isinstance(each, Mapping)]
    values = [each.get(key, math.nan) for each in ([recorded] if key in recorded else by_setup)]
    return [seat for each in values for seat in (each if isinstance(each, list) else [each])]


def is_known(*values: Any) -> bool:
    return all(isinstance(value, int | float) and not math.isnan(value) for value in values)


def _about_players(result: Result, key: str) -> dict[str, dict[str, list[str]]]:
    """For each set-up, or for "" if they are alike, who each description applies to."""
    recorded = result.recorded(key)
    nested = all(isinstance(each, Mapping) for each in recorded.values())
    tables: dict[str, Any] = dict(recorded) if nested else {"": recorded}
    if len({words for table in tables.values() for words in table.values()}) == 1 or all(
        table == next(iter(tables.values())) for table in tables.values()
    ):
        tables = {"": next(iter(tables.values()))} if tables else {}
    found: dict[str, dict[str, list[str]]] = {}
    for setup, table in list(tables.items())[:MOST_TOLD]:
        found[setup] = defaultdict(list)
        for name, words in table.items():
            found[setup][words].append(name)
    return found


def _listing(players: Mapping[str, list[str]]) -> str:
    if len(players) == 1:
        return f"{next(iter(players))} for each player"
    return "; ".join(f"{words} for {some_of(map(named, who))}" for words, who in players.items())


def _stopping(result: Result) -> Iterator[str]:
    tables = _about_players(result, "limits")
    for setup, players in tables.items():
        where = f"in “{setup}”, this" if setup else "this"
        if list(players) == [NO_LIMIT]:
            advice = "" if setup else " For people with limits, give a tolerance such as “3 cans”."
            yield f"{capitalised(where)} assumes that nobody ever stops or declines a shot.{advice}"
        else:
            yield f"{capitalised(where)} assumes that people stop at a limit: {_listing(players)}."
    if tables:
        return
    # Results of release 0.1.0, and sweeps over the table, have no record in words.
    if shared(result, "assumptions", "tolerance") is None:
        yield "This assumes that nobody ever stops or declines a shot."
    else:
        yield "What is drunk depends above all on each player's tolerance. With none, nobody stops."


def _size(ounces: float) -> str:
    """In the unit that it was probably given in."""
    return f"{ounces:g} oz" if round(ounces, 3) == ounces else f"{ounces * ML_PER_OZ:.4g} ml"


def _beer(result: Result) -> Iterator[str]:
    shot, can, abv = (shared(result, "rules", key) for key in ("shot_oz", "can_oz", "abv"))
    if is_known(shot):
        beer = f" of {abv * 100:g}% beer" if is_known(abv) else ""
        holds = f", and a can holds {can / shot:.3g}" if is_known(can) else ""
        yield f"A shot is {_size(shot)}{beer}{holds}."
    if isinstance(result.recorded("rules").get("abv"), list):
        yield (
            "Beers mix in the pot. An assigned shot or a winner's shot is that mix, and a round's "
            "shot comes from the drinker's own stack."
        )
    if isinstance(result.recorded("rules").get("can_oz"), list):
        yield "Cans differ in size, so the table's totals are in cans of the mean size."


def _playing(result: Result) -> Iterator[str]:
    """Set-ups whose players differ are told apart by their names, and get no sentence."""
    tables = _about_players(result, "habits")
    if list(tables) != [""]:
        return
    for play, who in tables[""].items():
        subject = "Everyone" if len(tables[""]) == 1 else capitalised(some_of(map(named, who)))
        verb = "is" if subject == "Everyone" or len(who) == 1 else "are"
        yield f"{subject} {verb} assumed to {play}."
    if shared(result, "assumptions", "bet_mistakes") == 0:
        yield "Drink is taken not to worsen their play."


def bar_limit(result: Result) -> Iterator[str]:
    yield from _stopping(result)
    if playing := " ".join(_playing(result)):
        yield playing
    yield from _beer(result)


def timed_bar_limit(result: Result) -> Iterator[str]:
    """For results that give a length in hours."""
    yield from bar_limit(result)
    hand, pause = (
        shared(result, "assumptions", key) for key in ("minutes_per_hand", "minutes_between_games")
    )
    if is_known(hand):
        between = f", and a break between games {pause:g}" if is_known(pause) else ""
        yield f"A hand is taken to last {hand:g} minute{'s' * (hand != 1)}{between}."


def shrink_and_drink(result: Result) -> Iterator[str]:
    ounces, abv, slowdown = (
        shared(result, "assumptions", key) for key in ("drink_oz", "abv", "slowdown")
    )
    yield "This assumes that nobody ever stops drinking. Reaction times and mistakes are guesses."
    if is_known(ounces, abv):
        yield f"A drink is {ounces:g} oz at {abv * 100:g}% alcohol."
    if is_known(slowdown):
        yield f"Each standard drink is taken to slow a player by {slowdown * 100:g}%."
