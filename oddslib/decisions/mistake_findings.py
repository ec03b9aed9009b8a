"""What a player's decisions cost, in sentences and in a plot."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.decisions.findings import doing
from oddslib.describing.names import with_suits
from oddslib.describing.numbers import about
from oddslib.describing.result import Result
from oddslib.errors import counted, listed
from oddslib.histories.findings import left_out
from oddslib.plots.canvas import Canvas
from oddslib.plots.dots import dot_rows

if TYPE_CHECKING:
    import pandas as pd

LOSS_BB = Quantity("Big blinds given up", noun="loss", unit="big blinds", from_zero=True)
_MOST_SHOWN = 20
_KINDS = {"street": "By street", "position": "By position", "action": "By what was played"}


def _held(result: Result) -> list[str]:
    places = zip(result.texts("cards"), result.texts("board"), strict=True)
    return [
        f"{with_suits(cards)} {f'on {with_suits(board)}' if board else 'before the flop'}"
        for cards, board in places
    ]


def worst(result: Result) -> Iterator[str]:
    rows = np.flatnonzero(np.array(result.texts("verdict")) == "mistake")
    if not len(rows):
        yield f"No clear mistake was found in {counted(len(result), 'decision')}."
        return
    row = int(rows[result.numbers("loss_bb")[rows].argmax()])
    played, best = (doing(result.texts(name)[row]) for name in ("played", "best"))
    # The interval is of the likely loss, and so is not centred on the sure one.
    loss = about(LOSS_BB, float(result.numbers("loss_bb")[row]))
    yield (
        f"The worst of {counted(len(rows), 'clear mistake')} was {played} with "
        f"{_held(result)[row]}, which surely gave up {loss} beside {best}."
    )
    yield from sums(result)


def sums(result: Result) -> Iterator[str]:
    for name, losses in result.recorded("sums").items():
        parts = [f"{label} {loss:,.1f}" for label, loss in losses.items()]
        yield f"{_KINDS[name]}, the big blinds given up are: {listed(parts, 'and')}."


def _covered(result: Result) -> str:
    covered = result.recorded("covered")
    # A sweep keeps only what its points agree on.
    if not {"hands", "decisions", "of", "least_pot_bb"} <= covered.keys():
        return ""
    hands = counted(covered["hands"], "hand")
    if covered["decisions"] == covered["of"]:
        return f"Every decision was judged: {covered['of']:,} in {hands}."
    return (
        f"Of {covered['of']:,} decisions, {covered['decisions']:,} in {hands} were judged: those "
        f"for pots of {covered['least_pot_bb']:,.1f} big blinds or more."
    )


def notes(result: Result) -> Iterator[str]:
    if covered := _covered(result):
        yield covered
    if result.has("hand_id") and len(result) > _MOST_SHOWN:
        yield f"Tables show the worst {_MOST_SHOWN}. The data have every decision."
    if rakes := result.attrs.get("rake"):
        each = [f"{r['share']:.1%} up to {r['cap']:,g} at {r['stakes']}" for r in rakes]
        yield f"The rake is taken as {listed(each, 'and')}."
    yield from left_out(result)


def first_rows(result: Result) -> "pd.DataFrame":
    """With each hand's number alone, which a narrow column would cut off the end of its id."""
    rows = result.frame.head(_MOST_SHOWN)
    if not result.has("hand_id"):
        return rows
    return rows.assign(hand_id=[str(each).rpartition("#")[2] for each in rows["hand_id"]])


def draw(canvas: Canvas, result: Result) -> None:
    result = result.at(np.argsort(-result.numbers("loss_bb"), kind="stable")[:_MOST_SHOWN])
    canvas.title = "The decisions that cost the most"
    played, best = (
        [" ".join(map(with_suits, each.split())) for each in result.texts(name)]
        for name in ("played", "best")
    )
    labels = [f"{held}: {own}" for held, own in zip(_held(result), played, strict=True)]
    unsure = [verdict != "mistake" for verdict in result.texts("verdict")]
    dot_rows(canvas, result, labels, remarks=[f"best: {each}" for each in best], hollow=unsure)
    if any(unsure):
        canvas.note("A hollow dot is not a clear mistake.")
    if covered := _covered(result):
        canvas.note(covered)
