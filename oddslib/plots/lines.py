"""Lines: a player's course over the hands, and the value of a call."""

import re
from dataclasses import replace

import numpy as np

from oddslib.plots.data import Data, Estimates, grouped
from oddslib.plots.dots import dot_rows
from oddslib.plots.marks import curve, explain_error, first_curves, look, whiskers
from oddslib.plots.sheet import BLUE, GREY, ORANGE, SMALL, Sheet
from oddslib.plots.words import Unit

STREETS = ("preflop", "flop", "turn", "river")
_TITLES = {
    "still_in": "Who is still in",
    "drinks": "The course of the night",
    "stack": "Stacks through one game",
    "at_least": "How heavy a game gets",
}
_HEADINGS = {"drinks": "Drinks so far", "stack": "Shots in the stack", "drunk": "Shots drunk"}


def _by_player(sheet: Sheet, data: Data, x: str, y: str) -> None:
    along, found = data.numbers(x), data.estimates(y)
    unit = Unit(_HEADINGS[y]) if y in _HEADINGS else Unit.of(y)
    sheet.title = _TITLES.get(y, unit.heading)
    players = first_curves(sheet, grouped(data.texts("player")))
    for number, (name, rows) in enumerate(players.items()):
        curve(sheet, along[rows], found.at(rows), name, look(number))
    sheet.scale(sheet.ax.xaxis, Unit.of(x), whole=x in ("hand", "shots"), grid=False)
    sheet.scale(sheet.ax.yaxis, unit)
    sheet.ax.margins(x=0.01)
    sheet.zero_line(vertical=False)
    explain_error(sheet, data, found, "Bands")


def course(sheet: Sheet, data: Data) -> None:
    _by_player(sheet, data, data.x or "hand", data.measure)


def at_least(sheet: Sheet, data: Data) -> None:
    _by_player(sheet, data, data.x or "shots", "at_least")


def _players(data: Data) -> list[str]:
    """Names, or seats where a hand history has no names."""
    seats = data.names("seat") if data.has("seat") else ["unnamed"] * len(data)
    return [name or seat for name, seat in zip(data.texts("player"), seats, strict=True)]


def _in_order(hand_id: str) -> list[tuple[int, str]]:
    """Sorts "hand 9" before "hand 10"."""
    return [(len(part) * part.isdigit(), part) for part in re.split(r"(\d+)", hand_id)]


def winnings(sheet: Sheet, data: Data) -> None:
    ids, net = data.texts("hand_id"), data.numbers("net")
    if len(set(ids)) == 1:
        sheet.title = "Chips won in the hand"
        dot_rows(sheet, replace(data, y="net"), _players(data))
        return
    sheet.title = "Chips won over the hands"
    count = {name: n for n, name in enumerate(sorted(set(ids), key=_in_order), 1)}
    hands = np.array([count[name] for name in ids])
    busiest = sorted(grouped(_players(data)).items(), key=lambda player: -len(player[1]))
    for number, (name, rows) in enumerate(first_curves(sheet, dict(busiest)).items()):
        totals = np.bincount(hands[rows], np.nan_to_num(net[rows]), len(count) + 1).cumsum()
        curve(
            sheet, np.arange(len(totals), dtype=float), Estimates.plain(totals), name, look(number)
        )
    sheet.scale(sheet.ax.xaxis, Unit("Hands played"), whole=True, grid=False)
    sheet.scale(sheet.ax.yaxis, Unit("Chips won so far"))
    sheet.ax.margins(x=0.01)
    sheet.zero_line(vertical=False)
    if unknown := len({name for name, chips in zip(ids, net, strict=True) if np.isnan(chips)}):
        sheet.note(f"Hands with no result count as zero: {unknown:,} of {len(count):,}.")
    sheet.note("This is what happened, luck included, and not an estimate of skill.")


def streets(sheet: Sheet, data: Data) -> None:
    hands = grouped(data.texts("hand_id"))
    first = next(iter(first_curves(sheet, hands, 1)))
    data = data.at(hands[first])
    sheet.title = "Equity as each street begins"
    found = Estimates(*np.stack([data.estimates(f"equity_{name}") for name in STREETS], axis=-1))
    cards = data.names("cards") if data.has("cards") else [""] * len(data)
    for row, name in enumerate(_players(data)):
        curve(sheet, np.arange(4.0), found.at(row), f"{name} {cards[row]}".strip(), look(row))
    sheet.scale(sheet.ax.yaxis, Unit.of("equity"))
    sheet.ax.set_xticks(range(4), STREETS)
    sheet.ax.set(xlim=(-0.2, 3.2), ylim=(-0.03, 1.03))
    sheet.note("A line ends where its player folds or the hand ends.")
    explain_error(sheet, data, found, "Bands")


def pot_odds(sheet: Sheet, data: Data) -> None:
    ax, chips = sheet.ax, Unit.of("call_value")
    pot, bet, needed = (data.numbers(name)[0] for name in ("pot", "bet", "equity_needed"))
    sheet.title = f"Calling {chips.tick(bet)} into a pot of {chips.tick(pot)}"
    # A call pays the bet, for a share of the pot, the bet and the call.
    shares = np.array([0, needed, 1])
    gains = shares * (pot + 2 * bet) - bet
    ax.plot(shares, gains, color=GREY, linewidth=1.5)
    for part, colour, hatch, name in ((0, ORANGE, "///", "fold"), (1, BLUE, "", "call")):
        span = slice(part, part + 2)
        style = {"color": colour, "alpha": 0.2, "hatch": hatch, "linewidth": 0}
        area = ax.fill_between(shares[span], gains[span], **style)  # type: ignore[arg-type]
        sheet.key(area, f"{name} {('below', 'above')[part]} {needed:.1%}")
    sheet.key(ax.plot(needed, 0, "D", color=sheet.ink, mfc=sheet.paper)[0], "break-even")
    if data.has("equity", "call_value"):
        share, gain = data.estimates("equity"), data.estimates("call_value")
        whiskers(sheet, gain.value, share)
        ax.vlines(share.value, gain.low, gain.high, color=sheet.ink, linewidth=1.4)
        sheet.key(ax.plot(share.value, gain.value, "o", color=BLUE, zorder=4)[0], "this hand")
        equity = Unit.of("equity").text(share.value[0], 1, share.margin[0])
        text = f"equity {equity}\na call makes {chips.text(gain.value[0], 1, gain.margin[0])}"
        ax.text(0.02, 0.97, text, transform=ax.transAxes, va="top", fontsize=SMALL + 2)
        explain_error(sheet, data, gain, "Whiskers and ±")
    sheet.scale(ax.xaxis, Unit.of("equity"), grid=False)
    sheet.scale(ax.yaxis, chips)
    sheet.zero_line(vertical=False)
    ax.set_xlim(-0.01, 1.01)
