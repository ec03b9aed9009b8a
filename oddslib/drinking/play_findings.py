"""What `best_play` and `plan_night` found, in sentences."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from oddslib.analysis.results import WIN
from oddslib.describing.findings import ranking
from oddslib.describing.names import capitalised, named, some_of
from oddslib.describing.numbers import about, gap, uncertain_gap
from oddslib.describing.result import Result
from oddslib.drinking import assumptions
from oddslib.drinking.findings import duration, seats_are_alike
from oddslib.drinking.nights import ENOUGH
from oddslib.drinking.play_results import GAIN, HEAVIEST_DRINKS, WIN_GAP
from oddslib.drinking.results import SHOTS
from oddslib.errors import counted, listed

_SETTINGS = ("strategy", "assign_share", "target", "tactics")


def best_play(result: Result) -> Iterator[str]:
    given, best = result.where("play", "given"), result.where("play", "best")
    yield from (_whole_table if result.has("could_gain") else _one_seat)(given, best)
    curve = result.where("play", "no limit")
    if len(curve):
        yield (
            f"With no limit on drinking, the best play found wins {about(WIN, curve.interval())} "
            f"and drinks {about(SHOTS, curve.interval(0, 'shots'))}."
        )


def _one_seat(given: Result, best: Result) -> Iterator[str]:
    who, gain = named(best.texts("player")[0]), best.interval(0, "gain")
    within = ""
    if best.has("max_shots"):
        within = f" that keeps to {best.numbers('max_shots')[0]:g} shots on average"
    wins = f"With the best play found{within}, {who} wins {about(WIN, best.interval())} of games"
    if gain.is_nothing:
        yield f"{wins}. That is the given play."
    elif gain.decided:
        side = "more" if gain.value > 0 else "less"
        yield f"{wins}, which is {gap(GAIN, gain)} {side} than with the given play."
    else:
        yield f"{wins}. The gain over the given play {uncertain_gap(GAIN, gain)}."
    shots = (about(SHOTS, each.interval(0, "shots")) for each in (best, given))
    yield "That play drinks {} in a game, against {} for the given one.".format(*shots)


def _whole_table(given: Result, best: Result) -> Iterator[str]:
    before, after = (f"{each.numbers('shots').mean():.0f}" for each in (given, best))
    yield (
        f"When everyone plays to win, the average player drinks about {after} shots in a game, "
        f"against {before} at the given table."
    )
    row = int(best.numbers("could_gain").argmax())
    gain = best.interval(row, "could_gain")
    if gain.decided and gain.value > 0:
        who = named(best.texts("player")[row])
        yield f"By changing alone, {who} could still gain {gap(GAIN, gain)}."
    else:
        yield "A fresh search found no change by which one player clearly gains."


def how_to_play(result: Result) -> Iterator[str]:
    best = result.where("play", "best")
    if best.has("advice", *_SETTINGS) and best.points == 1:
        players = defaultdict(list)
        for name, *play in zip(*map(best.texts, ("player", "advice", *_SETTINGS)), strict=True):
            players[tuple(play)].append(named(name))
        for (advice, *settings), who in players.items():
            pairs = zip(_SETTINGS, settings, strict=True)
            yield f"The best play found for {some_of(who)} is this. {advice}"
            yield f"Its settings are {listed((f'{key} “{text}”' for key, text in pairs), 'and')}."
    yield from assumptions.bar_limit(result)


def night(result: Result) -> Iterator[str]:
    cans, drunk, glasses = (
        int(result.numbers(name)[0]) for name in ("cans_to_buy", "cans_drunk", "glasses")
    )
    yield (
        f"Buy {counted(cans, 'can')} of beer and set out {glasses} shot glasses, which is enough "
        "on nine nights in ten."
    )
    if drunk < cans:
        yield (
            f"Some of that only sits in stacks. If you play with chips and pour what is drunk, "
            f"buy {counted(drunk, 'can')}."
        )
    yield from list(ranking(result, alike=seats_are_alike(result)))[:1]
    if (over := result.interval(0, "anyone_over_threshold")).value > 0:
        yield f"The chance that someone passes the threshold is {about(WIN, over)}."
    if not result.flags("stacks_are_fair").all():
        return
    if (result.numbers("stack") == result.numbers("fair_stack")).all():
        yield "The stacks already give everyone about the same chance of winning."
    else:
        stacks = zip(result.texts("fair_stack"), map(named, result.texts("player")), strict=True)
        each = listed((f"{stack} for {who}" for stack, who in stacks), "and")
        yield f"For about equal chances of winning, make the stacks {each}, in shots."


def night_assumptions(result: Result) -> Iterator[str]:
    if result.points == 1 and result.has("ends_early", "hours_played", "stacks_are_fair"):
        if (early := result.numbers("ends_early")[0]) > 1 - ENOUGH:
            yield (
                f"On {early:.0%} of nights, fewer than two will go on before the time is up, and "
                f"play lasts {duration(result.interval(0, 'hours_played'))} on average. Smaller "
                "shots make a limit in cans or drinks last longer."
            )
        if not result.flags("stacks_are_fair").all():
            yield (
                "No way of sharing this beer into stacks was found that gives everyone about the "
                "same chance. The stacks shown came closest."
            )
    yield from assumptions.timed_bar_limit(result)
    yield (
        "Drink carries over from game to game, a limit is for the whole night, and beer left over "
        "is poured again."
    )


def cans(result: Result) -> Iterator[str]:
    def enough(column: str, share: float) -> str:
        counts = result.numbers("cans")
        fitting = counts[result.numbers(column) <= 1 - share + 1e-9]
        return counted(int(fitting.min()), "can") if len(fitting) else "more than is listed"

    yield (
        f"Buy {enough('run_short', ENOUGH)} to have enough on nine nights in ten, or "
        f"{enough('run_short', 0.99)} for 99 in 100."
    )
    yield (
        "If you play with chips and pour only what is drunk, buy "
        f"{enough('run_short_with_chips', ENOUGH)} for nine nights in ten."
    )


def rules(result: Result) -> Iterator[str]:
    names, heaviest = result.texts("rules"), result.numbers("heaviest")
    least, most = (
        f"{about(HEAVIEST_DRINKS, result.interval(row))} under “{names[row]}”"
        for row in (int(heaviest.argmin()), int(heaviest.argmax()))
    )
    yield f"The heaviest drinker's total runs from {least} to {most}."
    fairest, rivals = int(result.numbers("win_gap").argmin()), result.flags("could_be_fairest")
    if np.all(rivals):
        yield "No set of rules is shown to be fairer than another."
        return
    spread = about(WIN_GAP, result.interval(fairest, "win_gap"))
    yield capitalised(
        f"“{names[fairest]}” came out fairest, with {spread} between the best and the worst "
        "chance of winning."
    )
    if rivals.sum() > 1:
        yield f"Within the error, any of {rivals.sum()} sets of rules could be the fairest."
