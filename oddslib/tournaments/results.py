"""What this package's analyses declare about their results."""

from dataclasses import replace

from oddslib.analysis.results import WIN, Plot, Quantity, Shape, views
from oddslib.describing.findings import table_in_attrs
from oddslib.plots.kinds import BARS, INTERVALS
from oddslib.strategies.terms import STRATEGY_TERMS, THESE_OPPONENTS
from oddslib.tournaments import chart_plot, findings, plots

PLACES = {f"place_{n}": Quantity(f"Chance of place {n}", share=True) for n in range(1, 11)}
PRIZE = Quantity("Expected prize", from_zero=True)

TOURNAMENT = Shape(
    "tournament",
    rows=("label",),
    estimates={
        "win": WIN,
        **PLACES,
        "mean_place": Quantity("Mean place"),
        "winnings": PRIZE,
        "hands_per_game": Quantity("Hands in a game", noun="length", unit="hands"),
        "hours": Quantity("Hours", noun="length", unit="hours"),
    },
    display={
        "stack": ",.10g",
        "win": ".1%",
        "stderr": ".1%",
        **dict.fromkeys(list(PLACES)[1:], ".1%"),
        "mean_place": ".2f",
        "winnings": ",.2f",
        "winnings_stderr": ",.2f",
        "hands_per_game": ".0f",
        "hours": ".1f",
    },
    plots=[Plot("places", plots.places, ("place_1", "place_2"))],
    title="Who wins the tournament",
    findings=findings.finishes,
    notes=findings.table_notes,
    caveat=THESE_OPPONENTS,
    terms=STRATEGY_TERMS,
)

_ICM_TERM = {
    "ICM": "The Independent Chip Model (ICM) gives each place to one of the players who are left, "
    "with a chance in proportion to their chips."
}

ICM = Shape(
    "icm",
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
    plots=[BARS],
    title="What each stack is worth",
    findings=findings.stack_values,
    caveat="The Independent Chip Model knows nothing of skill, position or the blinds.",
    terms=_ICM_TERM,
)

_SEATS = {
    "position": "",
    "stack": ",.10g",
    "value": ",.4f",
    "stderr": ".4f",
    "exploitability": ".5f",
    "held_out": ".5f",
}
_RANGES = Shape(
    "push_fold/situation",
    rows=("position", "situation"),
    estimates={"share": Quantity("Share of hands that go all-in", share=True, from_zero=True)},
    display={"frequency": ".1%", "share": ".1%", "range": ""},
    plots=[BARS],
    findings=findings.first_ranges,
    notes=findings.nearness,
    caveat="Every player goes all-in or folds. With deep stacks, smaller raises would do better.",
    terms={
        "exploitability": "A seat's exploitability is what it could still gain per hand by "
        "changing its own play.",
        **_ICM_TERM,
    },
    remarks=[table_in_attrs("seats", "What each seat expects, and could still gain", _SEATS)],
)
PUSH_FOLD = views(
    replace(
        _RANGES,
        name="push_fold/hand",
        rows=("position", "situation", "hand"),
        estimates={
            "gain": Quantity("Gain of going all-in over folding", noun="gain", signed=True),
            "probability": Quantity("Chance of going all-in", share=True),
        },
        display={"probability": ".0%", "gain": "+.3f", "stderr": ".3f"},
        plots=[
            Plot(
                "push_fold",
                chart_plot.chart,
                ("position", "situation", "hand", "probability"),
            )
        ],
        notes=findings.chart_notes,
        condensed=findings.common_ranges,
    ),
    _RANGES,
    replace(
        _RANGES,
        name="push_fold/seat",
        rows=("position",),
        estimates={
            "value": Quantity("Expected net gain in big blinds, or prize", noun="value"),
            "exploitability": Quantity("Exploitability", from_zero=True),
            "held_out": Quantity("Exploitability on held-out deals", signed=True),
        },
        display=_SEATS,
        plots=[INTERVALS],
        title="What each seat expects",
        findings=None,
        remarks=(),
    ),
)
