"""What `action_values` declares about its results."""

from typing import Any

from oddslib.analysis.results import PROBABILITY, Plot, Quantity, Shape
from oddslib.strategies.terms import STRATEGY_TERMS

VALUE = Quantity("Expected chips from here on", noun="value", unit="chips", signed=True)
LOSS = Quantity("Chips given up", noun="cost", unit="chips", from_zero=True)
WEIGHT = Quantity("Weight", noun="weight", share=True)

_COMMON: dict[str, Any] = {"notes": "oddslib.decisions.findings:notes", "terms": STRATEGY_TERMS}
_RANGES: dict[str, Any] = {
    "findings": "oddslib.decisions.findings:ranges",
    "summary": "The hands that each opponent's play points to.",
    "caveat": "A range holds only for an opponent who plays as the strategy does.",
    **_COMMON,
}
_CLASSES = Plot("classes", "oddslib.decisions.plots:classes", ("hand_class", "probability"))

ACTION_VALUES = [
    Shape(
        rows=("choice",),
        estimates={
            "value": VALUE,
            "loss": LOSS,
            "expert": Quantity("How often expert does it", noun="frequency", share=True),
        },
        display={
            "choice": "",
            "value": "+,.2f",
            "loss": ",.2f",
            "stderr": ",.2f",
            "could_be_best": "",
            "expert": ".0%",
        },
        also_reads=("action", "amount", "card"),
        plots=[Plot("values", "oddslib.decisions.plots:values", ("choice", "value", "loss"))],
        title="What each action is worth",
        phrase="the {noun} of {choice}",
        findings="oddslib.decisions.findings:values",
        caveat="A value holds only if everyone plays as their strategy does, before and after. "
        "An opponent who adapts would punish always taking the best action.",
        **_COMMON,
    ),
    Shape(
        rows=("position", "combo"),
        estimates={"probability": PROBABILITY, "weight": WEIGHT},
        display={
            **dict.fromkeys(("position", "combo", "hand_class"), ""),
            **{"probability": ".3%", "stderr": ".3%", "weight": ".2f"},
        },
        also_reads=("seat",),
        cards=("combo", "hand"),
        plots=[
            Plot("range", "oddslib.decisions.plots:range_grid", ("combo", "hand", "weight")),
            _CLASSES,
        ],
        phrase="the {noun} of {combo} for {position}",
        condensed="oddslib.decisions.findings:likeliest_hands",
        **_RANGES,
    ),
    Shape(
        rows=("position", "hand"),
        estimates={"probability": PROBABILITY, "weight": WEIGHT},
        display={"position": "", "hand": "", "probability": ".2%", "weight": ".2f"},
        cards=("hand",),
        phrase="the {noun} of {hand} for {position}",
        summary="The likeliest starting hands of each opponent.",
    ),
    Shape(
        rows=("position", "hand_class"),
        estimates={"probability": PROBABILITY},
        display={"position": "", "hand_class": "", "probability": ".1%", "stderr": ".2%"},
        also_reads=("seat",),
        plots=[_CLASSES],
        title="What the opponents hold",
        phrase="the {noun} of {hand_class} for {position}",
        **_RANGES,
    ),
]
