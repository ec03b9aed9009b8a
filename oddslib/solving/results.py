"""What the solver declares about its results."""

from typing import Any

from oddslib.analysis.results import EQUITY, FREQUENCY, Plot, Quantity, Shape, views
from oddslib.plots.kinds import BARS, DISTRIBUTION
from oddslib.solving import findings, plots

_PLAY = {
    "probability": Quantity("How often", noun="frequency", share=True, from_zero=True),
    "value": Quantity("Expected chips from here on", noun="value", unit="chips"),
}
_PLAY_SHOWN = {"choice": "", "probability": ".1%", "value": ",.2f"}
_GRID = Plot("actions", plots.action_grid, ("hand", "choice", "probability"))
_BARS = Plot("actions", plots.class_bars, ("hand_class", "choice", "probability"))
_RANGE_BARS = Plot("ranges", plots.range_bars, ("hand_class", "frequency"))
_REALISATIONS = Plot("realisation", plots.realisations, ("equity", "realisation", "frequency"))
_REALISED = {"equity": EQUITY, "realisation": Quantity("Equity realised", share=True)}
_REALISATION = {
    "realises": "A range realises 100% of its equity if it is worth that share of the pot. It can "
    "realise more, by making better hands fold or worse ones pay."
}
_BOTH = {
    "first_value": Quantity("First player's value", unit="chips"),
    "second_value": Quantity("Second player's value", unit="chips"),
    "first_equity": Quantity("First player's equity", share=True),
}
_BOTH_SHOWN = {"first_value": ",.2f", "second_value": ",.2f", "first_equity": ".1%"}
_COMMON: dict[str, Any] = {
    "notes": findings.notes,
    "caveat": "A solution holds for these two ranges and these bet sizes only. Where two actions "
    "have nearly the same value, other mixes of them are just as good.",
    "terms": {
        "exploitability": "Exploitability is how much a perfect opponent would gain against the "
        "solution, as a mean over the two players. It is zero at an exact equilibrium."
    },
}
_BY_HAND: dict[str, Any] = _COMMON | {"estimates": _PLAY, "findings": findings.play}

SOLUTION = views(
    Shape(
        "solution/action",
        rows=("choice",),
        estimates={
            **_PLAY,
            "spot_value": Quantity("First player's value", unit="chips", of_table=True),
            "exploitability": Quantity("Exploitability", unit="chips", of_table=True),
        },
        display={"probability": ".1%", "combos": ",.1f", "value": ",.2f"},
        featured=("probability", "spot_value"),
        plots=[BARS],
        title="How often each action is taken",
        findings=findings.play,
        **_COMMON,
    ),
    Shape(
        "solution/class",
        rows=("group", "hand_class", "choice"),
        display={"frequency": ".1%", **_PLAY_SHOWN},
        plots=[_BARS],
        **_BY_HAND,
    ),
    *(
        Shape(
            f"solution/{by}",
            rows=(by, "choice"),
            display={"weight": ".3f", "frequency": ".2%", **_PLAY_SHOWN},
            plots=[_GRID],
            **_BY_HAND,
        )
        for by in ("hand", "combo")
    ),
    *(
        Shape(
            f"solution/{view}",
            rows=("player", *cards),
            estimates={"value": _PLAY["value"], "frequency": FREQUENCY, **_REALISED},
            display={
                "hand_class": "",
                **({"weight": ".3f", "frequency": ".2%"} if cards else {"weight": ",.1f"}),
                **{"value": ",.2f", "equity": ".1%", "realisation": ".0%"},
            },
            plots=[plot],
            findings=findings.ranges,
            **_COMMON | {"terms": _COMMON["terms"] | _REALISATION},
        )
        for view, cards, plot in [
            ("range", ("combo",), _RANGE_BARS),
            ("equity", ("hand",), _REALISATIONS),
            ("player", (), BARS),
        ]
    ),
    Shape(
        "solution/card",
        rows=("card", "choice"),
        estimates={"probability": _PLAY["probability"], **_BOTH},
        display={"probability": ".1%", **_BOTH_SHOWN},
        plots=[Plot("actions", plots.card_grid, ("card", "choice", "probability", "first_value"))],
        findings=findings.cards,
        **_COMMON,
    ),
)

FLOPS = views(
    *(
        Shape(
            f"solve_flops/{view}",
            rows=(*rows, "choice"),
            estimates={"probability": _PLAY["probability"], **_BOTH},
            display={"probability": ".1%", "stderr": ".1%", **_BOTH_SHOWN, "flops": ",.0f"},
            plots=[Plot("actions", plots.flop_bars, (rows[-1], "choice", "probability"))]
            if rows
            else [BARS],
            title="How often each action is taken",
            findings=findings.flops,
            notes=findings.flop_notes,
            caveat=_COMMON["caveat"],
        )
        for view, rows in {"action": (), "texture": ("group", "texture"), "flop": ("flop",)}.items()
    )
)

_LOSS = Quantity("Chips lost by the showdown policy's discard", noun="loss", unit="chips")
_DISCARDING: dict[str, Any] = {"findings": findings.discards, "notes": findings.discard_notes}
DISCARDS = views(
    Shape(
        "solve_discards/player",
        rows=("player",),
        estimates={
            "differs": Quantity("Deals with a better discard", share=True, from_zero=True),
            "loss": _LOSS,
            "value": _PLAY["value"],
        },
        display={"value": ",.2f", "differs": ".1%"}
        | dict.fromkeys(("loss", "loss_if_differs", "largest_loss"), ",.2f"),
        plots=[BARS],
        title="How often the showdown policy's discard is not the best",
        **_COMMON | _DISCARDING,
    ),
    Shape(
        "solve_discards/hand",
        rows=("player", "hand"),
        estimates={"loss": _LOSS, "value": _PLAY["value"], "frequency": FREQUENCY},
        display={
            "discard": "",
            "value": ",.2f",
            "bets": ".0%",
            "policy_discard": "",
            "loss": ",.2f",
        },
        plots=[DISTRIBUTION, BARS],
        **_COMMON | _DISCARDING,
    ),
)
