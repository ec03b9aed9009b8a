"""What this package's analyses declare about their results."""

from dataclasses import replace

from oddslib.analysis.results import WIN, ExtraTable, Plot, Quantity, Shape
from oddslib.strategies.terms import STRATEGY_TERMS, THESE_OPPONENTS

PLACES = {f"place_{n}": Quantity(f"Chance of place {n}", share=True) for n in range(1, 11)}
PRIZE = Quantity("Expected prize", from_zero=True)
_FINDINGS = "oddslib.tournaments.findings"

_FINISHES = {
    "win": ".1%",
    "stderr": ".1%",
    **dict.fromkeys(list(PLACES)[1:], ".1%"),
    "mean_place": ".2f",
    "winnings": ",.2f",
    "winnings_stderr": ",.2f",
    "hands_per_game": ".0f",
    "hours": ".1f",
}
# Stored results of the first release have no labels.
_BY_STRATEGY = Shape(
    rows=("strategy",),
    estimates={
        "win": WIN,
        **PLACES,
        "mean_place": Quantity("Mean place"),
        "winnings": PRIZE,
        "hands_per_game": Quantity("Hands in a game", noun="length", unit="hands"),
        "hours": Quantity("Hours", noun="length", unit="hours"),
    },
    display={"strategy": "", **_FINISHES},
    plots=[Plot("places", "oddslib.tournaments.plots:places", ("place_1", "place_2"))],
    title="Who wins the tournament",
    findings=f"{_FINDINGS}:finishes",
    caveat=THESE_OPPONENTS,
    terms=STRATEGY_TERMS,
)
TOURNAMENT = [
    replace(
        _BY_STRATEGY,
        rows=("label",),
        display={"label": "", "stack": ",.10g", **_FINISHES},
        also_reads=("strategy",),
    ),
    _BY_STRATEGY,
]

_ICM_TERM = {
    "ICM": "The Independent Chip Model (ICM) gives each place to one of the players who are left, "
    "with a chance in proportion to their chips."
}

ICM = [
    Shape(
        rows=("seat",),
        estimates={
            "value": PRIZE,
            "prize_share": Quantity("Share of the prizes", share=True),
            "chip_share": Quantity("Share of the chips", share=True),
            **PLACES,
        },
        display={
            "seat": "d",
            "stack": ",.10g",
            "value": ",.2f",
            "chip_share": ".1%",
            "prize_share": ".1%",
            **dict.fromkeys(list(PLACES)[:3], ".1%"),
        },
        plots=["bars"],
        title="What each stack is worth",
        phrase="the {noun} of seat {seat}",
        findings=f"{_FINDINGS}:stack_values",
        caveat="The Independent Chip Model knows nothing of skill, position or the blinds.",
        terms=_ICM_TERM,
    )
]

_SEATS = {
    "position": "",
    "stack": ",.10g",
    "value": ",.4f",
    "stderr": ".4f",
    "exploitability": ".5f",
    "held_out": ".5f",
}
_RANGES = Shape(
    rows=("position", "situation"),
    estimates={"share": Quantity("Share of hands that go all-in", share=True, from_zero=True)},
    display={"position": "", "situation": "", "frequency": ".1%", "share": ".1%", "range": ""},
    weights="frequency",
    plots=["bars"],
    summary="The hands with which each seat goes all-in, in each situation.",
    phrase="the share of hands with which {position} goes all-in when {situation}",
    findings=f"{_FINDINGS}:first_ranges",
    notes=f"{_FINDINGS}:nearness",
    caveat="Every player goes all-in or folds. With deep stacks, smaller raises would do better.",
    terms={
        "exploitability": "A seat's exploitability is what it could still gain per hand by "
        "changing its own play.",
        **_ICM_TERM,
    },
    extra_tables=[ExtraTable("seats", "What each seat expects, and could still gain", _SEATS)],
)
PUSH_FOLD = [
    replace(
        _RANGES,
        rows=("position", "situation", "hand"),
        estimates={
            "gain": Quantity("Gain of going all-in over folding", noun="gain", signed=True),
            "probability": Quantity("Chance of going all-in", share=True),
        },
        display={
            "position": "",
            "situation": "",
            "hand": "",
            "probability": ".0%",
            "gain": "+.3f",
            "stderr": ".3f",
        },
        cards=("hand",),
        plots=[
            Plot(
                "push_fold",
                "oddslib.tournaments.chart_plot:chart",
                ("position", "situation", "hand", "probability"),
            )
        ],
        phrase="the {noun} of {hand} for {position} when {situation}",
        notes=f"{_FINDINGS}:chart_notes",
        condensed=f"{_FINDINGS}:common_ranges",
    ),
    _RANGES,
    replace(
        _RANGES,
        rows=("position",),
        estimates={
            "value": Quantity("Expected net gain in big blinds, or prize", noun="value"),
            "exploitability": Quantity("Exploitability", from_zero=True),
            "held_out": Quantity("Exploitability on held-out deals", signed=True),
        },
        display=_SEATS,
        weights="",
        plots=["intervals"],
        title="What each seat expects",
        summary="What each seat expects from a hand of push or fold.",
        phrase="the {noun} of {position}",
        findings=None,
        extra_tables=(),
    ),
]
