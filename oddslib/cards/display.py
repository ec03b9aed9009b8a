"""Cards, ranges and hands as HTML, for notebooks.

Styles are inline, since notebooks strip style sheets. Whatever has a colour of its own has its own
background too, and the rest inherits the page's, so both light and dark themes can read it.
"""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.combos import CLASS_COMBOS, COMBO_NAMES

# A four-colour deck, dark enough for text on white.
_SUITS = {"c": ("♣", "#00774F"), "d": ("♦", "#0062B0"), "h": ("♥", "#C23000"), "s": ("♠", "#111")}
# Asks for the symbol as a letter, where a phone would draw an emoji in its own colour.
_AS_TEXT = "&#xFE0E;"
_CARD = (
    "display:inline-block;min-width:1.7em;margin:1px 3px 1px 0;padding:.3em .2em;"
    "border:1px solid #999;border-radius:4px;background:#fff;text-align:center;"
    "font:600 1.1em/1.1 system-ui,sans-serif;white-space:nowrap"
)
_MUTED = "opacity:.75"
_ROW_CELL = "padding:2px 14px 2px 0;border:0;background:none;vertical-align:middle"
_HELD, _PART, _EMPTY = "#56B4E9", "#E3F1FA", "rgba(128,128,128,.13)"
_LONGEST_RANGE_TEXT = 300


def _block(*parts: str, style: str = "") -> str:
    # The classes stop Jupyter from reading dollar signs as mathematics.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" '
        f'style="font-family:system-ui,sans-serif;line-height:1.5;{style}">{"".join(parts)}</div>'
    )


def _line(text: str, style: str = "") -> str:
    return f'<div style="{style}">{escape(text)}</div>'


def cards_html(cards: Iterable[str]) -> str:
    """Cards such as "As", face up."""
    return "".join(
        f'<span title="{escape(rank + suit)}" style="{_CARD};color:{_SUITS[suit][1]}">'
        f"{escape(rank)}{_SUITS[suit][0]}{_AS_TEXT}</span>"
        for rank, suit in map(tuple, cards)
    )


def value_html(best_five: Sequence[str], description: str) -> str:
    return _block(
        cards_html(best_five), f'<span style="margin-left:.5em">{escape(description)}</span>'
    )


def _range_cell(name: str, weights: NDArray[np.float64]) -> str:
    combos = CLASS_COMBOS[name]
    held = {COMBO_NAMES[combo]: weights[combo] for combo in combos if weights[combo]}
    if not held:
        return f'<div style="background:{_EMPTY};opacity:.6">{name}</div>'
    share = sum(held.values()) / len(combos)
    if share == 1:
        return f'<div style="background:{_HELD};color:#111;font-weight:600">{name}</div>'
    tip = " ".join(combo + f":{weight:.3g}" * bool(weight < 1) for combo, weight in held.items())
    fill = f"{_PART} linear-gradient(to top,{_HELD} {share:.1%},{_PART} {share:.1%})"
    figure = "&lt;1%" if share < 0.01 else "&gt;99%" if share > 0.99 else f"{share:.0%}"
    return (
        f'<div title="{tip}" style="background:{_PART};background:{fill};color:#111;'
        f'font-weight:600;line-height:1.35">{name}'
        f'<div style="font-weight:400;font-size:.85em">{figure}</div></div>'
    )


def range_html(weights: NDArray[np.float64], text: str) -> str:
    """The 13 by 13 grid, with each cell filled as far as its combos are held."""
    count, weight = np.count_nonzero(weights), weights.sum()
    summary = f"{count:,} combo{'s' * bool(count != 1)}"
    summary += f", weighing {weight:,.4g}" * bool(weight != count)
    summary += f": {100 * weight / len(weights):.3g}% of all hands"
    if len(text) > _LONGEST_RANGE_TEXT:
        text = text[:_LONGEST_RANGE_TEXT].rpartition(",")[0] + ",…"
    return _block(
        _line(text.replace(",", ", "), "font-weight:600"),
        '<div style="display:grid;grid-template-columns:repeat(13,1fr);gap:2px;margin:4px 0;'
        'font-size:11px;line-height:2.7;text-align:center;white-space:nowrap">',
        *(_range_cell(name, weights) for name in CLASS_COMBOS),
        "</div>",
        _line(summary, _MUTED),
        style="max-width:440px",
    )


def table_html(
    heading: str,
    board: Sequence[str],
    seats: Iterable[tuple[Sequence[str], float, str]],
    *,
    to_play: int | None,
    history: Iterable[str],
    prompt: str,
) -> str:
    """A hand in play. Each seat has its cards, its stack and a remark."""
    rows = []
    for seat, (cards, stack, remark) in enumerate(seats):
        cells = (
            (f"seat {seat}" + " ◂" * (seat == to_play), "left"),
            (cards_html(cards), "left"),
            (f"{stack:,}", "right"),
            (escape(remark), "left"),
        )
        style = "font-weight:600" if seat == to_play else "opacity:.5" * ("folded" in remark)
        row = "".join(f'<td style="{_ROW_CELL};text-align:{side}">{x}</td>' for x, side in cells)
        rows.append(f'<tr style="background:none;{style}">{row}</tr>')
    return _block(
        _line(heading, "font-weight:600"),
        f'<div style="margin:4px 0">{cards_html(board)}</div>' * bool(board),
        '<table style="margin:4px 0;border:0;border-collapse:collapse;width:auto;table-layout:auto;'
        f'color:inherit;font-size:inherit">{"".join(rows)}</table>',
        *(_line(street, _MUTED) for street in history),
        _line(prompt),
    )
