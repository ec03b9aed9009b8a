"""What this package's analyses declare about their results."""

from oddslib.analysis.results import Shape

HAND_CLASSES = [
    Shape(display={"group": "", "hand_class": "", "combos": ".1f", "probability": ".2%"})
]

EQUITY = [Shape(display={"hand": "", "equity": ".2%", "win": ".2%", "tie": ".2%", "stderr": ".3%"})]

EQUITY_BY_NEXT_CARD = [
    Shape(
        display={
            "card": "",
            "probability": ".2%",
            "equity": ".2%",
            "win": ".2%",
            "tie": ".2%",
            "stderr": ".3%",
            "change": "+.2%",
            "out": "",
        }
    )
]

EQUITY_BY_COMBO = [
    Shape(
        display={
            "combo": "",
            "hand": "",
            "weight": ".3g",
            "frequency": ".2%",
            "equity": ".2%",
            "win": ".2%",
            "tie": ".2%",
            "stderr": ".3%",
        }
    )
]

STARTING_HANDS = [
    Shape(display={"hand": "", "equity": ".2%", "win": ".2%", "tie": ".2%", "stderr": ".3%"})
]

POT_ODDS = [
    Shape(
        display={
            "pot": ",.6g",
            "bet": ",.6g",
            "equity_needed": ".2%",
            "equity": ".2%",
            "call_value": "+,.2f",
            "stderr": ".3f",
        }
    )
]
