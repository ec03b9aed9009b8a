"""What this package's analyses declare about their results."""

from oddslib.analysis.results import Shape

COMPARE_SETUPS = [
    Shape(
        display={
            "setup": "",
            "player": "",
            "measure": "",
            "value": ".3f",
            "baseline_value": ".3f",
            "difference": "+.3f",
            "stderr": ".3f",
            "decided": "",
        }
    )
]

SHRINK_AND_DRINK = [
    Shape(
        display={
            "player": "",
            "hand": "d",
            "drinks": ".2f",
            "stderr": ".2f",
            "standard_drinks": ".1f",
            "bb_per_100": "+.1f",
            "bb_per_100_stderr": ".1f",
            "heaviest": ".1%",
            "heaviest_share": ".1%",
            "spiral": "+.1%",
        }
    )
]

EXPECTED_SHOTS = [
    Shape(
        display={
            "player": "",
            "strategy": "",
            "shots": ".2f",
            "stderr": ".2f",
            "shots_p90": ".0f",
            "round_shots": ".1f",
            "winner_shots": ".1f",
            "assigned_shots": ".1f",
            "standard_drinks": ".1f",
            "over_threshold": ".1%",
            "win": ".1%",
        }
    ),
    Shape(
        display={
            "player": "",
            "shots": "d",
            "probability": ".2%",
            "stderr": ".2%",
            "at_least": ".1%",
        }
    ),
    Shape(
        display={
            "player": "",
            "hand": "d",
            "still_in": ".1%",
            "stderr": ".1%",
            "dry": ".1%",
            "forced_out": ".1%",
            "withdrew": ".1%",
        }
    ),
    Shape(
        display={
            "measure": "",
            "mean": ".2f",
            "stderr": ".2f",
            "p10": ".1f",
            "median": ".1f",
            "p90": ".1f",
        }
    ),
    Shape(display={"game": "d", "player": "", "shots": "d", "hands_played": "d", "exit": ""}),
    Shape(
        display={
            "hand": "d",
            "player": "",
            "cards": "",
            "board": "",
            "stack": "d",
            "drunk": "d",
            "story": "",
        }
    ),
]
