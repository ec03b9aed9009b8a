"""What `best_play` and `plan_night` declare about their results."""

from dataclasses import replace

from oddslib.analysis.results import WIN, ExtraTable, Plot, Quantity
from oddslib.drinking.results import (
    BAR_LIMIT,
    HOURS,
    OVER_THRESHOLD,
    SHOTS,
    STANDARD_DRINKS,
    TERMS,
)

_FINDINGS = "oddslib.drinking.play_findings:"
_PLOTS = "oddslib.drinking.play_plots:"
GAIN = Quantity("Gain in the chance to win", noun="gain", unit="points", share=True, signed=True)
CANS = Quantity("Cans to buy", noun="beer to buy", unit="cans", from_zero=True)
WIN_GAP = Quantity(
    "Gap between the best and worst chances", noun="gap", unit="points", share=True, from_zero=True
)
NIGHT_DRINKS = replace(STANDARD_DRINKS, heading="US standard drinks in the night")
HEAVIEST_DRINKS = replace(
    STANDARD_DRINKS, heading="Heaviest drinker's standard drinks", noun="heaviest total", verb=""
)
_ANYONE_OVER = replace(OVER_THRESHOLD, heading="Chance that anyone passes the threshold")


def _chance(heading: str, *, of_table: bool = False) -> Quantity:
    return Quantity(heading, share=True, from_zero=True, of_table=of_table)


BEST_PLAY = [
    replace(
        BAR_LIMIT,
        rows=("play", "player"),
        estimates={
            "win": WIN,
            "gain": GAIN,
            "could_gain": replace(GAIN, heading="Gain from changing alone"),
            "shots": SHOTS,
            "standard_drinks": STANDARD_DRINKS,
            "over_threshold": OVER_THRESHOLD,
        },
        display={
            "play": "",
            "player": "",
            "win": ".1%",
            "stderr": ".1%",
            "gain": "+.1%",
            "gain_stderr": ".1%",
            "could_gain": "+.1%",
            "shots": ".1f",
            "standard_drinks": ".1f",
        },
        also_reads=("max_shots", "advice", "strategy", "assign_share", "target", "tactics"),
        featured=("win", "shots"),
        plots=[
            Plot(
                "trade_off",
                f"{_PLOTS}trade_off",
                ("play", "win", "shots", "max_shots"),
                lacks=lambda result: "one row for each play" * result.repeats("play"),
            ),
            Plot("good_play", f"{_PLOTS}good_play", ("play", "player", "shots", "could_gain")),
        ],
        title="The given play and the best found",
        phrase="{player}'s {noun} with the {play} play",
        findings=f"{_FINDINGS}best_play",
        notes=f"{_FINDINGS}how_to_play",
        terms={
            "stamina": "A player's stamina is how many more shots they can last.",
            **TERMS,
        },
    )
]

_NIGHT = replace(BAR_LIMIT, notes=f"{_FINDINGS}night_assumptions")

PLAN_NIGHT = [
    replace(
        _NIGHT,
        rows=("player",),
        estimates={
            "standard_drinks": NIGHT_DRINKS,
            "shots": replace(SHOTS, heading="Shots in the night"),
            "over_threshold": OVER_THRESHOLD,
            "reaches_limit": _chance("Chance of reaching their limit"),
            "games_won": Quantity("Games won", unit="games", verb="wins", from_zero=True),
            "win": replace(WIN, heading="Chance to win the first game"),
            "fair_win": replace(WIN, heading="Chance to win with fair stacks"),
            "cans_to_buy": replace(CANS, of_table=True),
            "cans_drunk": replace(CANS, heading="Cans drunk", noun="beer drunk", of_table=True),
            "glasses": Quantity("Glasses", unit="glasses", from_zero=True, of_table=True),
            "hours_played": replace(HOURS, heading="Hours played", of_table=True),
            "games_played": Quantity("Games played", unit="games", from_zero=True, of_table=True),
            "ends_early": _chance("Chance that the night ends early", of_table=True),
            "anyone_over_threshold": replace(_ANYONE_OVER, of_table=True),
        },
        display={
            "player": "",
            "standard_drinks": ".2f",
            "stderr": ".2f",
            "over_threshold": ".1%",
            "stack": "d",
            "win": ".1%",
            "fair_stack": "d",
            "fair_win": ".1%",
        },
        also_reads=("stacks_are_fair",),
        featured=("cans_to_buy", "standard_drinks"),
        plots=[Plot("night", f"{_PLOTS}night", ("player", "standard_drinks", "cans_to_buy"))],
        title="What each person drinks in the night",
        summary="What to buy for a night of Bar Limit, and what each person drinks.",
        findings=f"{_FINDINGS}night",
        extra_tables=[
            ExtraTable("shopping", "Enough for nine nights in ten", {"count": "d", "item": ""})
        ],
    ),
    replace(
        _NIGHT,
        rows=("cans",),
        estimates={
            "run_short": _chance("Chance of running short"),
            "run_short_with_chips": _chance("Chance of running short, playing with chips"),
        },
        display={"cans": "d", "run_short": ".1%", "stderr": ".1%", "run_short_with_chips": ".1%"},
        along="cans",
        plots=[Plot("cans", f"{_PLOTS}cans", ("cans", "run_short", "run_short_with_chips"))],
        title="How much beer is enough",
        summary="The chance that a night of Bar Limit runs short of beer.",
        phrase="the {noun} with {cans} cans",
        findings=f"{_FINDINGS}cans",
    ),
    replace(
        _NIGHT,
        rows=("rules",),
        estimates={
            "heaviest": HEAVIEST_DRINKS,
            "win_gap": WIN_GAP,
            "anyone_over_threshold": _ANYONE_OVER,
            "cans_to_buy": CANS,
            "hours_played": replace(HOURS, heading="Hours played"),
        },
        display={
            "rules": "",
            "heaviest": ".2f",
            "stderr": ".2f",
            "win_gap": ".1%",
            "fairness_rank": "d",
            "cans_to_buy": ".0f",
            "hours_played": ".1f",
        },
        also_reads=("could_be_fairest", "given"),
        featured=("heaviest", "win_gap"),
        title="House rules, by the heaviest drinker's total",
        summary="House rules for a night of Bar Limit, ranked by drinking and by fairness.",
        phrase="the {noun} under “{rules}”",
        findings=f"{_FINDINGS}rules",
    ),
]
