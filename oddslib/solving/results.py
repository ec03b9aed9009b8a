"""What the solver declares about its results."""

from typing import Any

from oddslib.analysis.results import FREQUENCY, Plot, Quantity, Shape, views
from oddslib.plots.kinds import BARS
from oddslib.solving import findings, plots

_PLAY = {
    "probability": Quantity("How often", noun="frequency", share=True, from_zero=True),
    "value": Quantity("Expected chips from here on", noun="value", unit="chips"),
}
_PLAY_SHOWN = {"choice": "", "probability": ".1%", "value": ",.2f"}
_GRID = Plot("actions", plots.action_grid, ("hand", "choice", "probability"))
_BARS = Plot("actions", plots.class_bars, ("hand_class", "choice", "probability"))
_COMMON: dict[str, Any] = {
    "notes": findings.notes,
    "caveat": "A solution holds for these two ranges and these bet sizes only. Where two actions "
    "have nearly the same value, other mixes of them are just as good.",
    "terms": {
        "exploitability": "Exploitability is how much a perfect opponent would gain against the "
        "solution, as a mean over the two players. It is zero at an exact equilibrium."
    },
}
_BY_HAND: dict[str, Any] = {
    "estimates": _PLAY,
    "weights": "frequency",
    "findings": findings.play,
    **_COMMON,
}

SOLUTION = views(
    Shape(
        "solution/action",
        rows=("choice",),
        estimates={
            **_PLAY,
            "spot_value": Quantity("First player's value", unit="chips", of_table=True),
            "exploitability": Quantity("Exploitability", unit="chips", of_table=True),
        },
        display={"choice": "", "probability": ".1%", "combos": ",.1f", "value": ",.2f"},
        featured=("probability", "spot_value"),
        plots=[BARS],
        title="How often each action is taken",
        phrase="the {noun} of {choice}",
        findings=findings.play,
        **_COMMON,
    ),
    Shape(
        "solution/class",
        rows=("group", "hand_class", "choice"),
        display={"group": "", "hand_class": "", "frequency": ".1%", **_PLAY_SHOWN},
        plots=[_BARS],
        phrase="the {noun} of {choice} with {hand_class}",
        **_BY_HAND,
    ),
    *(
        Shape(
            f"solution/{cards[0]}",
            rows=(cards[0], "choice"),
            display={cards[0]: "", "weight": ".3f", "frequency": ".2%", **_PLAY_SHOWN},
            cards=cards,
            plots=[_GRID],
            phrase=f"the {{noun}} of {{choice}} with {{{cards[0]}}}",
            **_BY_HAND,
        )
        for cards in [("hand",), ("combo", "hand")]
    ),
    Shape(
        "solution/range",
        rows=("player", "combo"),
        estimates={"value": _PLAY["value"], "frequency": FREQUENCY},
        display={
            **dict.fromkeys(("player", "combo", "hand_class"), ""),
            **{"weight": ".3f", "frequency": ".2%", "value": ",.2f"},
        },
        cards=("combo", "hand"),
        weights="frequency",
        plots=[Plot("ranges", plots.range_bars, ("hand_class", "frequency"))],
        phrase="the {noun} of {combo} for the {player} player",
        findings=findings.ranges,
        **_COMMON,
    ),
)
