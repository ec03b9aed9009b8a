"""What this package's analyses declare about their results."""

from dataclasses import replace

from oddslib.analysis.declaration import OTHER_RESULTS
from oddslib.analysis.results import EQUITY as POT_SHARE
from oddslib.analysis.results import FREQUENCY, PROBABILITY, TIE, WIN, Plot, Quantity, Shape, views
from oddslib.odds import findings, plots
from oddslib.plots.kinds import DISTRIBUTION, GRID

SHARES = {"equity": POT_SHARE, "win": WIN, "tie": TIE}
SHARES_SHOWN = {"equity": ".2%", "win": ".2%", "tie": ".2%", "stderr": ".3%"}
_HI_LO = {
    "scoop": Quantity("Chance to scoop", noun="chance of scooping", share=True),
    "high_equity": Quantity("Equity from the high", share=True),
    "low_equity": Quantity("Equity from the low", share=True),
}
_HI_LO_SHOWN = dict.fromkeys([*SHARES, *_HI_LO], ".2%") | SHARES_SHOWN
# More rows than a table has seats are the hands of a range.
EQUITY_PLOT = Plot(
    "equity",
    plots.equity,
    ("hand", "equity"),
    suits=lambda result: len(result) <= 11,
)
CLASSES_PLOT = Plot("classes", plots.classes, ("hand_class", "probability"))

HAND_CLASSES = views(
    Shape(
        "hand_classes/one",
        rows=("group", "hand_class"),
        estimates={"probability": PROBABILITY},
        display={"combos": ".1f", "probability": ".2%"},
        plots=[CLASSES_PLOT],
        title="How the hands hit the board",
        findings=findings.classes,
    ),
    Shape(
        "hand_classes/several",
        rows=("range", "group", "hand_class"),
        estimates={"probability": PROBABILITY},
        display={"group": "", "hand_class": "", "range": "", "combos": ".1f", "probability": ".2%"},
        plots=[Plot("classes", plots.compared_classes, ("range", "hand_class"))],
        title="How the ranges hit the board",
        findings=findings.compared_classes,
    ),
)

EQUITY = Shape(
    "equity",
    rows=("hand",),
    estimates=SHARES | _HI_LO,
    display=_HI_LO_SHOWN,
    first_row="first player",
    plots=[EQUITY_PLOT],
)

_SEAT_EQUITIES = {
    f"equity_{seat}": Quantity(f"Equity of player {seat}", share=True) for seat in range(1, 12)
}
EQUITY_MANY = Shape(
    "equity_many",
    estimates=_SEAT_EQUITIES,
    display={**dict.fromkeys(_SEAT_EQUITIES, ".2%"), "equity_1_stderr": ".3%", "method": ""},
    findings=findings.many_spots,
)

OTHER_RESULTS["equity_many"] = [EQUITY_MANY]

EQUITY_BY_NEXT_CARD = Shape(
    "equity_by_next_card",
    rows=("card",),
    estimates={
        **SHARES,
        **_HI_LO,
        "change": Quantity("Change in equity", unit="points", share=True, signed=True),
        "probability": PROBABILITY,
    },
    display={"probability": ".2%", **_HI_LO_SHOWN, "change": "+.2%", "out": ""},
    plots=[Plot("next_card", plots.next_card, ("card",), axes="y")],
    findings=findings.next_cards,
)

STARTING_HANDS = Shape(
    "starting_hands",
    rows=("hand",),
    estimates={**SHARES, "frequency": FREQUENCY},
    display=SHARES_SHOWN,
    plots=[GRID, DISTRIBUTION],
    notes=findings.opponents,
)

_BY_HAND = replace(
    STARTING_HANDS,
    name="equity_by_combo/hand",
    notes=None,
    display={"weight": ".3g", "frequency": ".2%", **SHARES_SHOWN},
    terms={"combo": "A combo is one pair of cards with their suits, such as A♠K♠."},
)
EQUITY_BY_COMBO = views(
    replace(
        _BY_HAND,
        name="equity_by_combo/combo",
        rows=("combo",),
        display={"hand": "", "made_hand": "", "draws": "", **_BY_HAND.display},
    ),
    _BY_HAND,
)


def _with_and_without_value(shape: Shape, name: str, headline: str) -> dict[str, Shape]:
    """A call or a bet that cannot be valued from what was given still has its price."""
    return views(shape, replace(shape, name=name, estimates={headline: shape.estimates[headline]}))


_CALL = Shape(
    "pot_odds/value",
    estimates={
        "call_value": Quantity(
            "Chips gained by calling", noun="value of calling", unit="chips", signed=True
        ),
        "equity": POT_SHARE,
        "equity_needed": Quantity("Equity needed", share=True),
    },
    display={
        "pot": ",.12g",
        "bet": ",.12g",
        "equity_needed": ".2%",
        "equity": ".2%",
        "call_value": "+,.2f",
        "stderr": ",.2f",
    },
    plots=[
        Plot(
            "pot_odds",
            plots.pot_odds,
            ("pot", "bet", "equity_needed"),
            lacks=lambda result: "one row" * (len(result) > 1),
        )
    ],
    findings=findings.call,
)
POT_ODDS = _with_and_without_value(_CALL, "pot_odds/price", "equity_needed")

_BET = Shape(
    "bet_value/value",
    estimates={
        "bet_value": Quantity("Chips won", noun="value of betting", unit="chips", signed=True),
        "gain": Quantity("Gain over checking", unit="chips", signed=True),
        "check_value": Quantity("Value of checking", unit="chips", signed=True),
        "folds_needed": Quantity("Folds needed", noun="share of folds needed", share=True),
        "fold_equity": Quantity("Chance of a fold", share=True),
        "equity_called": Quantity("Equity when called", share=True),
    },
    display={
        "pot": ",.12g",
        "bet": ",.12g",
        "fold_equity": ".2%",
        "equity_called": ".2%",
        "folds_needed": ".2%",
        "bet_value": "+,.2f",
        "stderr": ",.2f",
        "check_value": "+,.2f",
        "gain": "+,.2f",
    },
    plots=[
        Plot(
            "bet",
            plots.bet,
            ("pot", "bet", "equity_called", "folds_needed"),
            lacks=lambda result: "one row" * (len(result) > 1),
        )
    ],
    findings=findings.bet,
    caveat="The opponent calls or folds and never raises, and there is no later betting.",
    terms={"fold equity": "Fold equity is the chance that the opponent folds to the bet."},
)
BET_VALUE = _with_and_without_value(_BET, "bet_value/price", "folds_needed")
