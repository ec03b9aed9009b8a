"""Win rates and playing styles from a folder of real hands."""

from collections import defaultdict
from typing import Annotated, Any, Unpack

import numpy as np

from oddslib._ext.histories.playback import POT_TYPES
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.combos import CLASS_NAMES
from oddslib.errors import InputError, choice, optional_text, quoted, suggestion
from oddslib.files import Encoding
from oddslib.histories import results, tracking
from oddslib.histories.batches import Errors, Histories
from oddslib.histories.filters import Filters, Wanted
from oddslib.histories.record import POSITIONS
from oddslib.histories.review_findings import players_shown
from oddslib.histories.reviewing import Reviewer, graph_of
from oddslib.histories.sources import Paths
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, Floats
from oddslib.montecarlo.options import Progress, Run, Threads
from oddslib.options import Option, with_keywords

GROUPINGS = tuple(results.REVIEW)
_ORDERS = {"position": POSITIONS, "hand": CLASS_NAMES, "pot_type": POT_TYPES}

Player = Annotated[
    str | None,
    Option(
        "Whose hands to count: a name, '(anonymous)' or '(all players)'. Default: everyone's by "
        "player, and otherwise those of the player whose export it is."
    ),
]


@analysis(
    command="review",
    subject="Hand histories",
    games="hold'em and Shrinkage",
    examples=[
        "hands/ --plot winnings.png",
        "hands.zip --player Hero --by position",
        "hands/ --since 2024-03-01 --pot-type 3-bet --min-depth 80",
    ],
    results=results.REVIEW,
)
@with_keywords(Wanted, {})
def review(
    path: Paths,
    player: Player = None,
    *,
    by: Annotated[
        str, Option("What the rows are. 'hand' is the starting hand.", choices=GROUPINGS)
    ] = "player",
    errors: Errors = "skip",
    encoding: Encoding = None,
    threads: Threads = None,
    progress: Progress = None,
    **wanted: Unpack[Wanted],
) -> Job:
    """Win rates, all-in luck and playing style from hand histories.

    It counts what was really paid wherever that is known. Each currency has rows of its own, and
    so have tournament chips. See docs/hand-histories.md.

    Returns
    -------
    DataFrame
        One row per `player`, value of `by` and `currency`. `bb_per_100` has its error and 95%
        interval, and the `verdict` is "winning" or "losing" if that excludes zero, and else
        "unclear". `all_in_bb_per_100` counts each all-in at its expected result, and
        `luck_bb_per_100` is the difference. `net`, `all_in_net` and `rake` are totals in the
        currency, and `std_dev` is the standard deviation of 100 hands in big blinds.

        `vpip`, `pfr`, `steal`, `three_bet`, `fold_to_three_bet`, `four_bet`, `c_bet`,
        `fold_to_c_bet`, `second_barrel`, `check_raise`, `aggression_frequency`,
        `aggression_factor`, `went_to_showdown`, `won_at_showdown` and `won_when_saw_flop` each
        have a `_stderr`, a `_ci_low` and a `_ci_high`. `skipped` and `skipped_files` count what
        could not be read. ``attrs["errors"]`` and ``attrs["other_games"]`` say why.

    Examples
    --------
    >>> import oddslib as ol, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = ol.simulate(["tight", "caller"], hands=50, out=f"{folder}/some.phhs", seed=1)
    ...     review(folder, "caller")[["player", "hands", "pfr"]]
       player  hands  pfr
    0  caller     50  0.0
    """
    named = optional_text("player", player)
    grouping = choice("by", by, GROUPINGS)
    filters = Filters(**wanted)
    histories = Histories(path, errors, encoding)
    return Job(
        lambda executor: reviewed(histories, named, grouping, filters, executor),
        Run.checked(0, threads, progress),
    )


def reviewed(
    histories: Histories, player: str | None, by: str, filters: Filters, executor: Executor
) -> Answer:
    reviewer = Reviewer(player, by, filters)
    state, left_out = histories.replay(executor, reviewer, resume=reviewer.resume)
    faults = left_out | reviewer.faults
    if "sums" not in state:
        raise _nothing_to_review(player, reviewer.other_names, faults)
    graph = graph_of(state)
    heroes = [curve["player"] for curve in graph if curve["is_hero"]]
    columns = _columns(list(reviewer.rows), state["sums"], by, heroes)
    return Answer(
        columns | {name: faults[name] for name in ("skipped", "skipped_files")},
        results.REVIEW[by],
        winnings=graph,
        style=_style(columns, by),
        **faults,
    )


def _style(columns: dict[str, Any], by: str) -> list[dict[str, str]]:
    """The command's tables of style, which have the short names that trackers use."""

    def cell(name: str, row: int) -> str:
        value, low, high = (columns[name + end][row] for end in ("", "_ci_low", "_ci_high"))
        scale, spec = (1, ".1f") if name == "aggression_factor" else (100, ".0f")
        figures = (format(scale * each, spec) for each in (value, low, high))
        return "-" if np.isnan(value) else "{} ({}-{})".format(*figures)

    hands = columns["hands"]
    shown = players_shown(hands) if by == "player" else range(len(hands))[: len(CLASS_NAMES) + 1]
    return [
        {name: columns[name][row] for name in ("player", by, "currency")}
        | {
            short: cell(name, row)
            for name, short in (results.BEFORE_THE_FLOP | results.AFTER_THE_FLOP).items()
        }
        for row in shown
    ]


def _nothing_to_review(player: str | None, names: set[str], faults: dict[str, Any]) -> InputError:
    if faults["filtered_out"]:
        return InputError(
            f"The filters leave none of the {faults['filtered_out']:,} hands. To see what there "
            "is, review them by day, stakes, position or pot_type."
        )
    if player is not None and names and not faults["no_result"]:
        hint = suggestion(player, sorted(names)) or " Leave it out to see all."
        return InputError(f"No hand has the player {quoted(player)}.{hint}", argument="player")
    causes = [*faults["errors"], *(f"The hands are {game}." for game in faults["other_games"])]
    first = f" {causes[0]}" if causes else ""
    return InputError(f"There is no hand with a known result to review.{first}", argument="path")


def _columns(keys: list[Any], sums: Floats, by: str, heroes: list[str]) -> dict[str, Any]:
    order = _order(keys, tracking.totals(sums)["hands"].tolist(), by, heroes)
    sums = sums[order]
    players, labels, currencies = map(list, zip(*(keys[row] for row in order), strict=True))
    totals, estimates = tracking.totals(sums), tracking.estimates(sums)
    hands, rate = totals["hands"], estimates.pop("bb_per_100")
    spread = np.maximum(totals["won_squared"] - hands * (rate.value / 100) ** 2, 0)
    return {
        "player": players,
        **({} if by == "player" else {by: labels}),
        "currency": currencies,
        "hands": hands.astype(np.int64),
        **rate.columns("bb_per_100"),
        "verdict": _verdicts(rate),
        # Sums of cents pick up rounding errors as floats.
        **{name: totals[name].round(8) for name in ("net", "all_in_net", "rake")},
        "all_ins": totals["all_ins"].astype(np.int64),
        "std_dev": 10 * np.sqrt(spread / np.where(hands > 1, hands - 1, np.nan)),
        **{name: estimate.value for name, estimate in estimates.items()},
        "all_in_verdict": _verdicts(estimates["all_in_bb_per_100"]),
        **{
            f"{name}_{part}": values
            for name, estimate in estimates.items()
            for part, values in estimate.error_columns().items()
        },
    }


def _verdicts(rate: Estimate) -> Any:
    return np.select([rate.low > 0, rate.high < 0], ["winning", "losing"], "unclear").tolist()


def _order(
    keys: list[tuple[str, ...]], hands: list[float], by: str, heroes: list[str]
) -> list[int]:
    """Heroes come first, then the busiest players. Each player's rows are in their own order."""
    hands_of: dict[tuple[str, str], float] = defaultdict(float)
    for (player, _, currency), count in zip(keys, hands, strict=True):
        hands_of[player, currency] += count
    places = {label: place for place, label in enumerate(_ORDERS.get(by, ()))}

    def key(row: int) -> tuple[Any, ...]:
        player, label, currency = keys[row]
        place: float = places.get(label, len(places))
        if by == "stakes":
            # The big blind, as in "NL 1,000/2,000".
            place = float(label.partition("/")[2].split()[0].replace(",", ""))
        standing = player not in heroes, -hands_of[player, currency]
        return *standing, player, currency, place, label

    return sorted(range(len(keys)), key=key)
