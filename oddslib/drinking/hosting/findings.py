"""What `plan_night` found, in sentences."""

from collections.abc import Iterator
from dataclasses import replace

from oddslib.analysis.results import WIN, Quantity
from oddslib.describing.findings import ranking
from oddslib.describing.names import named
from oddslib.describing.numbers import about
from oddslib.describing.result import Result
from oddslib.drinking import assumptions
from oddslib.drinking.findings import duration, lowest_and_highest, seats_are_alike
from oddslib.drinking.hosting.nights import ENOUGH
from oddslib.drinking.quantities import STANDARD_DRINKS
from oddslib.errors import counted, listed

WIN_GAP = Quantity(
    "Gap between the best and worst chances", noun="gap", unit="points", share=True, from_zero=True
)
HEAVIEST_DRINKS = replace(
    STANDARD_DRINKS, heading="Heaviest drinker's standard drinks", noun="heaviest total", verb=""
)


def night(result: Result) -> Iterator[str]:
    cans, drunk, glasses = (
        int(result.numbers(name)[0]) for name in ("cans_to_buy", "cans_drunk", "glasses")
    )
    # Much of the beer only sits in stacks.
    with_chips = f", or {drunk} if you play with chips and pour only what is drunk" * (drunk < cans)
    yield (f"Buy {counted(cans, 'can')} of beer{with_chips}. That is enough on nine nights in ten.")
    yield f"Set out {glasses} shot glasses, for the largest pot and one more for each player."
    yield from list(ranking(result, alike=seats_are_alike(result)))[:1]
    if (over := result.interval(0, "anyone_over_threshold")).value > 0:
        threshold = result.inputs.get("threshold")
        amount = f"{threshold:g} standard drinks" if threshold else "the threshold"
        yield f"The chance that someone has more than {amount} is {about(WIN, over)}."
    yield from remarks(result)


def remarks(result: Result) -> Iterator[str]:
    """Whether the night lasts, and whether its stacks are fair."""
    if (early := result.numbers("ends_early")[0]) > 1 - ENOUGH:
        yield (
            f"People reach their limits before the time is up on {early:.0%} of nights, so play "
            f"lasts {duration(result.interval(0, 'hours_played'))} on average. Smaller shots make "
            "the same beer last longer."
        )
    if not result.flags("stacks_are_fair").all():
        yield (
            "No way of sharing this beer into stacks was found that gives everyone about the "
            "same chance of winning. The stacks in the table came closest."
        )
    elif (result.numbers("stack") == result.numbers("fair_stack")).all():
        yield "The stacks already give everyone about the same chance of winning."
    else:
        stacks = zip(result.texts("fair_stack"), map(named, result.texts("player")), strict=True)
        each = listed((f"{stack} for {who}" for stack, who in stacks), "and")
        yield f"For about equal chances of winning, make the stacks {each}, in shots."


def night_assumptions(result: Result) -> Iterator[str]:
    yield from assumptions.timed_bar_limit(result)
    yield "A limit is for the whole night, and beer left over from one game is poured in the next."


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
    names = result.texts("rules")
    hours = result.showing("hours_played")
    yield "The heaviest drinker has from {} to {}.".format(
        *(
            f"{about(HEAVIEST_DRINKS, result.interval(row))} under “{names[row]}”"
            for row in lowest_and_highest(result)
        )
    )
    ends = lowest_and_highest(hours)
    spans = (f"{duration(hours.interval(row))} under “{names[row]}”" for row in ends)
    yield "Play lasts from {} to {}.".format(*spans)
