"""What `plan_night` found, in sentences."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from oddslib.describing.names import named
from oddslib.describing.numbers import Interval, about
from oddslib.describing.result import Result
from oddslib.drinking import assumptions
from oddslib.drinking.findings import duration, leader, lowest_and_highest
from oddslib.drinking.hosting.nights import ENOUGH
from oddslib.drinking.hosting.proposals import NO_CHANGE
from oddslib.drinking.quantities import STANDARD_DRINKS, chance
from oddslib.errors import counted, listed

WIN_GAP = replace(chance("Gap between the best and worst chances", "gap"), unit="points")
HEAVIEST_DRINKS = replace(
    STANDARD_DRINKS, heading="Heaviest drinker's standard drinks", noun="heaviest total", verb=""
)


def night(result: Result) -> Iterator[str]:
    yield from lead(result)
    yield from _shopping(result)
    yield from leader(result)
    yield from _fairness(result)


def remarks(result: Result) -> Iterator[str]:
    """For the command, whose table already says who drinks most."""
    yield from _shopping(result)
    yield from _fairness(result)


def lead(result: Result) -> Iterator[str]:
    yield " ".join([_length(result), *_proposal(result)])


def _length(result: Result) -> str:
    played = duration(result.interval(0, "hours_played"))
    if (early := result.numbers("ends_early")[0]) < 0.005:
        return f"Play lasts the whole evening, {played}."
    no_beer = " or the beer runs out" * (result.recorded("rules").get("refills") is False)
    nights = "Every night" if early > 0.995 else f"On {early:.0%} of nights"
    return f"Play lasts {played}. {nights}, people reach their limits{no_beer} before time is up."


def _proposal(result: Result) -> Iterator[str]:
    if not result.has("proposal"):
        return
    changes, hours = result.texts("proposal")[0], duration(result.interval(0, "proposal_hours"))
    if not result.flags("proposal_fills")[0]:
        beer = " and the beer that they bring" * (result.recorded("rules").get("refills") is False)
        yield f"No shot size or house rules fill the evening within people's limits{beer}."
        yield from [f"The longest found is {hours}, with {changes}."] * (changes != NO_CHANGE)
    elif changes != NO_CHANGE:
        yield f"To fill the evening, play with {changes}, which lasts {hours}."
    if changes != NO_CHANGE and (more := int(result.numbers("proposal_extra_cans")[0])):
        yield f"That takes {counted(more, 'can')} beyond what people bring."


def _shopping(result: Result) -> Iterator[str]:
    cans, drunk, glasses = (
        int(result.numbers(name)[0]) for name in ("cans_to_buy", "cans_drunk", "glasses")
    )
    buy = f"You need {counted(cans, 'can')} in all."
    if kinds := [each for each in result.attrs.get("extra_cans", []) if each["count"]]:
        each = listed(
            (f"{counted(kind['count'], 'can')} of {kind['beer']}" for kind in kinds), "and"
        )
        buy = f"Beyond what people bring, buy {each}, to refill the stacks."
        if drunk <= result.numbers("beers").sum():
            buy += " Or buy none, and share out only what is left after each game."
    elif result.has("extra_cans") and not result.numbers("extra_cans")[0]:
        buy = f"Buy nothing beyond the {counted(cans, 'can')} that people bring."
    # Much of the beer only sits in stacks.
    with_chips = (
        f" If you play with chips and pour only what is drunk, {drunk} cans in all will do."
        * (drunk < cans)
    )
    yield f"{buy}{with_chips} Set out {glasses} glasses. That is enough on nine nights in ten."


def _fairness(result: Result) -> Iterator[str]:
    if not result.has("night_is_fair"):
        return
    is_fair, names = result.flags("night_is_fair").all(), map(named, result.texts("player"))
    cans = zip(result.numbers("fair_night_beers"), names, strict=True)
    stacks = listed((f"{round(amount, 1):g} for {who}" for amount, who in cans), "and")
    if not is_fair:
        wins = result.numbers("fair_night_wins")
        yield (
            "No stacks that you could pour were found to make the night fair. The closest are "
            f"{stacks}, in cans, and people then still win from {wins.min():.1f} to "
            f"{wins.max():.1f} games a night."
        )
    elif (result.numbers("stack") == result.numbers("fair_night_stack")).all():
        yield "With these stacks, everyone wins about as many games over the night."
    else:
        yield f"For about equal wins over the night, make the stacks {stacks}, in cans."


def night_assumptions(result: Result) -> Iterator[str]:
    yield "Figures and limits are for the whole night, unless they name the first game."
    yield from assumptions.timed_bar_limit(result)
    yield "The beer left over from one game is shared out for the next."


def cans(result: Result) -> Iterator[str]:
    def enough(column: str) -> str:
        fitting = result.numbers("cans")[result.numbers(column) <= 1 - ENOUGH + 1e-9]
        return counted(int(fitting.min()), "can")

    yield (
        f"You need {enough('run_short')} in all on nine nights in ten, or "
        f"{enough('run_short_with_chips')} if you play with chips and pour only what is drunk."
    )


def rules(result: Result) -> Iterator[str]:
    def span(found: Result, amount: Callable[[Interval], str]) -> str:
        names, ends = found.texts("rules"), lowest_and_highest(found)
        return " to ".join(f"{amount(found.interval(row))} under “{names[row]}”" for row in ends)

    yield f"The heaviest drinker has from {span(result, partial(about, HEAVIEST_DRINKS))}."
    yield f"Play lasts from {span(result.showing('hours_played'), duration)}."
