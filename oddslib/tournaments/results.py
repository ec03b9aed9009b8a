"""What this package's analyses declare about their results."""

from oddslib.analysis.results import WIN, Plot, Quantity, Shape
from oddslib.strategies.terms import STRATEGY_TERMS, THESE_OPPONENTS

PLACES = {f"place_{n}": Quantity(f"Chance of place {n}", share=True) for n in range(1, 11)}

TOURNAMENT = [
    Shape(
        rows=("strategy",),
        estimates={
            "win": WIN,
            **PLACES,
            "mean_place": Quantity("Mean place"),
            "hands_per_game": Quantity("Hands in a game", noun="length", unit="hands"),
            "hours": Quantity("Hours", noun="length", unit="hours"),
        },
        display={
            "strategy": "",
            "win": ".1%",
            "stderr": ".1%",
            **dict.fromkeys(list(PLACES)[1:], ".1%"),
            "mean_place": ".2f",
            "hands_per_game": ".0f",
            "hours": ".1f",
        },
        plots=[
            Plot("places", "oddslib.tournaments.plots:places", ("strategy", "place_1", "place_2"))
        ],
        title="Who wins the tournament",
        caveat=THESE_OPPONENTS,
        terms=STRATEGY_TERMS,
    )
]

ICM = [
    Shape(
        rows=("seat",),
        estimates={
            "value": Quantity("Expected prize", from_zero=True),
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
        caveat="The Independent Chip Model knows nothing of skill, position or the blinds.",
    )
]

PUSH_FOLD = [
    Shape(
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
        also_reads=("action",),
        cards=("hand",),
        weights="frequency",
        plots=["grid"],
    ),
    Shape(
        rows=("position", "situation"),
        estimates={"share": Quantity("Share of hands that go all-in", share=True, from_zero=True)},
        display={"position": "", "situation": "", "frequency": ".2%", "share": ".1%", "range": ""},
        weights="frequency",
        plots=["bars"],
    ),
]
