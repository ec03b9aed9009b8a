"""What `best_play` and `shot_choices` found, in sentences."""

from collections import defaultdict
from collections.abc import Iterator

from oddslib.describing.names import capitalised, named, some_of
from oddslib.describing.numbers import about
from oddslib.describing.result import Result
from oddslib.drinking.findings import chances_in_words
from oddslib.drinking.quantities import SHOTS, WIN
from oddslib.errors import listed

KEEP = "keep everything"
_SETTINGS = ("strategy", "assign_share", "target", "tactics")


def best_play(result: Result) -> Iterator[str]:
    given, best = result.where("play", "given"), result.where("play", "best")
    yield from (_whole_table if result.has("could_gain") else _one_seat)(given, best)


def _steps(best: Result, row: int = 0) -> list[str]:
    return str(best.frame["advice"].iloc[row]).splitlines()


def _one_seat(given: Result, best: Result) -> Iterator[str]:
    wins = about(WIN, best.interval())
    shots, usual_shots = (about(SHOTS, each.interval(0, "shots")) for each in (best, given))
    lead = f"{best.texts('in_short')[0]} That way {named(best.texts('player')[0])}"
    yield (
        f"{lead} wins {wins} of games and drinks {shots}. The assumed play wins "
        f"{about(WIN, given.interval())} and drinks {usual_shots}."
    )
    yield from _steps(best)


def _whole_table(given: Result, best: Result) -> Iterator[str]:
    before, after = (f"{each.numbers('shots').mean():.0f}" for each in (given, best))
    yield (
        f"When everyone plays to win, the average player drinks about {after} shots in a game, "
        f"against {before} with the assumed play."
    )
    yield f"{capitalised(chances_in_words(best))}."


def how_to_play(result: Result) -> Iterator[str]:
    best = result.where("play", "best")
    alike = defaultdict(list)
    for row, settings in enumerate(zip(*map(best.texts, _SETTINGS), strict=True)):
        alike[settings, *_steps(best, row)].append(named(best.texts("player")[row]))
    for (values, *steps), who in alike.items():
        yield f"The best play found for {some_of(who)}:"
        yield from (f"- {step}" for step in steps)
        pairs = zip(_SETTINGS, values, strict=True)
        yield f"Its settings are {listed((f'{key} “{text}”' for key, text in pairs), 'and')}."


def choices(result: Result) -> Iterator[str]:
    names = result.texts("choice")
    if names == ["decline"]:
        yield "Decline, as those shots would pass your limit. You are then out of the game."
        return
    wins, shots = about(WIN, result.interval()), about(SHOTS, result.interval(0, "shots"))
    outcome = f"you win {wins} of games, and drink {shots} more."
    if names[0] == "accept":
        yield f"If you accept, {outcome} If you decline, you are out."
        return
    advice = f"{capitalised(names[0])}. Then {outcome}"
    if KEEP in names[1:]:
        advice += f" If you {KEEP}, you win {about(WIN, result.interval(names.index(KEEP)))}."
    yield advice
