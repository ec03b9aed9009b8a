"""What the analyses of decisions declare about their results."""

from dataclasses import replace
from typing import Any

from oddslib.analysis.results import PROBABILITY, Plot, Quantity, Shape, views
from oddslib.decisions import findings, mistake_findings, plots
from oddslib.decisions.findings import LOSS, VALUE, WEIGHT
from oddslib.decisions.mistake_findings import LOSS_BB
from oddslib.decisions.people import DOUBTS
from oddslib.histories.findings import left_out, unread
from oddslib.plots.kinds import BARS
from oddslib.strategies.terms import STRATEGY_TERMS

_COMMON: dict[str, Any] = {"notes": findings.notes, "terms": STRATEGY_TERMS}
_RANGES: dict[str, Any] = {
    "findings": findings.ranges,
    "caveat": "A range holds only for an opponent who plays as the strategy does.",
    **_COMMON,
}
_CLASSES = Plot("classes", plots.classes, ("hand_class", "probability"))

ACTION_VALUES = views(
    Shape(
        "action_values/action",
        rows=("choice",),
        estimates={
            "value": VALUE,
            "loss": LOSS,
            **{name: replace(VALUE, heading=f"Value against a {name} player") for name in DOUBTS},
            "share": Quantity("Share at showdown", noun="share", share=True),
            "expert": Quantity("How often expert does it", noun="frequency", share=True),
        },
        display={
            "value": "+,.2f",
            "loss": ",.2f",
            "stderr": ",.2f",
            "could_be_best": "",
            **dict.fromkeys(DOUBTS, "+,.2f"),
            "share": ".1%",
            "expert": ".0%",
        },
        plots=[Plot("values", plots.values, ("choice", "value", "loss"))],
        title="What each action is worth",
        findings=findings.values,
        remarks=[findings.doubts],
        caveat="A value holds only if the opponents' play so far means what it is taken to mean. "
        "An opponent who adapts would punish always taking the best action.",
        **_COMMON,
    ),
    Shape(
        "action_values/range",
        rows=("position", "combo"),
        estimates={"probability": PROBABILITY, "weight": WEIGHT},
        display={
            **dict.fromkeys(("position", "combo", "hand_class"), ""),
            **{"probability": ".3%", "stderr": ".3%", "weight": ".2f"},
        },
        plots=[
            Plot("range", plots.range_grid, ("combo", "hand", "weight")),
            _CLASSES,
        ],
        condensed=findings.likeliest_hands,
        **_RANGES,
    ),
    Shape(
        "action_values/hand",
        rows=("position", "hand"),
        estimates={"probability": PROBABILITY, "weight": WEIGHT},
        display={"probability": ".2%", "weight": ".2f"},
    ),
    Shape(
        "action_values/class",
        rows=("position", "hand_class"),
        estimates={"probability": PROBABILITY},
        display={"probability": ".1%", "stderr": ".2%"},
        plots=[_CLASSES],
        title="What the opponents hold",
        **_RANGES,
    ),
)

FIT = Shape(
    "fit_typical",
    rows=("street",),
    estimates={
        "bits": Quantity("Bits told about the real cards", noun="score", unit="bits", signed=True),
        "typical_bits": Quantity("Bits told by typical", noun="score", unit="bits", signed=True),
    },
    display={"hands": ",", "bits": "+.2f", "stderr": ".2f", "typical_bits": "+.2f"},
    title="How well the fit reads hands that it has not seen",
    notes=left_out,
    faults=unread,
    terms=STRATEGY_TERMS,
)

_MISTAKES: dict[str, Any] = {
    "estimates": {"loss_bb": LOSS_BB},
    "notes": mistake_findings.notes,
    "faults": unread,
    "caveat": "A loss is against opponents who play as most people do. What the player knew about "
    "them may have justified the choice.",
}
MISTAKES = views(
    Shape(
        "mistakes/decision",
        rows=("hand_id", "street", "played"),
        display={
            **dict.fromkeys(("hand_id", "position", "cards", "board", "played", "best"), ""),
            **{"loss_bb": ",.1f", "stderr": ",.1f", "verdict": ""},
        },
        plots=[Plot("mistakes", mistake_findings.draw, ("cards", "played", "best", "verdict"))],
        title="The decisions that cost the most",
        findings=mistake_findings.worst,
        remarks=[mistake_findings.sums],
        condensed=mistake_findings.first_rows,
        **_MISTAKES,
    ),
    *(
        Shape(
            f"mistakes/{by}",
            rows=(by,),
            display={"decisions": ",", "mistakes": ",", "loss_bb": ",.1f", "stderr": ",.1f"},
            plots=[BARS],
            **_MISTAKES,
        )
        for by in ("street", "position", "action")
    ),
)
