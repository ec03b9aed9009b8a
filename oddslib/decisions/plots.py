"""The plots of a decision: its values, and the opponents' ranges."""

import numpy as np

from oddslib.analysis.results import PROBABILITY
from oddslib.cards.combos import CLASS_NAMES
from oddslib.cards.holdings import MADE_HANDS
from oddslib.decisions.findings import (
    LOSS,
    WEIGHT,
    best_against,
    class_chances,
    is_fold_anyway,
    place_of,
    qualifications,
)
from oddslib.decisions.ranges import STARTING_CLASSES
from oddslib.describing.names import with_suits
from oddslib.describing.result import Estimates, Result, grouped
from oddslib.plots.bars import THICKNESS, label_bars
from oddslib.plots.canvas import SKY, Canvas
from oddslib.plots.dots import dot_rows
from oddslib.plots.grids import Cells
from oddslib.plots.marks import EXACT_NOTE, figures, first_curves, first_rows, listed_rows

_MOST_GRIDS, _MOST_OPPONENTS = 3, 4
# A class of hand that is less likely than this gets no bar.
_NEGLIGIBLE = 0.0005


def values(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, result)
    canvas.title = "What each action is worth"
    labels = [" ".join(map(with_suits, choice.split())) for choice in result.texts("choice")]
    if result.has("expert"):
        chances = np.nan_to_num(result.numbers("expert"))
        uses = [f"  (expert {chance:.0%})" if chance >= 0.005 else "" for chance in chances]
        labels = [label + use for label, use in zip(labels, uses, strict=True)]
    losses = result.estimates("loss")
    close = result.flags("could_be_best") if result.has("could_be_best") else losses.value == 0
    remarks = [
        "best" if loss == 0 else "could be best" if near else f"costs {cost}"
        for loss, near, cost in zip(losses.value, close, figures(losses, LOSS), strict=True)
    ]
    rivals = best_against(result)
    for row in set(rivals.values()):
        remarks[row] = f"best if {' or '.join(name for name in rivals if rivals[name] == row)}"
    if is_fold_anyway(result):
        remarks = [f"share {share:.1%}" for share in result.numbers("share")]
    dot_rows(canvas, result, labels, remarks=remarks, hollow=(~close).tolist())
    if rivals:
        canvas.note("“Tighter” and “wilder” are opponents who differ from the model of people.")
    if losses.uncertain and result.has("trials") and result.numbers("trials").any():
        canvas.note("Costs are measured on the same deals.")
    _note_place(canvas, result)


def _note_place(canvas: Canvas, result: Result) -> None:
    if place := place_of(result):
        canvas.note(place)
    for note in qualifications(result):
        canvas.note(note)


def _opponents(canvas: Canvas, result: Result, most: int) -> dict[str, Result]:
    groups = result.groups("position") if result.has("position") else {"the opponent": result}
    return first_curves(canvas, groups, most)


def range_grid(canvas: Canvas, result: Result) -> None:
    """A grid for each opponent, one under another with a row between."""
    opponents = _opponents(canvas, result, _MOST_GRIDS)
    weights = np.full((len(opponents), 14, 13), np.nan)
    for grid, rows in zip(weights, opponents.values(), strict=True):
        own, hands = np.nan_to_num(rows.numbers("weight")), grouped(rows.texts("hand"))
        means = np.array([own[hands[n]].mean() if n in hands else np.nan for n in CLASS_NAMES])
        grid[1:] = means.reshape(13, 13) / (np.nan_to_num(means).max() or 1)
    is_alone = len(opponents) == 1
    table = weights.reshape(-1, 13)[is_alone:]
    canvas.title = f"The range of {next(iter(opponents))}" if is_alone else "The opponents' ranges"
    canvas.size((4.2 if canvas.narrow else 6.3 if is_alone else 5) * len(opponents))
    cells = Cells(canvas, table, WEIGHT, None, reach=[0, 1])
    canvas.ax.set_yticks([])
    for number, position in enumerate(opponents):
        top = 14 * number + 1 - is_alone
        if not is_alone:
            canvas.ax.axhspan(top - 1.5, top - 0.5, color=canvas.paper)
            canvas.ax.text(-0.5, top - 0.9, position, weight="bold", va="center")
        for cell, name in enumerate(CLASS_NAMES):
            row, column = top + cell // 13, cell % 13
            weight = table[row, column]
            cells.write(row, column, [name, f"{100 * weight:.0f}" if weight >= 0.005 else " "])
    canvas.note("Suited hands are above the diagonal.")
    canvas.note("A cell is the mean weight of its combos, in percent of the likeliest cell's.")
    sampled = "The weights are sampled. The table has each combo's 95% interval."
    canvas.note(EXACT_NOTE if result.is_exact else sampled)
    _note_place(canvas, result)


def classes(canvas: Canvas, result: Result) -> None:
    labels, groups, found = [], [], []
    order = {name: place for place, name in enumerate((*MADE_HANDS, *STARTING_CLASSES))}
    opponents = _opponents(canvas, result, _MOST_OPPONENTS)
    for position, rows in opponents.items():
        chances, places = class_chances(rows), grouped(rows.texts("hand_class"))
        for name in sorted(chances, key=lambda name: order.get(name, len(order))):
            if chances[name] >= min(_NEGLIGIBLE, max(chances.values())):
                labels.append(name)
                groups.append(position)
                # The errors of combos do not add up to that of their class.
                own = rows.at(places[name]).estimates("probability")
                is_one = len(places[name]) == 1 and not result.has("combo")
                found.append([part[0] for part in own] if is_one else [chances[name]] * 3)
    is_alone = len(opponents) == 1
    canvas.title = f"What {groups[0]} holds" if is_alone else "What the opponents hold"
    lines = listed_rows(canvas, labels, [] if is_alone else groups)
    estimates = Estimates(*np.array(found).T)
    canvas.ax.barh(lines, estimates.value, THICKNESS, color=SKY)
    label_bars(canvas, result, lines, estimates, PROBABILITY)
    _note_place(canvas, result)
