"""The plots of discards."""

from oddslib.describing.names import column_name, told_apart, with_suits
from oddslib.describing.result import Result
from oddslib.plots.bars import share_bars
from oddslib.plots.canvas import Canvas
from oddslib.plots.dots import dot_rows
from oddslib.plots.marks import figures, first_rows
from oddslib.shrinkage.findings import other_sizes, table_size
from oddslib.shrinkage.quantities import FINAL_HANDS, LOSS


def discards(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, result)
    size = table_size(result)
    canvas.title = "Which card to throw" + f" against {size}" * bool(size)
    labels = [f"throw {name}" for name in result.names("discard")]
    if result.has("keep"):
        kept = map(with_suits, result.texts("keep"))
        labels = [f"{label}, keep {keep}" for label, keep in zip(labels, kept, strict=True)]
    losses = result.estimates("loss")
    close = result.flags("could_be_best") if result.has("could_be_best") else losses.value == 0
    costs = [f"costs {text.replace('%', '')} points" for text in figures(losses, LOSS)]
    remarks = [
        "best" if loss == 0 else "could be best" if near else cost
        for loss, near, cost in zip(losses.value, close, costs, strict=True)
    ]
    for row, span in enumerate(other_sizes(result)):
        if span:
            best = "best against " + span.replace("-", " to ")
            remarks[row] = best if close[row] else f"{remarks[row]}; {best}"
    dot_rows(canvas, result, labels, remarks=remarks, hollow=(~close).tolist())
    if any(other_sizes(result)):
        canvas.note("The best against more opponents is from a sample, and near ties share it.")
    if losses.uncertain:
        canvas.note("Costs are measured on the same deals, so they are surer than the values.")


def outcomes(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, result)
    canvas.title = "What each discard ends as"
    labels = told_apart(f"throw {name}" for name in result.names("discard"))
    share_bars(canvas, result, labels, {column: column_name(column) for column in FINAL_HANDS})
