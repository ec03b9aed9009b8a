"""A strategy as the 13×13 grid or as bars, coloured by action."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any, TypeAlias

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.cards.combos import CLASS_COMBOS, CLASS_NAMES, avoiding
from oddslib.cards.holdings import MADE_HANDS
from oddslib.cards.notation import RANKS, parse_cards
from oddslib.describing.names import with_suits
from oddslib.describing.numbers import decimals_for
from oddslib.describing.result import Result, grouped
from oddslib.montecarlo.intervals import Floats
from oddslib.plots.bars import THICKNESS, stacked_bars
from oddslib.plots.canvas import BLUE, GREY, ORANGE, SMALL, Canvas
from oddslib.plots.grids import weights_of
from oddslib.plots.marks import listed_rows
from oddslib.solving.findings import action_shares, place_of

# The usual colours: blue folds, green checks and calls, and bets from orange to red as they grow.
# They differ in lightness too, and all are light enough for black text.
_PASSIVE = {"fold": "#C6DFF2", "check": "#4DB899", "call": "#4DB899"}
_SMALLEST_BET, _LARGEST_BET = "#FFD27F", "#E2583E"
_GROUPS = {"made": "Made hands", "draw": "Draws, which overlap"}
# Its name in the result, its lines of text, and how full it is.
_Cell: TypeAlias = tuple[str, list[str], float]
_SHARE = Quantity("How often", share=True)


def action_colours(choices: Sequence[str]) -> dict[str, str]:
    """By action, from the largest bet to the fold."""
    from matplotlib.colors import LinearSegmentedColormap, to_hex

    def size(choice: str) -> float:
        kind, _, amount = choice.partition(" ")
        return float(amount) if amount.replace(".", "", 1).isdecimal() else -(kind == "fold")

    ordered = sorted(set(choices), key=lambda choice: (-size(choice), choice))
    bets = LinearSegmentedColormap.from_list("bets", [_LARGEST_BET, _SMALLEST_BET])
    steps = max(sum(choice not in _PASSIVE for choice in ordered) - 1, 1)
    return {
        choice: _PASSIVE.get(choice) or to_hex(bets(n / steps)) for n, choice in enumerate(ordered)
    }


def _mixes(result: Result, column: str, choices: Sequence[str]) -> dict[str, Floats]:
    """For each name in a column, how often its rows take each action."""
    chances, shares = np.nan_to_num([result.numbers("probability"), weights_of(result)])
    taken = np.array([choices.index(choice) for choice in result.texts("choice")], np.intp)
    mixes = {}
    for name, rows in grouped(result.texts(column)).items():
        total, weight = (
            np.bincount(taken[rows], each[rows], len(choices))
            for each in (chances * shares, shares)
        )
        mixes[name] = total / np.where(weight > 0, weight, 1)
    return mixes


def _title(result: Result) -> str:
    player = result.attrs.get("to_act")
    return f"The {player} player's strategy {place_of(result)}" if player else "Strategy"


def _draw_grid(canvas: Canvas, result: Result, column: str, cells: Sequence[_Cell]) -> None:
    from matplotlib.collections import PolyCollection
    from matplotlib.patches import Patch

    from oddslib.plots.lettering import Lettering

    colours, ax = action_colours(result.texts("choice")), canvas.ax
    mixes = _mixes(result, column, list(colours))
    boxes, fills, lettering = [], [], Lettering(ax, largest=SMALL)

    def fill(left: float, bottom: float, width: float, height: float, colour: Any) -> None:
        right, top = left + width, bottom - height
        boxes.append([(left, bottom), (right, bottom), (right, top), (left, top)])
        fills.append(colour)

    for number, (name, lines, height) in enumerate(cells):
        row, place = divmod(number, len(RANKS))
        left, shown = place - 0.48, height > 0.005
        fill(left, row + 0.48, 0.96, 0.96, "#F2F2F2")
        for share, colour in zip(mixes.get(name, ()), colours.values(), strict=False):
            fill(left, row + 0.48, 0.96 * share, 0.96 * height, colour)
            left += 0.96 * share
        lettering.write(row, place, lines, "black" if shown else GREY, bold=shown)
    ax.add_collection(PolyCollection(boxes, facecolors=fills, linewidths=0))
    ax.set(xlim=(-0.5, place + 0.5), ylim=(row + 0.5, -0.5), xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    canvas.title = _title(result)
    shares = action_shares(result)
    for choice, colour in colours.items():
        canvas.key(Patch(facecolor=colour), f"{choice} ({shares[choice]:.0%})")
    canvas.note("A colour's width is how often the action is taken.")


def action_grid(canvas: Canvas, result: Result) -> None:
    weights = np.nan_to_num(
        result.numbers("weight") if result.has("weight") else weights_of(result)
    )
    held = {name: weights[rows].sum() for name, rows in grouped(result.texts("hand")).items()}
    # A cell is full if its hand is as likely, for each combo that the board leaves, as any other.
    left_over = avoiding(parse_cards(result.attrs.get("board")))
    each = {x: held.get(x, 0) / max(left_over[CLASS_COMBOS[x]].sum(), 1) for x in CLASS_NAMES}
    fullest = max(each.values()) or 1
    canvas.size(3.8 if canvas.narrow else 6.3)
    _draw_grid(canvas, result, "hand", [(x, [x], each[x] / fullest) for x in CLASS_NAMES])
    canvas.note("Its height is how much of the hand is in the range here.")
    canvas.note("Suited hands are above the diagonal.")


def card_grid(canvas: Canvas, result: Result) -> None:
    values = dict(zip(result.texts("card"), result.numbers("first_value"), strict=True))
    form = f"z,.{decimals_for(result.quantity_of('first_value'), values.values())}f"
    cells: list[_Cell] = [
        (x, [with_suits(x), f"{values[x]:{form}}"], 1) if x in values else (x, [with_suits(x)], 0)
        for x in (rank + suit for suit in "shdc" for rank in RANKS[::-1])
    ]
    canvas.size(1.6 if canvas.narrow else 2.6)
    _draw_grid(canvas, result, "card", cells)
    canvas.note("The figure is the first player's value.")


def _action_bars(canvas: Canvas, result: Result, column: str, figure: str, meaning: str) -> None:
    colours = action_colours(result.texts("choice"))
    mixes = _mixes(result, column, list(colours))
    firsts = result.at([rows[0] for rows in grouped(result.texts(column)).values()])
    named = firsts.texts("group") if result.has("group") else []
    groups = [_GROUPS.get(name, name.capitalize()) for name in named]
    rows = listed_rows(canvas, firsts.names(column), groups, most=60)
    parts = dict(zip(colours, np.array(list(mixes.values())).T, strict=True))
    stacked_bars(canvas, rows, parts, list(colours.values()), hatched=False)
    canvas.title = _title(result)
    canvas.scale(canvas.ax.xaxis, _SHARE)
    canvas.ax.set_xlim(0, 1)
    if result.has(figure):
        for row, number in zip(rows, firsts.numbers(figure), strict=True):
            canvas.beside(row, format(number, result.shape.display[figure]))
        canvas.note(f"The figure beside a bar is {meaning}.")


def class_bars(canvas: Canvas, result: Result) -> None:
    _action_bars(canvas, result, "hand_class", "frequency", "its share of the range")


def flop_bars(canvas: Canvas, result: Result) -> None:
    if result.has("texture"):
        _action_bars(canvas, result, "texture", "flops", "how many flops it rests on")
    else:
        _action_bars(canvas, result, "flop", "first_value", "the first player's value")


def realisations(canvas: Canvas, result: Result) -> None:
    largest = np.nanmax(result.numbers("frequency"), initial=1e-9)
    for colour, (player, own) in zip(cycle((BLUE, ORANGE)), result.groups("player").items()):
        sizes = 8 + 90 * own.numbers("frequency") / largest
        points = own.numbers("equity"), own.numbers("realisation")
        dots = canvas.ax.scatter(*points, sizes, color=colour, alpha=0.6, linewidths=0)
        canvas.key(dots, f"{player} player")
    canvas.ax.axhline(1, color=GREY, linewidth=0.8)
    canvas.title = f"How much of its equity each hand realises {place_of(result)}"
    canvas.scale(canvas.ax.xaxis, result.quantity_of("equity"))
    canvas.scale(canvas.ax.yaxis, result.quantity_of("realisation"))
    canvas.note("A dot is a starting hand, and its size is its share of the range.")


def range_bars(canvas: Canvas, result: Result) -> None:
    classes = [name for name in MADE_HANDS if name in set(result.texts("hand_class"))]
    rows, players = listed_rows(canvas, classes), result.groups("player")
    thickness = THICKNESS / len(players)
    for number, (player, own) in enumerate(players.items()):
        shares = [np.nansum(own.where("hand_class", name).numbers("frequency")) for name in classes]
        places = rows + (number - (len(players) - 1) / 2) * thickness
        bars = canvas.ax.barh(places, shares, thickness, color=ORANGE if number else BLUE)
        canvas.key(bars[0], f"{player} player")
    canvas.title = f"The two ranges {place_of(result)}"
    canvas.scale(canvas.ax.xaxis, Quantity("Share of the range", share=True))
