"""What `plan_night` declares about its results."""

from dataclasses import replace

from oddslib.analysis.results import WIN, Plot, Quantity, views
from oddslib.describing.findings import table_in_attrs
from oddslib.drinking.hosting import findings, plots
from oddslib.drinking.hosting.findings import HEAVIEST_DRINKS, WIN_GAP
from oddslib.drinking.quantities import (
    HOURS,
    OVER_THRESHOLD,
    SHOTS,
    STANDARD_DRINKS,
    chance,
)
from oddslib.drinking.results import BAR_LIMIT

CANS = Quantity("Cans to buy", noun="beer to buy", unit="cans", from_zero=True)
NIGHT_DRINKS = replace(STANDARD_DRINKS, heading="US standard drinks in the night")
_ANYONE_OVER = replace(OVER_THRESHOLD, heading="Chance that anyone passes the threshold")


_NIGHT = replace(BAR_LIMIT, notes=findings.night_assumptions)

PLAN_NIGHT = views(
    replace(
        _NIGHT,
        name="plan_night/player",
        rows=("player",),
        estimates={
            "standard_drinks": NIGHT_DRINKS,
            "shots": replace(SHOTS, heading="Shots in the night"),
            "over_threshold": OVER_THRESHOLD,
            "reaches_limit": chance("Chance of reaching their limit"),
            "games_won": Quantity("Games won", unit="games", verb="wins", from_zero=True),
            "win": replace(WIN, heading="Chance to win the first game"),
            "fair_win": replace(WIN, heading="Chance to win with fair stacks"),
            "cans_to_buy": replace(CANS, of_table=True),
            "cans_drunk": replace(CANS, heading="Cans drunk", noun="beer drunk", of_table=True),
            "glasses": Quantity("Glasses", unit="glasses", from_zero=True, of_table=True),
            "hours_played": replace(HOURS, heading="Hours played", of_table=True),
            "games_played": Quantity("Games played", unit="games", from_zero=True, of_table=True),
            "ends_early": replace(chance("Chance that the night ends early"), of_table=True),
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
        featured=("cans_to_buy", "standard_drinks"),
        plots=[Plot("night", plots.night, ("player", "standard_drinks", "cans_to_buy"))],
        title="What each person drinks in the night",
        findings=findings.night,
        remarks=[
            table_in_attrs("shopping", "Enough for nine nights in ten", {"count": "d", "item": ""}),
            findings.remarks,
        ],
    ),
    replace(
        _NIGHT,
        name="plan_night/cans",
        rows=("cans",),
        estimates={
            "run_short": chance("Chance of running short"),
            "run_short_with_chips": chance("Chance of running short, playing with chips"),
        },
        display={"cans": "d", "run_short": ".1%", "stderr": ".1%", "run_short_with_chips": ".1%"},
        along="cans",
        plots=[Plot("cans", plots.cans, ("cans", "run_short", "run_short_with_chips"))],
        title="How much beer is enough",
        phrase="the {noun} with {cans} cans",
        findings=findings.cans,
    ),
    replace(
        _NIGHT,
        name="plan_night/rules",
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
        featured=("heaviest", "win_gap"),
        title="House rules, by the heaviest drinker's total",
        phrase="the {noun} under “{rules}”",
        findings=findings.rules,
    ),
)
