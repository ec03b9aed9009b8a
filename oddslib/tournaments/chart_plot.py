"""A push-or-fold chart as the usual grid of starting hands."""

import numpy as np

from oddslib.cards.combos import CLASS_NAMES
from oddslib.describing.numbers import decimals_for, figure
from oddslib.describing.result import Result
from oddslib.odds.matchups import COMBO_COUNTS, HANDS
from oddslib.plots.canvas import GREY, SKY, SMALL, Canvas
from oddslib.tournaments.findings import payoff_unit

_FOLD = "#EEEBE3"
_CELL = 0.94


def chart(canvas: Canvas, result: Result) -> None:
    from matplotlib.patches import Patch

    from oddslib.plots.lettering import Lettering

    situations = np.array(result.labels(["position", "situation"]))
    name, count = str(situations[0]), len(set(situations))
    result = result.at((situations == name) & np.isin(result.texts("hand"), CLASS_NAMES))
    cells = [CLASS_NAMES.index(hand) for hand in result.texts("hand")]
    chances, gains, close = np.full(HANDS, np.nan), np.full(HANDS, np.nan), np.zeros(HANDS, bool)
    chances[cells] = result.numbers("probability")
    if result.has("gain"):
        found = result.estimates("gain")
        gains[cells], close[cells] = found.value, (found.low < 0) & (found.high > 0)

    # A phone's cells have room for the hand alone.
    has_figures = np.isfinite(gains) & (not canvas.narrow)
    action = "call" if "facing" in name else "push"
    share = (chances * COMBO_COUNTS).sum() / 1326
    canvas.title = f"{name}: " + (f"{action} {share:.1%} of hands" if share >= 0 else action)
    canvas.size(3.9 if canvas.narrow else 6.3)
    ax, (rows, columns) = canvas.ax, np.divmod(np.arange(HANDS), 13)
    known, left = np.isfinite(chances), columns - _CELL / 2
    ax.barh(rows[known], _CELL, _CELL, left[known], color=_FOLD)
    ax.barh(rows[known], _CELL * chances[known], _CELL, left[known], color=SKY)
    ax.set(xlim=(-0.5, 12.5), ylim=(12.5, -0.5), xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    canvas.key(Patch(color=SKY), action)
    canvas.key(Patch(color=_FOLD), "fold")
    if close.any():
        boxes = ax.barh(rows[close], _CELL, _CELL, left[close], fill=False, ec="black", lw=0.9)
        canvas.key(boxes[0], "close: the 95% interval includes zero")

    quantity = result.quantity_of("gain")
    # The closest decisions matter most, so the usual size of a gain sets the decimals.
    decimals = decimals_for(quantity, [np.nanmax(np.r_[0, abs(gains)]) / 3])
    lettering = Lettering(ax, largest=SMALL)
    for cell, hand in enumerate(CLASS_NAMES):
        lines = [figure(quantity, gains[cell], decimals)] if has_figures[cell] else []
        ink = "black" if known[cell] else GREY
        lettering.write(
            *divmod(cell, 13), [hand, *lines], ink, bold=known[cell] and not canvas.narrow
        )

    if seats := result.attrs.get("seats"):
        stacks = ", ".join(f"{seat['position']} {seat['stack']:g}" for seat in seats)
        canvas.note(f"Stacks in big blinds: {stacks}.")
    canvas.note("Suited hands are above the diagonal. A cell is split where the hand mixes.")
    if has_figures.any():
        unit = payoff_unit(result).removeprefix("in ")
        canvas.note(f"Figures are the gain over folding{f', in {unit}' if unit else ''}.")
        margin = np.nanmax(np.r_[0, found.margin])
        if margin:
            canvas.note(f"The widest 95% interval is ±{margin:.2g}.")
        elif result.is_exact:
            canvas.note("They are exact.")
    if count > 1:
        canvas.note(f"This is the first of {count} situations. Select rows to draw another.")
