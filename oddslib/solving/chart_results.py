"""What a strategy's chart declares about its results, and how it is drawn and told."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from oddslib.analysis.results import Plot, Quantity, Shape, views
from oddslib.cards.range_tables import chart_weights
from oddslib.cards.range_text import range_text
from oddslib.describing.findings import table_played
from oddslib.describing.names import capitalised, named
from oddslib.describing.result import Result
from oddslib.plots.canvas import Canvas
from oddslib.plots.kinds import BARS
from oddslib.solving import plots
from oddslib.solving.findings import RARE, action_shares, actions_in_words, place_of
from oddslib.strategies.terms import STRATEGY_TERMS

if TYPE_CHECKING:
    import pandas as pd

_SHORTER = {"three of a suit or more": "3+ suited", "three or four of a kind": "trips or quads"}
_SHORTER |= {"T high or less": "low"}


def _spot(result: Result) -> str:
    attrs = result.attrs
    if not {"strategy", "position"} <= attrs.keys():
        return "the strategy"
    place = f" {place_of(result)}" if attrs.get("line") else ""
    return f"{named(attrs['strategy'])} in the {attrs['position']} seat{place}"


def _play(result: Result) -> Iterator[str]:
    if actions := actions_in_words(result):
        yield f"{capitalised(_spot(result))} {actions} of its hands."


def _question(result: Result) -> Iterator[str]:
    yield " ".join([f"This is the play of {_spot(result)}.", *table_played(result)])


def _label(canvas: Canvas, result: Result) -> None:
    canvas.title, margin = capitalised(_spot(result)), np.nanmax(result.estimates().margin)
    if margin > 0:
        canvas.note(f"Sampled. The widest 95% interval is ± {100 * margin:.1f} points.")
    elif result.is_exact:
        canvas.note("Exact.")


def _grid(canvas: Canvas, result: Result) -> None:
    plots.action_grid(canvas, result)
    _label(canvas, result)


def _bars(canvas: Canvas, result: Result) -> None:
    frame = result.frame
    if result.has("kind"):
        frame = frame.assign(hand_class=frame["kind"].replace(_SHORTER, regex=True))
    plots.class_bars(canvas, replace(result, frame=frame))
    _label(canvas, result)


def _ranges(result: Result) -> Iterator[str]:
    """For each choice, the starting hands that take it."""
    if result.attrs.get("board") or not result.has("choice", "reach"):
        return
    for choice, rows in result.groups("choice").items():
        weights = np.round(4 * chart_weights(rows.frame)) / 4
        if choice != "fold" and weights.any():
            hands = range_text(weights).replace(",", ", ")
            yield f"{capitalised(choice)}, to the nearest quarter: {hands}"


def _by_action(result: Result) -> "pd.DataFrame":
    shares = action_shares(result)
    return type(result.frame)({"choice": [*shares], "probability": [*shares.values()]})


def _usual_rows(result: Result) -> "pd.DataFrame":
    return result.frame[(result.numbers("probability") >= RARE) & (result.numbers("frequency") > 0)]


_PLAY = {"choice": "", "probability": ".1%", "stderr": ".1%"}
_COMMON: dict[str, Any] = {
    "estimates": {
        "probability": Quantity("How often", noun="frequency", share=True, from_zero=True)
    },
    "lead": _question,
    "findings": _play,
    "notes": lambda result: result.attrs.get("notes", ()),
    "terms": STRATEGY_TERMS,
}

STRATEGY_CHART = views(
    *(
        Shape(
            f"strategy_chart/{by}",
            rows=(by, "choice"),
            display={"reach": ".3f", "frequency": ".2%", **_PLAY},
            plots=[Plot("actions", _grid, ("hand", "choice", "probability", "frequency"))],
            condensed=_by_action,
            remarks=[_ranges],
            **_COMMON,
        )
        for by in ("hand", "combo")
    ),
    *(
        Shape(
            f"strategy_chart/{by}",
            rows=(*rows, "choice"),
            display={"frequency": ".1%", **_PLAY},
            plots=[Plot("actions", _bars, (rows[-1], "choice", "probability"))],
            condensed=_usual_rows,
            **_COMMON,
        )
        for by, rows in [("class", ("group", "hand_class")), ("kind", ("kind",))]
    ),
    Shape(
        "strategy_chart/action",
        rows=("choice",),
        display=_PLAY,
        plots=[BARS],
        title="How often each action is taken",
        **_COMMON,
    ),
)
