"""The assumptions that drive a drinking result, in sentences."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from oddslib.describing.names import capitalised, named, some_of
from oddslib.describing.result import Result
from oddslib.drinking.alcohol import ML_PER_OZ
from oddslib.drinking.tolerances import NO_LIMIT
from oddslib.errors import counted

# How many set-ups or players get a sentence of their own.
MOST_TOLD = 5


def _by_setup(result: Result, part: str) -> Mapping[str, Mapping[str, Any]]:
    """A part of the attrs for each set-up, or for "" if there is one or they are alike."""
    recorded = result.recorded(part)
    tables = list(recorded.values())
    if not all(isinstance(each, Mapping) for each in tables):
        return {"": recorded}
    return {"": tables[0]} if tables and tables.count(tables[0]) == len(tables) else recorded


def shared(result: Result, part: str, key: str) -> Any:
    """A rule or an assumption that every seat and set-up shares, or else None."""
    values = [each.get(key) for each in _by_setup(result, part).values()]
    seats = [seat for each in values for seat in (each if isinstance(each, list) else [each])]
    return seats[0] if seats and seats.count(seats[0]) == len(seats) else None


def by_player(names: Sequence[str], **parts: Sequence[str]) -> dict[str, Any]:
    """The attrs that have some words for each player, and which of those are "alike" for all."""
    attrs = {part: dict(zip(names, words, strict=True)) for part, words in parts.items()}
    return {**attrs, "alike": {part: len(set(words)) == 1 for part, words in parts.items()}}


def _who_has(result: Result, part: str, setup: str = "") -> dict[str, str]:
    """The players that each wording is about, or "" for all of them."""
    players = defaultdict(list)
    for name, words in _by_setup(result, part).get(setup, {}).items():
        players[words].append(named(name))
    # A sweep's attrs have only those players on whom all of its points agree.
    everyone = len(players) == 1 and (not result.swept or shared(result, "alike", part))
    return {words: "" if everyone else some_of(who) for words, who in players.items()}


def _stopping(result: Result) -> Iterator[str]:
    for setup in list(_by_setup(result, "limits"))[:MOST_TOLD]:
        if not (limits := _who_has(result, "limits", setup)):
            continue
        each = (f"{words} for {who or 'each player'}" for words, who in limits.items())
        assumed = f"people stop at a limit: {'; '.join(each)}"
        if limits == {NO_LIMIT: ""}:
            assumed = "nobody ever stops"
        yield f"{f'In “{setup}”, this' if setup else 'This'} assumes that {assumed}."


def size(ounces: float) -> str:
    """In the unit that it was probably given in."""
    return f"{ounces:g} oz" if round(ounces, 3) == ounces else f"{ounces * ML_PER_OZ:.4g} ml"


def bar_limit(result: Result) -> Iterator[str]:
    yield from _stopping(result)
    # Set-ups whose players differ are told apart by their names, and get no sentence.
    for play, who in _who_has(result, "habits").items():
        yield f"{capitalised(who or 'everyone')} will {play}."
    if shared(result, "assumptions", "bet_mistakes") == 0:
        yield "Drink is taken not to worsen their play."
    shot, can, abv = (shared(result, "rules", key) for key in ("shot_oz", "can_oz", "abv"))
    if shot:
        beer = f" of {abv * 100:g}% beer" if abv else ""
        holds = f", and a can holds {can / shot:.3g}" if can else ""
        yield f"A shot is {size(shot)}{beer}{holds}."
    if isinstance(result.recorded("rules").get("abv"), list):
        yield "Beers mix in the pot, so an assigned shot or a winner's shot is that mix."
    if isinstance(result.recorded("rules").get("can_oz"), list):
        yield "Cans differ in size, so the table's totals are in cans of the mean size."


def one_game(result: Result) -> Iterator[str]:
    begun = shared(result, "rules", "drunk") != 0 and "drunk" in result.recorded("rules")
    yield f"Figures are for {'the rest of this' if begun else 'one'} game."
    yield from (timed_bar_limit if result.has("measure") else bar_limit)(result)


def timed_bar_limit(result: Result) -> Iterator[str]:
    """For results that give a length in hours."""
    yield from bar_limit(result)
    if hand := shared(result, "assumptions", "minutes_per_hand"):
        pause = shared(result, "assumptions", "minutes_between_games")
        between = f", and a break between games {pause:g}" if pause else ""
        yield f"A hand is taken to last {hand:g} minute{'s' * (hand != 1)}{between}."


def shrink_and_drink(result: Result) -> Iterator[str]:
    if hands := result.inputs.get("hands_per_game"):
        yield f"A night lasts {counted(int(hands), 'hand')}."
    yield from _stopping(result)
    if ounces := shared(result, "assumptions", "drink_oz"):
        abv = shared(result, "assumptions", "abv")
        yield f"A drink is {ounces:g} oz{f' of {abv * 100:g}% beer' if abv else ''}."
    if slowdown := shared(result, "assumptions", "slowdown"):
        yield f"Each standard drink is taken to slow a player by {slowdown * 100:g}%."
    yield "Reaction times and mistakes are guesses."
