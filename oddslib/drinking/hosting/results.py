"""What `plan_night` declares about its results."""

from dataclasses import replace
from functools import partial

from oddslib.analysis.results import Plot, views
from oddslib.drinking.hosting import findings, plots
from oddslib.drinking.hosting.findings import HEAVIEST_DRINKS, WIN_GAP
from oddslib.drinking.quantities import (
    HOURS,
    OVER_THRESHOLD,
    SHOTS,
    STANDARD_DRINKS,
    WIN,
    amount,
    chance,
)
from oddslib.drinking.results import bar_limit_shape

CANS = amount("Cans needed in all", "beer needed", "cans")
NIGHT_DRINKS = replace(STANDARD_DRINKS, heading="US standard drinks in the night")
_ANYONE_OVER = chance("Chance that anyone passes the threshold")
_WINS = amount("Games won in the night", "number of wins", "games", "wins")
_OF_TABLE = {
    "hours_played": replace(HOURS, heading="Hours played"),
    "minutes_played": amount("Minutes played", "length", "minutes"),
    "ends_early": chance("Chance that the night ends early"),
    "games_played": amount("Games played in the night", "number of games", "games"),
    "extra_cans": replace(CANS, heading="Cans to buy beyond those brought"),
    "cans_to_buy": CANS,
    "cans_drunk": replace(CANS, heading="Cans drunk", noun="beer drunk"),
    "glasses": amount("Glasses", "glassware", "glasses"),
    "anyone_over_threshold": _ANYONE_OVER,
    "proposal_hours": replace(HOURS, heading="Hours played as proposed"),
}


_night_shape = partial(bar_limit_shape, notes=findings.night_assumptions, samples="nights")

PLAN_NIGHT = views(
    _night_shape(
        "plan_night/player",
        rows=("player",),
        estimates={
            "standard_drinks": NIGHT_DRINKS,
            "shots": replace(SHOTS, heading="Shots in the night"),
            "over_threshold": replace(
                OVER_THRESHOLD, heading="Chance of passing the threshold in the night"
            ),
            "reaches_limit": chance("Chance of reaching their limit in the night"),
            "hours_in": replace(HOURS, heading="Hours that they play"),
            "games_won": _WINS,
            "fair_night_wins": replace(_WINS, heading="Games won in the night with fair stacks"),
            "win": replace(WIN, heading="Chance to win the first game"),
            "fair_win": replace(WIN, heading="Chance to win the first game with fair stacks"),
            **{name: replace(each, of_table=True) for name, each in _OF_TABLE.items()},
        },
        display={
            "beers": ".3g",
            "standard_drinks": ".1f",
            "over_threshold": ".0%",
            "hours_in": ".1f",
            "games_won": ".1f",
            "fair_night_beers": ".3g",
            "fair_night_wins": ".1f",
        },
        featured=("standard_drinks", "games_won", "hours_played"),
        plots=[Plot("night", plots.night, ("player", "standard_drinks", "hours_played"))],
        title="What each person drinks in the night",
        findings=findings.night,
        lead=findings.lead,
        remarks=[findings.remarks],
    ),
    _night_shape(
        "plan_night/cans",
        rows=("cans",),
        estimates={
            "run_short": chance("Chance of running short"),
            "run_short_with_chips": chance("Chance of running short, playing with chips"),
        },
        display={"cans": "d", "run_short": ".1%", "stderr": ".1%", "run_short_with_chips": ".1%"},
        along="cans",
        plots=[Plot("cans", plots.cans, ("cans", "run_short", "run_short_with_chips"))],
        title="How much beer is enough",
        findings=findings.cans,
    ),
    _night_shape(
        "plan_night/rules",
        rows=("rules",),
        estimates={
            "heaviest": HEAVIEST_DRINKS,
            "win_gap": WIN_GAP,
            "anyone_over_threshold": _ANYONE_OVER,
            "cans_to_buy": CANS,
            "hours_played": _OF_TABLE["hours_played"],
        },
        display={
            "heaviest": ".1f",
            "win_gap": ".0%",
            "fairness_rank": "d",
            "could_be_fairest": "",
            "cans_to_buy": ".0f",
            "hours_played": ".1f",
        },
        featured=("heaviest", "win_gap"),
        title="House rules, by the heaviest drinker's total",
        findings=findings.rules,
    ),
)
