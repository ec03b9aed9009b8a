"""What this package's analyses declare about their results."""

from dataclasses import replace

from oddslib.analysis.results import CHIPS, Plot, Quantity, Shape

STREET_EQUITIES = {
    f"equity_{street}": Quantity(f"Equity, {street}", share=True)
    for street in ("preflop", "flop", "turn", "river")
}
_WINNINGS = Plot("winnings", "oddslib.histories.plots:winnings", ("hand_id", "player", "net"))
_STREETS = Plot(
    "streets",
    "oddslib.histories.plots:streets",
    ("hand_id", "player", *STREET_EQUITIES),
    suits=lambda result: result.frame["hand_id"].nunique() == 1,
)

_SEATS = Shape(
    rows=("hand_id", "seat"),
    estimates={"net": CHIPS},
    display={
        "hand_id": "",
        "seat": "d",
        "player": "",
        "cards": "",
        "starting_stack": ",.12g",
        "finishing_stack": ",.12g",
        "net": "+,.12g",
    },
    cards=("cards",),
    mean_by=("player",),
    plots=[_WINNINGS],
    summary="What each player won in hands between strategies.",
    findings="oddslib.histories.findings:totals",
)

SIMULATE = [_SEATS]

REPLAY = [
    replace(
        _SEATS,
        estimates={**_SEATS.estimates, **STREET_EQUITIES},
        display={**_SEATS.display, **dict.fromkeys(STREET_EQUITIES, ".1%"), "status": ""},
        plots=[_STREETS, _WINNINGS],
        summary="What each player won in recorded hands.",
    )
]

REVIEW = [Shape(rows=("player", "currency"), display={"player": "", "bb_per_100": "+.1f"})]
