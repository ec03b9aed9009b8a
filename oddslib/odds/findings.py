"""What the odds analyses found, in sentences."""

from collections.abc import Iterator

import numpy as np

from oddslib.analysis.results import EQUITY
from oddslib.cards.holdings import MADE_HANDS
from oddslib.describing.names import named, shortened
from oddslib.describing.numbers import SAME, Interval, about, gap, uncertain_gap
from oddslib.describing.result import Result
from oddslib.errors import counted, listed
from oddslib.montecarlo.intervals import Z_95


def many_spots(result: Result) -> Iterator[str]:
    for column in filter(result.has, result.shape.estimates):
        seated = result.at(np.isfinite(result.numbers(column)))
        if len(seated):
            error = np.linalg.norm(seated.stderr(column)) / len(seated)
            mean = about(
                EQUITY, Interval.around(seated.numbers(column).mean(), Z_95 * float(error))
            )
            player = column.replace("equity_", "Player ")
            yield f"{player} has a mean equity of {mean} over {counted(len(seated), 'spot')}."


def next_cards(result: Result) -> Iterator[str]:
    outs = result.flags("out").sum()
    verb = "is an out" if outs == 1 else "are outs"
    yield f"Of the {len(result)} cards that can come, {outs} {verb} for the first player."
    equities, cards = result.numbers("equity"), result.names("card")
    worst, best = (
        f"{about(EQUITY, result.interval(int(row)))} after {cards[row]}"
        for row in (np.nanargmin(equities), np.nanargmax(equities))
    )
    if np.nanmax(equities) - np.nanmin(equities) > SAME:
        yield f"The first player's equity runs from {worst} to {best}."


def _chips(result: Result, column: str = "") -> Interval:
    """Rounding errors grow with the stakes, so those say what counts as nothing."""
    value, stakes = result.interval(column=column), result.numbers("pot") + result.numbers("bet")
    return Interval.around(0) if value.scaled(1 / stakes[0]).is_nothing else value


def _verdict(result: Result) -> str:
    value, chips = _chips(result), result.quantity
    if value.decided:
        return f"{'gains' if value.value > 0 else 'loses'} {gap(chips, value)} on average"
    if value.is_nothing:
        return "breaks even"
    return f"is too close to judge, as its value {uncertain_gap(chips, value)}"


def bet(result: Result) -> Iterator[str]:
    def share(column: str) -> str:
        return about(EQUITY, result.interval(column=column))

    pot, size, needed = (result.numbers(name)[0] for name in ("pot", "bet", "folds_needed"))
    betting = f"Betting {size:,.10g} into {pot:,.10g}"
    needs = f"needs a fold {share('folds_needed')} of the time" if needed else "needs no folds"
    if not result.has("bet_value"):
        yield f"{betting} {needs} to break even, with {share('equity_called')} equity when called."
        return
    yield f"{betting} {_verdict(result)}, compared with giving up."
    if result.has("gain"):
        gain, chips = _chips(result, "gain"), result.quantity_of("gain")
        if gain.decided:
            side = "better" if gain.value > 0 else "worse"
            yield f"That is {gap(chips, gain)} {side} than checking the hand down."
        elif gain.is_nothing:
            yield "Checking the hand down is worth the same."
        else:
            yield f"The gain over checking the hand down {uncertain_gap(chips, gain)}."
    yield f"The bet {needs} to break even, and the opponent folds {share('fold_equity')}."


def call(result: Result) -> Iterator[str]:
    pot, bet, needed = (result.numbers(name)[0] for name in ("pot", "bet", "equity_needed"))
    calling, needs = f"Calling {bet:,.10g} into {pot:,.10g}", f"{about(EQUITY, needed)} equity"
    if not result.has("call_value"):
        yield f"{calling} needs {needs}."
        return
    has = about(EQUITY, result.interval(column="equity"))
    yield f"{calling} {_verdict(result)}. It needs {needs} and has {has}."


def classes(result: Result) -> Iterator[str]:
    now = "now" if _has_board(result) else "on the flop"
    for group, when in {"made": now, "river": "by the river"}.items():
        rows = result.where("group", group)
        if len(rows):
            chances = rows.numbers("probability")
            tops = rows.at(chances >= chances.max() - SAME)
            chance = about(tops.quantity, tops.interval()) + " each" * (len(tops) > 1)
            yield f"The likeliest hand {when} is {listed(tops.texts('hand_class'))}, at {chance}."


def compared_classes(result: Result) -> Iterator[str]:
    made = result.where("group", "made").groups("range")
    verb = "is held" if _has_board(result) else "is flopped"
    for weakest in ("top pair", "two pair") if made else ():
        strong, parts = MADE_HANDS[: MADE_HANDS.index(weakest) + 1], []
        for name, rows in made.items():
            chance = rows.where("hand_class", *strong).numbers("probability").sum()
            parts.append(f"{about(result.quantity, chance)} of the time by {named(name)}")
        yield f"{weakest.capitalize()} or better {verb} {listed(parts, 'and')}."


def _has_board(result: Result) -> bool:
    return bool(result.inputs.get("board", True))


def opponents(result: Result) -> Iterator[str]:
    count, versus = (result.inputs.get(name) for name in ("opponents", "versus"))
    if count and isinstance(versus, str) and result.points == 1:
        yield f"The equities are against {counted(int(count), 'opponent')} ({shortened(versus)})."
