"""What this package's analyses declare about their results."""

from oddslib.analysis.results import Shape

REPLAY = [
    Shape(
        display={
            "hand_id": "",
            "seat": "d",
            "player": "",
            "cards": "",
            "starting_stack": ",.12g",
            "finishing_stack": ",.12g",
            "net": "+,.12g",
            "equity_preflop": ".1%",
            "equity_flop": ".1%",
            "equity_turn": ".1%",
            "equity_river": ".1%",
            "status": "",
        }
    )
]

SIMULATE = [
    Shape(
        display={
            "hand_id": "",
            "seat": "d",
            "player": "",
            "cards": "",
            "starting_stack": ",.12g",
            "finishing_stack": ",.12g",
            "net": "+,.12g",
        }
    )
]
