"""What `expected_shots`, `compare_setups` and `shrink_and_drink` declare about their results."""

from dataclasses import replace

from oddslib.analysis.results import PROBABILITY, WIN, WIN_RATE, Plot, Quantity, Shape
from oddslib.strategies.terms import STRATEGY_TERMS

NO_SAFE_AMOUNT = "Drinks are counted. Blood alcohol is not estimated, and no amount here is safe."
TERMS = {
    "standard drink": "A US standard drink is 14 g of alcohol, or 12 oz of 5% beer.",
    **STRATEGY_TERMS,
}


def _amount(heading: str, noun: str, unit: str, verb: str = "") -> Quantity:
    return Quantity(heading, noun=noun, unit=unit, verb=verb, from_zero=True)


def chance(heading: str) -> Quantity:
    return Quantity(heading, share=True, from_zero=True)


SHOTS = _amount("Shots in a game", "drinking", "shots", "drinks")
STANDARD_DRINKS = _amount("US standard drinks", "drinking", "standard drinks", "drinks")
OVER_THRESHOLD = chance("Chance of passing the threshold")
HANDS = _amount("Hands", "length", "hands")
HOURS = _amount("Hours", "length", "hours")
CANS_LEFT = _amount("Cans left over", "beer left over", "cans")
CAUSES = {
    "round_shots": _amount("Round shots", "round shots", "shots"),
    "winner_shots": _amount("Winner's shots", "winner's shots", "shots"),
    "assigned_shots": _amount("Assigned shots", "assigned shots", "shots"),
}
_WAYS_OUT = {
    "dry": chance("Chance of running dry"),
    "forced_out": chance("Chance of being forced out"),
    "withdrew": chance("Chance of withdrawing"),
}
_UK_UNITS = _amount("UK units", "drinking", "UK units")

# What every result of Bar Limit declares.
BAR_LIMIT = Shape(
    display={},
    notes="oddslib.drinking.assumptions:bar_limit",
    caveat=NO_SAFE_AMOUNT,
    terms=TERMS,
)

COMPARE_SETUPS = [
    replace(
        BAR_LIMIT,
        rows=("setup", "player", "measure"),
        estimates={
            "difference": Quantity("Difference", signed=True),
            "value": Quantity("Value"),
            "baseline_value": Quantity("Baseline value"),
        },
        display={
            "setup": "",
            "player": "",
            "measure": "",
            "value": ".3f",
            "baseline_value": ".3f",
            "difference": "+.3f",
            "stderr": ".3f",
            "decided": "",
        },
        also_reads=("baseline",),
        measures={
            "shots": SHOTS,
            "standard_drinks": STANDARD_DRINKS,
            "over_threshold": OVER_THRESHOLD,
            "win": WIN,
            "shots_per_player": _amount("Shots per player", "mean drinking", "shots"),
            "cans_left_over": CANS_LEFT,
            "hands": HANDS,
            "hours": HOURS,
        },
        featured=("shots", "win"),
        plots=[
            Plot(
                "setups", "oddslib.drinking.plots:setups", ("setup", "player", "measure"), axes="y"
            )
        ],
        phrase="the effect of “{setup}” on the {noun} of {player}",
        findings="oddslib.drinking.findings:setups",
        notes="oddslib.drinking.assumptions:timed_bar_limit",
    )
]

_SHRINK_AND_DRINK = Shape(
    rows=("player",),
    estimates={
        "drinks": _amount("Drinks so far", "number of drinks", "drinks", "takes"),
        "bb_per_100": WIN_RATE,
        "winnings": Quantity("Big blinds won", unit="big blinds", signed=True),
        "standard_drinks": STANDARD_DRINKS,
        "uk_units": _UK_UNITS,
        "heaviest": chance("Chance of drinking the most"),
        "heaviest_share": Quantity("Heaviest drinker's share", share=True, of_table=True),
        "sober_share": Quantity("Heaviest drinker's share if sober", share=True, of_table=True),
        "spiral": Quantity("Spiral", unit="points", share=True, signed=True, of_table=True),
    },
    display={
        "player": "",
        "drinks": ".2f",
        "stderr": ".2f",
        "standard_drinks": ".1f",
        "bb_per_100": "+.1f",
        "bb_per_100_stderr": ".1f",
        "heaviest": ".1%",
        "heaviest_share": ".1%",
        "spiral": "+.1%",
    },
    featured=("spiral", "drinks"),
    title="How much each player drinks",
    findings="oddslib.drinking.findings:shrink_and_drink",
    notes="oddslib.drinking.assumptions:shrink_and_drink",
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

SHRINK_AND_DRINK = [
    replace(
        _SHRINK_AND_DRINK,
        estimates={
            **_SHRINK_AND_DRINK.estimates,
            "drinks": replace(_SHRINK_AND_DRINK.estimates["drinks"], heading="Drinks in a night"),
        },
    ),
    replace(
        _SHRINK_AND_DRINK,
        rows=("player", "hand"),
        display={"player": "", "hand": "d", **_SHRINK_AND_DRINK.display},
        along="hand",
        plots=["course"],
        title="The course of the night",
        phrase="{player}'s {noun} at hand {hand}",
    ),
]

EXPECTED_SHOTS = [
    replace(
        BAR_LIMIT,
        rows=("player",),
        estimates={
            "shots": SHOTS,
            "win": WIN,
            **CAUSES,
            "standard_drinks": STANDARD_DRINKS,
            "uk_units": _UK_UNITS,
            "over_threshold": OVER_THRESHOLD,
            **_WAYS_OUT,
            "hands_per_game": replace(HANDS, heading="Hands in a game", of_table=True),
        },
        display={
            "player": "",
            "strategy": "",
            "shots": ".2f",
            "stderr": ".2f",
            "shots_p90": ".0f",
            **dict.fromkeys(CAUSES, ".1f"),
            "standard_drinks": ".1f",
            "over_threshold": ".1%",
            "win": ".1%",
        },
        also_reads=("shots_p10",),
        featured=("shots", "win"),
        plots=[
            Plot(
                "causes",
                "oddslib.drinking.plots:causes",
                ("player", "shots", *CAUSES),
                lacks=lambda result: "one row for each player" * result.repeats("player"),
            )
        ],
        title="How much each player drinks",
        findings="oddslib.drinking.findings:players",
    ),
    replace(
        BAR_LIMIT,
        rows=("player", "shots"),
        estimates={"probability": PROBABILITY, "at_least": chance("Chance of that many or more")},
        display={
            "player": "",
            "shots": "d",
            "probability": ".2%",
            "stderr": ".2%",
            "at_least": ".1%",
        },
        along="shots",
        plots=[
            Plot("shots", "oddslib.drinking.plots:shots", ("player", "shots", "probability")),
            Plot(
                "at_least",
                "oddslib.drinking.plots:at_least",
                ("player", "shots", "at_least"),
                axes="x",
            ),
        ],
        summary="How much each player's drinking varies from one game of Bar Limit to the next.",
        phrase="{player}'s chance of exactly {shots} shots",
        findings="oddslib.drinking.findings:amounts",
    ),
    replace(
        BAR_LIMIT,
        rows=("player", "hand"),
        estimates={"still_in": chance("Chance of being still in"), **_WAYS_OUT},
        display={
            "player": "",
            "hand": "d",
            "still_in": ".1%",
            "stderr": ".1%",
            **dict.fromkeys(_WAYS_OUT, ".1%"),
        },
        along="hand",
        plots=["course"],
        title="Who is still in",
        summary="Who is still in a game of Bar Limit, hand by hand.",
        phrase="{player}'s {noun} at hand {hand}",
        findings="oddslib.drinking.findings:survival",
    ),
    replace(
        BAR_LIMIT,
        rows=("measure",),
        estimates={name: Quantity(name.title()) for name in ("mean", "p10", "median", "p90")},
        display={
            "measure": "",
            "mean": ".2f",
            "stderr": ".2f",
            "p10": ".1f",
            "median": ".1f",
            "p90": ".1f",
        },
        measures={
            "shots drunk": _amount("Shots drunk", "total drunk", "shots"),
            "cans brought": _amount("Cans brought", "beer brought", "cans"),
            "cans opened": _amount("Cans opened", "beer opened", "cans"),
            "cans left over": CANS_LEFT,
            "shots left over": _amount("Shots left over", "beer left over", "shots"),
            "glasses needed": _amount("Glasses needed", "glassware needed", "glasses"),
            "shots in the largest pot": _amount("Shots in the largest pot", "largest pot", "shots"),
            "hands": HANDS,
            "hours": HOURS,
            "heaviest drinker's shots": _amount(
                "Heaviest drinker's shots", "heaviest drinker's total", "shots"
            ),
            "heaviest drinker's standard drinks": _amount(
                "Heaviest drinker's standard drinks", "heaviest drinker's total", "standard drinks"
            ),
            "anyone over the threshold": chance("Chance that anyone passes the threshold"),
        },
        plots=[Plot("host", "oddslib.drinking.plots:host", ("measure", "mean", "p10", "p90"))],
        summary="What a game of Bar Limit takes, in beer, glasses and time.",
        phrase="the {noun}",
        findings="oddslib.drinking.findings:host",
        notes="oddslib.drinking.assumptions:timed_bar_limit",
    ),
    replace(
        BAR_LIMIT,
        rows=("game", "player"),
        estimates={"shots": SHOTS, **CAUSES, "standard_drinks": STANDARD_DRINKS},
        display={"game": "d", "player": "", "shots": "d", "hands_played": "d", "exit": ""},
        mean_by=("player",),
        plots=[
            Plot(
                "games",
                "oddslib.drinking.plots:games",
                ("game", "player", "shots"),
                suits=lambda result: len(result) > 10,
            )
        ],
        title="How much each player drank",
        summary="What each player drank in single games of Bar Limit.",
        findings="oddslib.drinking.findings:games",
    ),
    replace(
        BAR_LIMIT,
        rows=("player", "hand"),
        estimates={
            "stack": _amount("Shots in the stack", "stack", "shots"),
            "drunk": _amount("Shots drunk", "drinking", "shots"),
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
        cards=("cards", "board"),
        along="hand",
        plots=["course"],
        title="Stacks through one game",
        summary="One game of Bar Limit, hand by hand.",
        findings="oddslib.drinking.findings:story",
    ),
]
