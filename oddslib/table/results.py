"""What this package's analyses declare about their results."""

from oddslib.analysis.results import Shape

DISCARD_LOSS = [Shape(display={"discards": "", "value": ".2%", "loss": ".2%", "stderr": ".2%"})]

WINNING_HANDS = [
    Shape(
        display={
            "hand_class": "",
            "probability": ".2%",
            "stderr": ".2%",
            "held": ".2%",
            "holds_up": ".1%",
        }
    )
]


COMPARE = [
    Shape(
        display={
            "strategy": "",
            "opponent": "",
            "bb_per_100": "+.1f",
            "difference": "+.1f",
            "stderr": ".1f",
            "decided": "",
            "enters": ".0%",
            "raises": ".0%",
            "shows_down": ".0%",
        }
    )
]

ROUND_ROBIN = [
    Shape(
        display={
            "strategy": "",
            "opponent": "",
            "bb_per_100": "+.1f",
            "stderr": ".1f",
            "decided": "",
        }
    )
]
