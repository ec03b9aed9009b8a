"""The plots of equities, hand classes and pot odds."""

from typing import Any

import numpy as np

from oddslib.analysis.results import EQUITY, Quantity
from oddslib.cards.notation import RANKS
from oddslib.describing.names import with_suits
from oddslib.describing.numbers import decimals_for, figure, tick
from oddslib.describing.result import Result, grouped
from oddslib.plots.bars import label_bars, stacked_bars
from oddslib.plots.canvas import (
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    ORANGE,
    SKY,
    SMALL,
    WIDTH,
    Canvas,
)
from oddslib.plots.grids import Cells, cell_figures, cell_means
from oddslib.plots.marks import (
    explain_error,
    first_rows,
    listed_rows,
    title_of,
    whiskers,
)

_GROUPS = {"made": "Made hands", "draw": "Draws, which overlap", "river": "By the river"}


def equity(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, result)
    canvas.title = "Equity"
    rows, total = listed_rows(canvas, result.names("hand")), result.estimates("equity")
    parts = {"equity": total.value}
    if result.has("low_equity") and (low := np.nan_to_num(result.numbers("low_equity"))).any():
        parts = {"from the high": total.value - low, "from the low": low}
    elif result.has("win") and (total.value - result.numbers("win") > 1e-9).any():
        alone = result.numbers("win")
        parts = {"pots won alone": alone, "share of split pots": total.value - alone}
    stacked_bars(canvas, rows, parts, (SKY, ORANGE), hatched=True)
    label_bars(canvas, result, rows, total, Quantity("Share of the pot", share=True))


def classes(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, result)
    canvas.title = title_of(result)
    groups = (
        [_GROUPS.get(name, name) for name in result.texts("group")] if result.has("group") else []
    )
    rows, chances = listed_rows(canvas, result.texts("hand_class"), groups), result.estimates()
    colours = dict(zip(_GROUPS.values(), (BLUE, ORANGE, GREEN), strict=True))
    canvas.ax.barh(rows, chances.value, 0.72, color=[colours.get(g, BLUE) for g in groups] or BLUE)
    label_bars(canvas, result, rows, chances, result.quantity)


def compared_classes(canvas: Canvas, result: Result) -> None:
    canvas.title = title_of(result)
    keys = list(zip(result.texts("group"), result.texts("hand_class"), strict=True))
    distinct, ranges = list(dict.fromkeys(keys)), grouped(result.names("range"))
    groups = [_GROUPS.get(group, group) for group, _ in distinct]
    rows = listed_rows(canvas, [name for _, name in distinct], groups)
    canvas.size((rows.max() + 1) * max(0.22, 0.05 + 0.08 * len(ranges)))
    places, height = rows[[distinct.index(key) for key in keys]], 0.8 / len(ranges)
    for number, (name, own) in enumerate(ranges.items()):
        offset, colour = (number + 0.5) * height - 0.4, COLOURS[number % len(COLOURS)]
        chances = result.numbers("probability")[own]
        canvas.key(canvas.ax.barh(places[own] + offset, chances, height, color=colour)[0], name)
    canvas.scale(canvas.ax.xaxis, result.quantity)


def next_card(canvas: Canvas, result: Result) -> None:
    names = [rank + suit for suit in "shdc" for rank in reversed(RANKS)]
    found, quantity = cell_means(result, result.texts("card"), names), result.quantity
    canvas.title = f"{quantity.heading} after each next card" + " (%)" * quantity.share
    canvas.size(6.2 if canvas.narrow else 2.9, WIDTH + 0.7)
    # On a narrow canvas the suits are columns, and not rows.
    order = np.arange(52).reshape(4, 13).T if canvas.narrow else np.arange(52).reshape(4, 13)
    places = {int(cell): (row, column) for (row, column), cell in np.ndenumerate(order)}
    middle = 0 if quantity.signed else 0.5 if result.estimate == "equity" else None
    cells = Cells(canvas, found.value[order], quantity, middle)
    canvas.ax.set_yticks([])
    for cell, lines in enumerate(
        cell_figures(found, quantity, decimals_for(quantity, found.value))
    ):
        cells.write(*places[cell], [with_suits(names[cell]), *lines])
    outs = set(result.at(result.flags("out")).texts("card")) if result.has("out") else set()
    starred = [cell for cell, name in enumerate(names) if name in outs]
    if starred:
        rows, columns = np.array([places[cell] for cell in starred]).T
        style: dict[str, Any] = {"mfc": "white", "mec": "black", "mew": 0.6, "markersize": 9}
        (stars,) = canvas.ax.plot(columns + 0.34, rows - 0.3, "*", **style)
        canvas.key(stars, f"an out ({len(starred)} in all)")
    if result.has("change") and result.estimate == "equity":
        now = result.numbers("equity") - result.numbers("change")
        if np.isfinite(now).any():
            canvas.note(f"Before the card, the equity is {np.nanmean(now):.1%}.")
    explain_error(canvas, result, found, "Figures after ±")


def pot_odds(canvas: Canvas, result: Result) -> None:
    ax, chips = canvas.ax, result.quantity_of("call_value")
    pot, bet, needed = (result.numbers(name)[0] for name in ("pot", "bet", "equity_needed"))
    canvas.title = f"Calling {tick(chips, bet)} into a pot of {tick(chips, pot)}"
    # A call pays the bet, for a share of the pot, the bet and the call.
    shares = np.array([0, needed, 1])
    gains = shares * (pot + 2 * bet) - bet
    ax.plot(shares, gains, color=GREY, linewidth=1.5)
    for part, colour, hatch, name in ((0, ORANGE, "///", "fold"), (1, BLUE, "", "call")):
        span = slice(part, part + 2)
        style = {"color": colour, "alpha": 0.2, "hatch": hatch, "linewidth": 0}
        area = ax.fill_between(shares[span], gains[span], **style)  # type: ignore[arg-type]
        canvas.key(area, f"{name} {('below', 'above')[part]} {needed:.1%}")
    canvas.key(ax.plot(needed, 0, "D", color=canvas.ink, mfc=canvas.paper)[0], "break-even")
    if result.has("equity", "call_value"):
        share, gain = result.estimates("equity"), result.estimates("call_value")
        whiskers(canvas, gain.value, share)
        ax.vlines(share.value, gain.low, gain.high, color=canvas.ink, linewidth=1.4)
        canvas.key(ax.plot(share.value, gain.value, "o", color=BLUE, zorder=4)[0], "this hand")
        equity = figure(EQUITY, share.value[0], 1, share.margin[0])
        made = figure(chips, gain.value[0], 1 + decimals_for(chips, [pot, bet]), gain.margin[0])
        text = f"equity {equity}\na call makes {made}"
        ax.text(0.02, 0.97, text, transform=ax.transAxes, va="top", fontsize=SMALL + 2)
        explain_error(canvas, result, gain, "Whiskers and ±")
    canvas.scale(ax.xaxis, EQUITY, grid=False)
    canvas.scale(ax.yaxis, chips)
    canvas.zero_line(vertical=False)
    ax.set_xlim(-0.01, 1.01)


def bet(canvas: Canvas, result: Result) -> None:
    ax, chips = canvas.ax, result.quantity_of("bet_value")
    pot, size, needed = (result.numbers(name)[0] for name in ("pot", "bet", "folds_needed"))
    canvas.title = f"Betting {tick(chips, size)} into a pot of {tick(chips, pot)}"
    when_called = np.nan_to_num(result.numbers("equity_called")[0]) * (pot + 2 * size) - size
    canvas.key(ax.plot([0, 1], [when_called, pot], color=BLUE, linewidth=1.5)[0], "betting")
    if result.has("check_value"):
        line = ax.axhline(result.numbers("check_value")[0], color=ORANGE, linestyle="--")
        canvas.key(line, "checking it down")
    if needed > 0:
        (mark,) = ax.plot(needed, 0, "D", color=canvas.ink, mfc=canvas.paper)
        canvas.key(mark, f"break-even at {needed:.1%}")
    if result.has("fold_equity", "bet_value"):
        folds, value = result.numbers("fold_equity"), result.estimates("bet_value")
        ax.vlines(folds, value.low, value.high, color=canvas.ink, linewidth=1.4)
        made = figure(chips, value.value[0], 1 + decimals_for(chips, [pot, size]), value.margin[0])
        (mark,) = ax.plot(folds, value.value, "o", color=BLUE, zorder=4)
        canvas.key(mark, f"this bet: {made} at {folds[0]:.1%}")
        explain_error(canvas, result, value, "Whiskers and ±")
    canvas.scale(ax.xaxis, result.quantity_of("fold_equity"), grid=False)
    canvas.scale(ax.yaxis, chips)
    canvas.zero_line(vertical=False)
    ax.set_xlim(-0.01, 1.01)
