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
