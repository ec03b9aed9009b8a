"""What `expected_shots`, `compare_setups` and `shrink_and_drink` declare about their results."""

from dataclasses import replace
from functools import partial

from oddslib.analysis.results import PROBABILITY, WIN_RATE, Plot, Quantity, Shape, views
from oddslib.drinking import assumptions, findings, plots
from oddslib.drinking.quantities import (
    CANS_LEFT,
    CAUSES,
    HANDS,
    HOURS,
    OVER_THRESHOLD,
    SHOTS,
    STANDARD_DRINKS,
    UK_UNITS,
    WAYS_OUT,
    WIN,
    amount,
    chance,
)
from oddslib.drinking.units import in_one_unit
from oddslib.plots.kinds import COURSE
from oddslib.strategies.terms import STRATEGY_TERMS

NO_SAFE_AMOUNT = "Drinks are counted. Blood alcohol is not estimated, and no amount here is safe."
TERMS = {
    "standard drink": "A US standard drink is 14 g of alcohol, or 12 oz of 5% beer.",
    **STRATEGY_TERMS,
}


# What every result of Bar Limit declares.
bar_limit_shape = partial(Shape, notes=assumptions.one_game, caveat=NO_SAFE_AMOUNT, terms=TERMS)

COMPARE_SETUPS = bar_limit_shape(
    "compare_setups",
    rows=("setup", "player", "measure"),
    estimates={
        "difference": Quantity("Difference", signed=True),
        "value": Quantity("Value"),
        "baseline_value": Quantity("Baseline value"),
    },
    display={
        "value": ".2f",
        "baseline_value": ".2f",
        "difference": "+.2f",
        "stderr": ".2f",
        "decided": "",
    },
    measures={
        "shots": SHOTS,
        "standard_drinks": STANDARD_DRINKS,
        "over_threshold": OVER_THRESHOLD,
        "win": WIN,
        "shots_per_player": amount("Shots per player", "mean drinking", "shots"),
        "cans_left_over": CANS_LEFT,
        "hands": HANDS,
        "hours": HOURS,
    },
    featured=("shots", "win"),
    comparable=in_one_unit,
    plots=[Plot("setups", plots.setups, ("setup", "player", "measure"), axes="y")],
    findings=findings.setups,
)

_TABLE_SHARE = Quantity("", share=True, of_table=True, most_decimals=1)
_SHRINK_AND_DRINK = Shape(
    "shrink_and_drink/player",
    rows=("player",),
    estimates={
        "drinks": amount("Drinks taken", "number of drinks", "drinks", "takes"),
        "bb_per_100": WIN_RATE,
        "winnings": Quantity("Big blinds won", unit="big blinds", signed=True),
        "standard_drinks": STANDARD_DRINKS,
        "uk_units": UK_UNITS,
        "races_lost": amount("Races lost", "number of lost races", "races", "loses"),
        "heaviest": chance("Chance of drinking the most"),
        "heaviest_share": replace(_TABLE_SHARE, heading="Heaviest drinker's share"),
        "sober_share": replace(_TABLE_SHARE, heading="Heaviest drinker's share if sober"),
        "spiral": replace(_TABLE_SHARE, heading="Spiral", unit="points", signed=True),
    },
    display={
        "drinks": ".1f",
        "stderr": ".1f",
        "standard_drinks": ".1f",
        "bb_per_100": "+.1f",
        "bb_per_100_stderr": ".1f",
        "heaviest": ".0%",
        "heaviest_share": ".1%",
        "spiral": "+.1%",
    },
    featured=("spiral", "drinks"),
    comparable=partial(in_one_unit, shots="drinks"),
    title="How much each player drinks",
    findings=findings.shrink_and_drink,
    notes=assumptions.shrink_and_drink,
    samples="nights",
    caveat=NO_SAFE_AMOUNT,
    terms={
        "spiral": (
            "The game spirals if drink slows whoever has drunk most, so that they lose more of the "
            "races to discard and drink still more. The spiral is how much that adds to the "
            "heaviest drinker's share of the drinks."
        ),
        **TERMS,
    },
)

SHRINK_AND_DRINK = views(
    _SHRINK_AND_DRINK,
    replace(
        _SHRINK_AND_DRINK,
        name="shrink_and_drink/hand",
        rows=("player", "hand"),
        display={"player": "", "hand": "d", **_SHRINK_AND_DRINK.display},
        along="hand",
        plots=[COURSE],
        title="The course of the night",
    ),
)

EXPECTED_SHOTS = views(
    bar_limit_shape(
        "expected_shots/player",
        rows=("player",),
        estimates={
            "shots": SHOTS,
            "win": WIN,
            **CAUSES,
            "standard_drinks": STANDARD_DRINKS,
            "uk_units": UK_UNITS,
            "over_threshold": OVER_THRESHOLD,
            **WAYS_OUT,
            "hands_per_game": replace(HANDS, heading="Hands in a game", of_table=True),
        },
        display={
            "strategy": "",
            "shots": ".1f",
            "stderr": ".1f",
            "shots_p90": ".0f",
            **dict.fromkeys(CAUSES, ".1f"),
            "standard_drinks": ".1f",
            "over_threshold": ".0%",
            "win": ".0%",
        },
        featured=("shots", "win"),
        comparable=in_one_unit,
        plots=[
            Plot(
                "causes",
                plots.causes,
                ("player", "shots", *CAUSES),
                lacks=lambda result: "one row for each player" * result.repeats("player"),
            )
        ],
        title="How much each player drinks",
        findings=findings.players,
    ),
    bar_limit_shape(
        "expected_shots/shots",
        rows=("player", "shots"),
        estimates={"probability": PROBABILITY, "at_least": chance("Chance of that many or more")},
        display={"shots": "d", "probability": ".2%", "stderr": ".2%", "at_least": ".1%"},
        along="shots",
        plots=[
            Plot("shots", plots.shots, ("player", "shots", "probability")),
            Plot("at_least", plots.at_least, ("player", "shots", "at_least"), axes="x"),
        ],
        findings=findings.amounts,
    ),
    bar_limit_shape(
        "expected_shots/hand",
        rows=("player", "hand"),
        estimates={"still_in": chance("Chance of being still in"), **WAYS_OUT},
        display={"hand": "d", "still_in": ".1%", "stderr": ".1%", **dict.fromkeys(WAYS_OUT, ".1%")},
        along="hand",
        plots=[COURSE],
        title="Who is still in",
        findings=findings.survival,
    ),
    bar_limit_shape(
        "expected_shots/host",
        rows=("measure",),
        estimates={name: Quantity(name.title()) for name in ("mean", "p10", "median", "p90")},
        display={"mean": ".2f", "stderr": ".2f", "p10": ".1f", "median": ".1f", "p90": ".1f"},
        measures={
            "shots drunk": amount("Shots drunk", "total drunk", "shots"),
            "cans brought": amount("Cans brought", "beer brought", "cans"),
            "cans opened": amount("Cans opened", "beer opened", "cans"),
            "cans left over": CANS_LEFT,
            "shots left over": amount("Shots left over", "beer left over", "shots"),
            "glasses needed": amount("Glasses needed", "glassware needed", "glasses"),
            "shots in the largest pot": amount("Shots in the largest pot", "largest pot", "shots"),
            "hands": HANDS,
            "hours": HOURS,
            "heaviest drinker's shots": amount(
                "Heaviest drinker's shots", "heaviest drinker's total", "shots"
            ),
            "heaviest drinker's standard drinks": amount(
                "Heaviest drinker's standard drinks", "heaviest drinker's total", "standard drinks"
            ),
            "anyone over the threshold": chance("Chance that anyone passes the threshold"),
        },
        comparable=partial(
            in_one_unit,
            shots="heaviest drinker's shots",
            drinks="heaviest drinker's standard drinks",
        ),
        plots=[Plot("host", plots.host, ("measure", "mean", "p10", "p90"))],
        findings=findings.host,
    ),
    bar_limit_shape(
        "expected_shots/game",
        rows=("game", "player"),
        estimates={"shots": SHOTS, **CAUSES, "standard_drinks": STANDARD_DRINKS},
        display={"game": "d", "player": "", "shots": "d", "hands_played": "d", "exit": ""},
        plots=[
            Plot(
                "games",
                plots.games,
                ("game", "player", "shots"),
                suits=lambda result: len(result) > 10,
            )
        ],
        title="How much each player drank",
        findings=findings.games,
    ),
    bar_limit_shape(
        "expected_shots/story",
        rows=("player", "hand"),
        estimates={
            "stack": amount("Shots in the stack", "stack", "shots"),
            "drunk": amount("Shots drunk", "drinking", "shots"),
        },
        display={
            "hand": "d",
            "player": "",
            "cards": "",
            "board": "",
            "stack": "d",
            "drunk": "d",
            "story": "",
        },
        along="hand",
        plots=[COURSE],
        title="Stacks through one game",
        findings=findings.story,
    ),
)
