"""The 13×13 grid of starting hands, with the suits that make a difference."""

from collections.abc import Sequence

import numpy as np

from oddslib.cards.combos import CLASS_NAMES, CLASS_OF_COMBO, COMBO_NAMES
from oddslib.describing.numbers import decimals_for, figure, plus_or_minus
from oddslib.describing.result import Estimates, Result, grouped
from oddslib.montecarlo.intervals import Floats
from oddslib.plots.canvas import Canvas
from oddslib.plots.grids import Cells, cell_figures, cell_means, mean_of, weights_of
from oddslib.plots.marks import explain_error

_CLASS_OF = dict(zip(CLASS_NAMES, CLASS_NAMES, strict=True)) | {
    name: CLASS_NAMES[number]
    for combo, number in zip(COMBO_NAMES, CLASS_OF_COMBO, strict=True)
    for name in (combo, combo[2:] + combo[:2])
}
_SUITS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}
# A suit matters if it moves a share by this much, or another estimate by this much of its range.
_MATTERS = 0.05
_MOST_PLAYERS = 10
# A longer figure would be too small to read in a narrow grid.
_MOST_NARROW_LETTERS = 3


def hands_of(result: Result) -> list[str]:
    """Each row's combo or class of hands, or nothing if the rows are not of a range."""
    for column in (name for name in result.row_labels if name in result.shape.cards):
        if set(result.at(slice(len(COMBO_NAMES))).texts(column)) <= _CLASS_OF.keys():
            # A few rows may be players, whose hands happen to be single classes.
            is_a_range = not result.shape.first_row or len(result) > _MOST_PLAYERS
            return result.texts(column) if is_a_range else []
    return []


def _telling_suit(
    combos: Sequence[str], found: Estimates, weights: Floats, least: float
) -> tuple[str, float] | None:
    """The suit that sets some of a cell's combos furthest from the rest, and their mean."""
    splits = []
    for letter, symbol in _SUITS.items():
        holds = np.array([letter in combo[1::2] for combo in combos])
        (value, margin), (rest, rest_margin) = (
            mean_of(found.at(rows), weights[rows]) for rows in (holds, ~holds)
        )
        if abs(value - rest) > max(least, margin + rest_margin):
            splits.append((round(abs(value - rest), 9), value, symbol))
    return (max(splits)[2], max(splits)[1]) if splits else None


def hand_grid(canvas: Canvas, result: Result) -> None:
    hands, quantity = hands_of(result), result.quantity
    classes = [_CLASS_OF.get(hand, "") for hand in hands]
    means = cell_means(result, classes, CLASS_NAMES)
    found = result.estimates()
    weights = weights_of(result)
    least = _MATTERS * (1 if quantity.share else np.ptp(np.nan_to_num(found.value)))
    names, suits = {}, {}
    for name, rows in grouped(classes if classes != hands else []).items():
        combos = [hands[row] for row in rows]
        if name.endswith("s") and len(set(combos)) == 1:
            names[name] = name[:2] + _SUITS[combos[0][1]]
        elif suit := _telling_suit(combos, found.at(rows), weights[rows], least):
            suits[name] = suit

    canvas.title = f"{quantity.heading} of each hand" + " (%)" * quantity.share
    canvas.size(4.2 if canvas.narrow and not suits else 6.3)
    middle, reach = 0 if quantity.signed else None, [value for _, value in suits.values()]
    cells = Cells(canvas, means.value.reshape(13, 13), quantity, middle, reach)
    canvas.ax.set_yticks([])
    decimals = max(decimals_for(quantity, means.value) - canvas.narrow, 0)
    has_margins = not (suits or canvas.narrow)
    written = cell_figures(means, quantity, decimals)
    if canvas.narrow and any(len(each[0]) > _MOST_NARROW_LETTERS for each in written if each):
        written, suits = [[]] * len(written), {}
        low, high = (figure(quantity, end(means.value), decimals) for end in (np.nanmin, np.nanmax))
        first, last = ("orange", "blue") if quantity.signed else ("purple", "yellow")
        canvas.note(f"Colours run from {low} ({first}) to {high} ({last}).")
    for cell, figures in enumerate(written):
        name = CLASS_NAMES[cell]
        symbol, value = suits.get(name, ("", np.nan))
        lines = [names.get(name, name), *figures[: 1 + has_margins]]
        if suits and figures:
            amount = figure(quantity, value, max(decimals - 1, 0)).removesuffix("%")
            lines.append(symbol + amount if symbol else " ")
        cells.write(*divmod(cell, 13), lines, value)

    canvas.note("Suited hands are above the diagonal.")
    if len(result) > np.isfinite(means.value).sum():
        canvas.note("A cell is the mean of its combos, weighted by how often each is held.")
    if suits:
        canvas.note("Where a suit matters, a strip gives the mean of the combos that hold it.")
    if has_margins or not means.uncertain:
        explain_error(canvas, result, means, "Figures after ±")
    else:
        widest = plus_or_minus(quantity, np.nanmax(means.margin))
        canvas.note(f"Each cell's 95% interval is within {widest}.")
