"""Downswings and the risk of ruin."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import numpy as np

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.errors import (
    InputError,
    is_list,
    listed,
    optional_text,
    quoted,
    read_path,
    real_number,
    whole_number,
)
from oddslib.files import Encoding
from oddslib.histories import results
from oddslib.histories.batches import Histories
from oddslib.histories.filters import Filters
from oddslib.histories.record import PLAY_MONEY, TOURNAMENT_CHIPS
from oddslib.histories.reviews import reviewed
from oddslib.histories.ruin import Future
from oddslib.histories.sources import may_hold_hands
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import chance_estimate, histogram_quantile, side_columns
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option
from oddslib.spreadsheets.cells import number_in_cell, shows_decimal_commas
from oddslib.spreadsheets.tables import read_table

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_TRIALS = 50_000
MAX_HANDS = 10**8
MAX_BANKROLLS = 200
_MOST_BIG_BLINDS = 10**6
_USUAL_MULTIPLES = (1, 2, 3, 4, 6, 8, 10, 15, 20)
_NEEDED = {"bb_per_100", "stderr", "std_dev"}
_ADJUSTED = "all_in_bb_per_100", "all_in_bb_per_100_stderr"
_FIGURES = (*_NEEDED, *_ADJUSTED)
_WANTED = "the columns of review or compare: player or strategy, bb_per_100, stderr and std_dev"
# Of a player's currencies, real money comes first, and then these.
_LESS_SERIOUS = {"chips": 1, PLAY_MONEY: 2}


class _Form(NamedTuple):
    """A player's win rate and its spread, in big blinds per 100 hands."""

    win_rate: float
    stderr: float
    std_dev: float
    player: str | None = None
    currency: str = ""
    # What a review could not read.
    left_out: dict[str, Any] | None = None


@analysis(
    command="bankroll",
    subject="Hand histories",
    games="any cash game",
    examples=["--win-rate 5 --std-dev 90 --played 50000", "--source hands/ --bankrolls 2000 5000"],
    results=results.BANKROLL,
)
def bankroll(
    source: Annotated[
        Any,
        Option(
            "A result of review or compare, as a DataFrame or a .csv file, or hand histories to "
            "review.",
            files="read",
            by_place=True,
        ),
    ] = None,
    *,
    player: Annotated[
        str | None, Option("The player or strategy in the source. Default: its first.")
    ] = None,
    currency: Annotated[
        str | None,
        Option("Which of the player's currencies in a review. Default: the cash most played for."),
    ] = None,
    win_rate: Annotated[
        float | None, Option("The win rate in bb/100, in place of a source.")
    ] = None,
    std_dev: Annotated[
        float | None, Option("The standard deviation of 100 hands, in big blinds.")
    ] = None,
    played: Annotated[
        int | None,
        Option("How many hands the win rate was measured on. Default: it is taken as exact."),
    ] = None,
    bankrolls: Annotated[
        float | Sequence[float] | None,
        Option(
            "The bankrolls to try, in big blinds. Default: a range of sizes.",
            many=True,
            or_one=True,
        ),
    ] = None,
    hands: Annotated[int, Option("How many more hands will be played.")] = 100_000,
    trials: Annotated[
        int | None, Option(f"How many futures to sample. Default: {DEFAULT_TRIALS:,}.")
    ] = None,
    precision: Annotated[
        float | None, Option("Sample until every chance has this standard error.")
    ] = None,
    encoding: Encoding = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """The risk of ruin and the downswings to expect, allowing for uncertainty in the win rate.

    Each simulated future draws its true win rate from the estimate and its standard error. From a
    review, the estimate is the all-in-adjusted win rate. See docs/hand-histories.md.

    Returns
    -------
    DataFrame
        One row per `bankroll`. `risk_of_ruin` is the chance of losing it within the hands, with
        its error and interval, and `downswing` that of falling so far from a peak. The exact
        `risk_if_rate_known` takes the estimate for the true win rate, and the exact
        `lifetime_risk` has no end to the hands. Every row repeats the `median_downswing`, the
        `bad_downswing` that one future in twenty passes, and the `chance_of_losing` overall.

    Examples
    --------
    >>> result = bankroll(win_rate=5, std_dev=90, played=50_000, bankrolls=3000, seed=1)
    >>> result[["risk_of_ruin", "risk_if_rate_known", "lifetime_risk"]].round(2)
       risk_of_ruin  risk_if_rate_known  lifetime_risk
    0           0.1                0.02           0.19
    """
    run = Run.checked(seed, threads, progress)
    stop = Stop.checked("trials", trials, precision, DEFAULT_TRIALS)
    length, sizes = whole_number("hands", hands, 100, MAX_HANDS) / 100, _read_bankrolls(bankrolls)
    if source is None:
        given: _Form | Histories = _stated(win_rate, std_dev, played, player or currency)
    elif (win_rate, std_dev, played) != (None, None, None):
        raise InputError("Give a source, or win_rate and std_dev, but not both.", argument="source")
    else:
        player, currency = optional_text("player", player), optional_text("currency", currency)
        given = _read_source(source, player, currency, encoding)

    def answer(executor: Executor) -> Answer:
        if isinstance(form := given, Histories):
            review = reviewed(form, player, "player", Filters(), executor)
            form = _form_in(review.frame(), player, currency)
        future = Future(*form[:3], length, sizes or _usual_bankrolls(form.std_dev))
        tally, count = executor.sample("futures", future, stop)
        found = form._asdict()
        left_out = found.pop("left_out") or {}
        columns = _columns(future, tally, count)
        return Answer(columns, results.BANKROLL, form=found, **left_out)

    return Job(answer, run)


def _read_bankrolls(given: Any) -> tuple[float, ...]:
    if given is None:
        return ()
    sizes = given if is_list(given) else [given]
    if not 1 <= len(sizes) <= MAX_BANKROLLS:
        raise InputError(f"Give 1 to {MAX_BANKROLLS} bankrolls.", argument="bankrolls")
    return tuple(sorted({real_number("bankrolls", size, 1, 1e9) for size in sizes}))


def _usual_bankrolls(std_dev: float) -> tuple[float, ...]:
    """Round multiples of about five standard deviations, which is 500 in no limit."""
    power = 10.0 ** math.floor(math.log10(5 * std_dev))
    unit = min((power * digit for digit in (1, 2, 5, 10)), key=lambda u: abs(u - 5 * std_dev))
    return tuple(unit * multiple for multiple in _USUAL_MULTIPLES)


def _checked(win_rate: Any, std_dev: Any) -> tuple[float, float]:
    return (
        real_number("win_rate", win_rate, -_MOST_BIG_BLINDS, _MOST_BIG_BLINDS),
        real_number("std_dev", std_dev, 0.1, _MOST_BIG_BLINDS),
    )


def _stated(win_rate: Any, std_dev: Any, played: Any, player: Any) -> _Form:
    if win_rate is None or std_dev is None:
        raise InputError(
            "Give a source, or both win_rate and std_dev. A usual std_dev is 90 in six-handed no "
            "limit.",
            argument="win_rate" if win_rate is None else "std_dev",
        )
    if player is not None:
        raise InputError("player and currency choose a row of a source. Give one too.")
    rate, spread = _checked(win_rate, std_dev)
    hundreds = math.inf if played is None else whole_number("played", played, 2, 10**12) / 100
    return _Form(rate, spread / math.sqrt(hundreds), spread)


def _read_source(
    source: Any, player: str | None, currency: str | None, encoding: str | None
) -> _Form | Histories:
    import pandas as pd

    if not isinstance(source, pd.DataFrame):
        path = None if is_list(source) else read_path(source, "source")
        if not path or path.suffix.lower() not in (".csv", ".xlsx") or may_hold_hands(path):
            return Histories(source, "skip", encoding)
        source = pd.DataFrame(_saved_rows(path, encoding))
    return _form_in(source, player, currency)


def _saved_rows(path: Path, encoding: str | None) -> list[dict[str, str]]:
    table = read_table(
        path, lambda cells: len(_NEEDED & {*map(str.lower, cells)}), _WANTED, encoding
    )
    rows = [dict(zip(map(str.lower, table.header), cells, strict=False)) for _, cells in table.rows]
    figures = [(row, name) for row in rows for name in _FIGURES if name in row]
    if shows_decimal_commas(row[name] for row, name in figures):
        for row, name in figures:
            row[name] = row[name].replace(".", "").replace(",", ".")
    return rows


def _row_of(frame: "pd.DataFrame", player: str | None, currency: str | None) -> dict[Any, Any]:
    column = next((name for name in ("player", "strategy") if name in frame), None)
    if column is None or frame.empty or not {*frame} >= _NEEDED:
        raise InputError(f"The source needs {_WANTED}.", argument="source")
    rows = frame.fillna({"currency": ""}).to_dict("records")
    for row in rows:
        # In a CSV file, an apostrophe keeps a name such as -=Q=- from being taken for a formula.
        row["player"] = re.sub(r"^'(?=[-=+@])", "", str(row[column]))
    if player is not None and not any(row["player"] == player for row in rows):
        known = listed(map(quoted, list(dict.fromkeys(row["player"] for row in rows))[:6]))
        raise InputError(f"The source has no {quoted(player)}. Try {known}.", argument="player")
    rows = [row for row in rows if player in (None, row["player"])]
    played = list(dict.fromkeys(row.setdefault("currency", "") for row in rows))
    wanted = {currency.lower()} if currency else {c.lower() for c in played} - {TOURNAMENT_CHIPS}
    rows = [row for row in rows if row["currency"].lower() in wanted]
    if not rows:
        why = "" if currency else " Chips won in tournaments say little about a bankroll."
        raise InputError(
            f"The source has no hands played for {quoted(currency) if currency else 'cash'}, only "
            f"for {listed(map(quoted, played), 'and')}.{why}",
            argument="currency" if currency else "source",
        )
    # A review lists the currency that a player has played most first.
    own = [row for row in rows if row["player"] == rows[0]["player"]]
    if len(own) > len({row["currency"] for row in own}):
        name = quoted(own[0]["player"])
        raise InputError(f"The source has several rows for {name}. Give one.", argument="source")
    return min(own, key=lambda row: _LESS_SERIOUS.get(row["currency"], 0))


def _form_in(frame: "pd.DataFrame", player: str | None, currency: str | None) -> _Form:
    row = _row_of(frame, player, currency)

    def number(column: str) -> float:
        return float(number_in_cell(str(row.get(column, 0)), decimal_commas=False) or "nan")

    rate, error = _ADJUSTED if {*_ADJUSTED} <= {*frame} else ("bb_per_100", "stderr")
    try:
        win_rate, std_dev = _checked(number(rate), number("std_dev"))
        stderr = real_number("stderr", number(error), 0, _MOST_BIG_BLINDS)
        left_out = {name: int(number(name)) for name in ("skipped", "skipped_files")}
    except ValueError as problem:
        raise InputError(
            f"The source has too few hands for {quoted(row['player'])}, or is damaged: {problem}",
            argument="source",
        ) from None
    left_out |= {name: frame.attrs[name] for name in ("other_games",) if name in frame.attrs}
    return _Form(win_rate, stderr, std_dev, row["player"], row["currency"], left_out)


def _columns(future: Future, tally: Any, count: int) -> dict[str, Any]:
    sizes = future.bankrolls
    ruined, fallen, histogram = np.split(tally, [len(sizes), 2 * len(sizes)])
    others = {"downswing": chance_estimate(fallen, count)} | {
        name: histogram_quantile(histogram, future.downswings, share)
        for name, share in (("median_downswing", 0.5), ("bad_downswing", 0.95))
    }
    return {
        "bankroll": np.array(sizes),
        **chance_estimate(ruined, count).columns("risk_of_ruin"),
        **side_columns(
            others,
            risk_if_rate_known=np.array([future.risk_if_rate_known(size) for size in sizes]),
            lifetime_risk=np.array([future.lifetime_risk(size) for size in sizes]),
            chance_of_losing=future.chance_of_losing,
            trials=count,
            method="sample",
        ),
    }
