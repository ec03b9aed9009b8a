"""What a review and a bankroll analysis found, in sentences."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from oddslib.describing.findings import ranking
from oddslib.describing.names import capitalised, named
from oddslib.describing.numbers import about, in_full
from oddslib.describing.result import Result
from oddslib.errors import counted
from oddslib.histories.findings import left_out
from oddslib.histories.reviewing import ANONYMOUS, EVERYONE

if TYPE_CHECKING:
    import pandas as pd

_MOST_PLAYERS_SHOWN = 20

# The most risk of ruin that a bankroll is called enough for.
_USUAL_RISK = 0.05
_FEWEST_HANDS_SHOWN, _FEWEST_HANDS_TO_RANK = 10, 100
_POOLS = {EVERYONE: "the players together", ANONYMOUS: "the anonymous players"}


def _who(rows: Result) -> str:
    name = rows.texts("player")[0]
    return _POOLS.get(name) or named(name)


def _rate(row: Result, column: str) -> str:
    value, ends = in_full(row.quantity_of(column), row.interval(0, column))
    return f"{value} (95% interval {ends})" if " to " in ends else value


def _verdict(row: Result, column: str) -> str:
    rate = row.interval(0, column)
    if not rate.decided:
        return "cannot be told from breaking even"
    return f"is a larger {'win' if rate.value > 0 else 'loss'} than chance explains"


def _one_row(row: Result, name_currency: bool) -> Iterator[str]:
    hands, rate = int(row.numbers("hands")[0]), _rate(row, "bb_per_100")
    played = f"{hands:,} {'hand' if hands == 1 else 'hands'}"
    played += f" played for {row.texts('currency')[0]}" * name_currency
    yield f"Over {played}, {_who(row)} made {rate}, which {_verdict(row, 'bb_per_100')}."
    if all_ins := int(row.numbers("all_ins")[0]):
        luck, adjusted = row.interval(0, "luck_bb_per_100"), "all_in_bb_per_100"
        size = in_full(row.quantity_of(adjusted), abs(luck))[0].lstrip("+")
        yield (
            f"The cards that came after {counted(all_ins, 'all-in')} "
            f"{'added' if luck.value > 0 else 'cost'} {size}. The all-in-adjusted rate is "
            f"{_rate(row, adjusted)}, which {_verdict(row, adjusted)}."
        )


def _extremes(rows: Result, by: str) -> str:
    won = rows.numbers("bb_per_100") * rows.numbers("hands") / 100
    amounts = won.sum(), won.max(), won.min()
    total, most, least = (f"{round(x):+,}".replace("-", "−") for x in amounts)
    best, worst = (rows.names(by)[row] for row in (won.argmax(), won.argmin()))
    ends = f" The most came from {best} ({most}) and the least from {worst} ({least})."
    return f"In all, {_who(rows)} made {total} big blinds.{ends * (most != least)}"


def review(result: Result) -> Iterator[str]:
    by = result.shape.rows[-2]
    first = result.where("player", result.texts("player")[0])
    first = first.where("currency", first.texts("currency")[0])
    if len(first) == 1:
        yield from _one_row(first, name_currency=len(set(result.texts("currency"))) > 1)
    compared = result.where("currency", first.texts("currency")[0]) if by == "player" else first
    if len(first) > 1:
        yield _extremes(first, by)
    pooled = np.array(compared.texts("player")) == ANONYMOUS
    compared = compared.at((compared.numbers("hands") >= _FEWEST_HANDS_TO_RANK) & ~pooled)
    if len(compared) > 1:
        yield from ranking(replace(compared, shape=replace(compared.shape, rows=(by,))))


def players_shown(hands: Any) -> list[int]:
    """Their rows. In a long history, those who were met for a few hands would crowd a table."""
    fewest = min(_FEWEST_HANDS_SHOWN, max(hands[:1], default=0) / 10)
    return [row for row, count in enumerate(hands) if count >= fewest][:_MOST_PLAYERS_SHOWN]


def busiest(result: Result) -> "pd.DataFrame":
    return result.frame.iloc[players_shown(result.numbers("hands"))]


def review_notes(result: Result) -> Iterator[str]:
    attrs = result.attrs
    if result.shape.condensed and not result.swept and len(shown := busiest(result)) < len(result):
        yield f"The table shows {len(shown)} of {len(result):,} rows. The data have them all."
    yield from left_out(result)
    if others := attrs.get("filtered_out"):
        yield f"Hands that do not pass the filters are left out: {others:,}."
    if unknown := attrs.get("no_result"):
        yield f"Hands with no known result are left out, which can bias the rates: {unknown:,}."
    if flagged := attrs.get("mismatches"):
        yield (
            f"The engine disagrees with the site about {counted(flagged, 'hand')}, which replay "
            "marks 'mismatch'. What the site paid is counted."
        )


def bankroll(result: Result) -> Iterator[str]:
    def amount(column: str, row: int = 0) -> str:
        return about(result.quantity_of(column), result.interval(row, column))

    result = result.at(result.numbers("bankroll").argsort())
    sizes, enough = result.numbers("bankroll"), result.estimates("risk_of_ruin").high < _USUAL_RISK
    row = int(enough.argmax()) if enough.any() else len(sizes) - 1
    hands = result.inputs.get("hands")
    within = f"within {hands:,.0f} hands" if hands else "within the hands ahead"
    risk = f"a risk of ruin of {amount('risk_of_ruin', row)} {within}"
    if len(sizes) > 1 and enough.any():
        yield (
            f"The least of these bankrolls that keeps the risk under 5% is {sizes[row]:,.10g} "
            f"big blinds, with {risk}."
        )
    elif len(sizes) > 1 and result.numbers("risk_of_ruin")[row] >= _USUAL_RISK:
        yield f"Even {sizes[row]:,.10g} big blinds have {risk}."
    else:
        yield f"A bankroll of {sizes[row]:,.10g} big blinds has {risk}."
    known, lifetime = (
        f"{result.numbers(name)[row]:.1%}" for name in ("risk_if_rate_known", "lifetime_risk")
    )
    doubt = f"If the win rate were certain, that would be {known}. " * bool(
        result.recorded("form").get("stderr")
    )
    yield f"{doubt}With no end to the hands, the risk is {lifetime}."
    yield (
        f"The largest downswing is typically {amount('median_downswing')}, and one future in "
        f"twenty has one of {amount('bad_downswing')} or more."
    )
    yield f"The chance of being behind at the end is {result.numbers('chance_of_losing')[0]:.1%}."


def bankroll_notes(result: Result) -> Iterator[str]:
    form = result.recorded("form")
    if {"win_rate", "stderr", "std_dev"} <= form.keys():
        whose = f"{capitalised(named(form['player']))}'s" if form.get("player") else "The"
        doubt = (
            f"with a standard error of {form['stderr']:.1f}" if form["stderr"] else "taken as known"
        )
        played = f" in hands played for {form['currency']}" if form.get("currency") else ""
        yield (
            f"{whose} win rate{played} is {form['win_rate']:+.1f} bb/100, {doubt}, and the "
            f"standard deviation of 100 hands is {form['std_dev']:.0f}. Bankrolls are in big "
            "blinds."
        )
