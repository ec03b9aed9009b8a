"""Which way of playing wins, and how sure that is."""

from functools import partial
from itertools import combinations
from typing import Annotated, Any

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib._ext.table.match import LUCK_REMOVALS
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.engine.positions import position_names
from oddslib.engine.rules import RulesLike, Stack, checked_seats, chips_for, read_rules
from oddslib.errors import choice, whole_number
from oddslib.montecarlo.chunks import Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, side_columns
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.options import Option
from oddslib.strategies.pace import default_count
from oddslib.strategies.registry import label, numbered
from oddslib.strategies.seating import Strategies, check_entries, read_entries, runs_python
from oddslib.table import results
from oddslib.table.matches import DEFAULT_HANDS, Match, by_entry, stop_in_sets

MAX_IN_ROUND_ROBIN = 30
ROW_KINDS = ("strategy", "pair", "position", "street")


Precision = Annotated[float | None, Option("Play until every standard error is this many bb/100.")]
LuckRemoval = Annotated[
    str,
    Option(
        "'duplicate' gives every entry the same cards; in hold'em, 'all' also takes out the luck "
        "of the board.",
        choices=LUCK_REMOVALS,
    ),
]


def _pair_columns(names: list[str], match: Match, tally: Tally, sets: int) -> dict[str, Any]:
    ranking = np.argsort(-tally[:, 0], kind="stable")
    pairs = np.array(list(combinations(ranking, 2)))
    gap = match.differences(tally, sets, pairs)
    return {
        "strategy": [names[i] for i in pairs[:, 0]],
        "opponent": [names[i] for i in pairs[:, 1]],
        **gap.columns("difference"),
        "decided": gap.low > 0,
    }


def _entry_columns(
    names: list[str], match: Match, tally: Tally, sets: int
) -> tuple[dict[str, Any], dict[str, Estimate]]:
    """A result's columns up to the headline's interval, and its other estimates."""
    rate = match.rates(tally, sets).columns("bb_per_100")
    share = partial(match.share_of_hands, tally, sets)
    if match.by == "strategy":
        measures = {"enters": "entered", "raises": "raised", "shows_down": "showdown"}
        others = {name: share(key) for name, key in measures.items()}
        return {"strategy": names, **rate}, others | {"std_dev": match.deviation(tally, sets)}
    groups, others = position_names(len(names)), {}
    if match.by == "street":
        groups, others = [*STREETS], {"frequency": by_entry([share(f"ends_{x}") for x in STREETS])}
    strategies = [name for name in numbered(names) for _ in groups]
    return {"strategy": strategies, match.by: groups * len(names), **rate}, others


@analysis(
    command="compare",
    subject="Strategy",
    games="hold'em, Shrinkage",
    examples=[
        "tight loose caller --limit pot",
        "tight tight,bluffing=0.4 --precision 1 --by pair",
        "tight tight,discards=greedy my_bots:Careful --game shrinkage",
    ],
    results=results.COMPARE,
)
def compare(
    strategies: Strategies,
    rules: RulesLike = None,
    *,
    stack: Stack = 100,
    hands: Annotated[
        int | None,
        Option(
            "How many hands to play, rotations included. Default: 200,000, or 1,000 with solver."
        ),
    ] = None,
    precision: Precision = None,
    by: Annotated[str, Option("What the rows are.", choices=ROW_KINDS)] = "strategy",
    luck_removal: LuckRemoval = "all",
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """Which strategy wins at one table, in big blinds per 100 hands.

    Each deal is played once for every rotation of a shuffled seating, so `hands` is rounded up to
    a multiple of the seats. The order of the list changes nothing but the order of the rows.

    Returns
    -------
    DataFrame
        One row per strategy: `bb_per_100` with its error and interval, and the shares of hands in
        which it `enters` (chooses to pay before the flop), `raises` before the flop, and
        `shows_down`. `std_dev` is the standard deviation of the result of 100 hands in big blinds,
        with no luck removed, as trackers give it.

        With ``by="pair"``, one row for each `strategy` and a worse-placed `opponent`. The intervals
        on the `difference` are simultaneous at 95%, and it is `decided` if its interval excludes
        zero. These rows are always in ``attrs["differences"]`` too.

        With ``by="position"``, the win rate in each `position`. With ``by="street"``, the part of
        the win rate that comes from hands that ended for the strategy on each `street`, and the
        `frequency` of such hands. The luck of the board stays in those parts, so they add up to
        the win rate only within their errors.

    Examples
    --------
    >>> result = compare(["tight", "caller"], {"limit": "fixed"}, hands=20_000, seed=1)
    >>> bool(result["ci_low"][0] > 0)
    True
    """
    entries, table = read_entries(strategies), read_rules(rules)
    seats = checked_seats(table, len(entries))
    check_entries(entries, table.game, table.limit)
    by, run = choice("by", by, ROW_KINDS), Run.checked(seed, threads, progress)
    labels = [label(entry) for entry in entries]
    order = sorted(range(seats), key=labels.__getitem__)
    removal = choice("luck_removal", luck_removal, LUCK_REMOVALS)
    match = Match([entries[i] for i in order], table, chips_for(stack, table), removal, by)
    stop = stop_in_sets(hands, precision, seats, default_count(DEFAULT_HANDS, entries))

    def answer(executor: Executor) -> Answer:
        tally, sets = executor.sample("match", match, stop)
        names, in_order = numbered(labels), tally[np.argsort(order)]
        columns = pairs = _pair_columns([names[i] for i in order], match, tally, sets)
        others: dict[str, Estimate] = {}
        if by != "pair":
            columns, others = _entry_columns(labels, match, in_order, sets)
        return Answer(
            {**columns, **side_columns(others, hands=sets * seats, method="sample")},
            results.COMPARE[by],
            rules=table,
            differences=[
                dict(zip(pairs, row, strict=True)) for row in zip(*pairs.values(), strict=True)
            ],
        )

    return Job(answer, run.on_one_thread_if(runs_python(entries)))


@analysis(
    command="round-robin",
    subject="Strategy",
    games="hold'em, Shrinkage",
    examples=["tight loose maniac caller --limit fixed"],
    results=results.ROUND_ROBIN,
)
def round_robin(
    strategies: Strategies,
    rules: RulesLike = None,
    *,
    stack: Stack = 100,
    hands: Annotated[
        int | None, Option("Hands in each match. Default: 200,000, or 1,000 with solver.")
    ] = None,
    precision: Precision = None,
    luck_removal: LuckRemoval = "all",
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """A heads-up match between every two strategies, all on the same cards.

    Returns
    -------
    DataFrame
        One row for each `strategy` against each `opponent`, with its `bb_per_100`. The intervals
        are simultaneous at 95%, and a match is `decided` if its interval excludes zero. Figures
        are net of any rake, so both sides may lose.

    Examples
    --------
    >>> result = round_robin(["tight", "caller", "random"], hands=20_000, seed=1)
    >>> result.query("strategy == 'tight' and decided and bb_per_100 > 0")["opponent"].tolist()
    ['caller', 'random']
    """
    entries, table = read_entries(strategies), read_rules(rules)
    whole_number("The number of strategies", len(entries), 2, MAX_IN_ROUND_ROBIN)
    run, names = Run.checked(seed, threads, progress), numbered([label(e) for e in entries])
    chips, removal = chips_for(stack, table), choice("luck_removal", luck_removal, LUCK_REMOVALS)
    stops = [stop_in_sets(hands, precision, 2, default_count(DEFAULT_HANDS, [e])) for e in entries]
    check_entries(entries, table.game, table.limit)
    pairs = list(combinations(sorted(range(len(entries)), key=names.__getitem__), 2))

    def answer(executor: Executor) -> Answer:
        rows = {}
        for pair in pairs:
            match = Match([entries[i] for i in pair], table, chips, removal)
            stop = min((stops[i] for i in pair), key=lambda each: each.count or 0)
            tally, sets = executor.sample(f"match {pair}", match, stop)
            # With rake, the two sides' figures are not each other's opposite.
            won = match.winnings(tally, sets, comparisons=len(pairs) * (2 if table.rake else 1))
            for side, key in enumerate([pair, pair[::-1]]):
                rows[key] = (*(part[side] for part in won), 2 * sets)
        keys = sorted(rows)
        *parts, played = np.array([rows[key] for key in keys]).T
        won = Estimate(*parts)
        return Answer(
            {
                "strategy": [names[i] for i, _ in keys],
                "opponent": [names[i] for _, i in keys],
                **won.columns("bb_per_100"),
                "decided": won.excludes_zero,
                "hands": played.astype(np.int64),
                "method": "sample",
            },
            results.ROUND_ROBIN,
            rules=table,
        )

    return Job(answer, run.on_one_thread_if(runs_python(entries)))
