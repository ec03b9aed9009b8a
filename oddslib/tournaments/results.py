"""What this package's analyses declare about their results."""

from oddslib.analysis.results import Shape

TOURNAMENT = [
    Shape(
        display={
            "strategy": "",
            "win": ".1%",
            "stderr": ".1%",
            "place_2": ".1%",
            "place_3": ".1%",
            "place_4": ".1%",
            "place_5": ".1%",
            "place_6": ".1%",
            "place_7": ".1%",
            "place_8": ".1%",
            "place_9": ".1%",
            "place_10": ".1%",
            "mean_place": ".2f",
            "hands_per_game": ".0f",
            "hours": ".1f",
        }
    )
]
