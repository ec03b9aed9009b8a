"""Which way of playing wins, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, Any

import numpy as np

from oddslib._ext.table.match import LUCK_REMOVALS, MEASURES, play_sets
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer
from oddslib.engine.rules import (
    Rules,
    RulesLike,
    Stack,
    checked_seats,
    chips_for,
    read_rules,
    setup_for,
)
from oddslib.errors import choice, whole_number
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Estimate, mean_estimate, side_columns
from oddslib.montecarlo.loop import sample
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option
from oddslib.strategies.registry import label, numbered
from oddslib.strategies.seating import Entry, Strategies, read_entries, runs_python, seat_players
from oddslib.table import results

DEFAULT_HANDS = 200_000
MAX_IN_ROUND_ROBIN = 30
ROW_KINDS = ("strategy", "pair")

Precision = Annotated[
    float | None, Option("Play until every standard error is this many bb/100.", float)
]
LuckRemoval = Annotated[
    str,
    Option(
        "'duplicate' gives every entry the same cards; in hold'em, 'all' also takes out the luck "
        "of the board.",
        choices=LUCK_REMOVALS,
    ),
]


@dataclass(frozen=True)
class Match:
    """Its units are sets: one hand for each rotation of a shuffled seating."""

    entries: Sequence[Entry]
    rules: Rules
    chips: int
    luck_removal: str

    @property
    def chunk_range(self) -> tuple[int, int]:
        seats = len(self.entries)
        # Big pots are rare, so a fair error takes a few thousand sets.
        return 2000, max(1, (400 if runs_python(self.entries) else 80_000) // seats**2)

    def __call__(self, chunk: Chunk) -> Tally:
        seats = len(self.entries)
        lineups = seat_players(self.entries, self.rules.game, copies=seats)
        setup = setup_for(self.rules, seats)
        return play_sets(setup, self.chips, lineups, self.luck_removal, chunk.seed, chunk.size)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(self.measure(tally, count, "chips").stderr.max())

    def measure(self, tally: Tally, sets: int, name: str, comparisons: int = 1) -> Estimate:
        """Each entry's chips in bb/100, or another measure as a share of hands."""
        at = MEASURES.index(name)
        per_set = mean_estimate(tally[:, at], tally[:, len(MEASURES) + at], sets, comparisons)
        return per_set.scaled(self._bb_per_100 if name == "chips" else 1 / len(self.entries))

    def differences(self, tally: Tally, sets: int, pairs: Tally) -> Estimate:
        first, second = pairs.T
        products = tally[:, 2 * len(MEASURES) :]
        squares = products[first, first] + products[second, second] - 2 * products[first, second]
        totals = tally[first, 0] - tally[second, 0]
        return mean_estimate(totals, squares, sets, len(pairs)).scaled(self._bb_per_100)

    @property
    def _bb_per_100(self) -> float:
        return 100 / (len(self.entries) * float(self.rules.blinds[1]))

    def play(self, hands: int | None, precision: float | None, run: Run) -> tuple[Tally, int]:
        stop = Stop.checked("hands", hands, precision, DEFAULT_HANDS)
        sets = stop.count and -(-stop.count // len(self.entries))
        run = run.on_one_thread_if(runs_python(self.entries))
        return sample(self, Stop("sets", sets, stop.precision), run)


def _pair_columns(names: list[str], match: Match, tally: Tally, sets: int) -> dict[str, Any]:
    ranking = np.argsort(-tally[:, 0], kind="stable")
    pairs = np.array(list(combinations(ranking, 2)))
    gap = match.differences(tally, sets, pairs)
    return {
        "strategy": [names[i] for i in pairs[:, 0]],
        "opponent": [names[i] for i in pairs[:, 1]],
        "difference": gap.value,
        **gap.error_columns(),
        "decided": gap.low > 0,
    }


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
        int | None, Option("How many hands to play, rotations included. Default: 200,000.", float)
    ] = None,
    precision: Precision = None,
    by: Annotated[
        str, Option("A row for each strategy, or for each pair's difference.", choices=ROW_KINDS)
    ] = "strategy",
    luck_removal: LuckRemoval = "all",
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Answer:
    """Which strategy wins at one table, in big blinds per 100 hands.

    Each deal is played once for every rotation of a shuffled seating, so `hands` is rounded up to
    a multiple of the seats. The order of the list changes nothing but the order of the rows.

    Returns
    -------
    DataFrame
        A row an entry: `bb_per_100` with its error and interval, and the shares of hands in which
        it `enters` (chooses to pay before the flop), `raises` before the flop, and `shows_down`.

        With ``by="pair"``, a row for each `strategy` and a worse-placed `opponent`. The intervals
        on the `difference` hold together at 95%, and it is `decided` if its own excludes zero.
        These rows are always in ``attrs["differences"]`` too.

    Examples
    --------
    >>> result = compare(["tight", "caller"], Rules(limit="fixed"), hands=20_000, seed=1)
    >>> bool(result["ci_low"][0] > 0)
    True
    """
    entries, table = read_entries(strategies), read_rules(rules)
    checked_seats(table, len(entries))
    by, run = choice("by", by, ROW_KINDS), Run.checked(seed, threads, progress)
    labels = [label(entry) for entry in entries]
    order = sorted(range(len(entries)), key=labels.__getitem__)
    removal = choice("luck_removal", luck_removal, LUCK_REMOVALS)
    match = Match([entries[i] for i in order], table, chips_for(stack, table), removal)
    tally, sets = match.play(hands, precision, run)

    names, rows = numbered(labels), np.argsort(order)
    columns = pairs = _pair_columns([names[i] for i in order], match, tally, sets)
    style = {}
    if by == "strategy":
        won, *shares = (match.measure(tally[rows], sets, name) for name in MEASURES)
        style = dict(zip(("enters", "raises", "shows_down"), shares, strict=True))
        columns = {"strategy": labels, "bb_per_100": won.value, **won.error_columns()}
    return Answer(
        {
            **columns,
            **side_columns(style, hands=sets * len(entries), method="sample"),
        },
        seed=run.seed,
        rules=table,
        differences=[
            dict(zip(pairs, row, strict=True)) for row in zip(*pairs.values(), strict=True)
        ],
    )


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
    hands: Annotated[int | None, Option("Hands in each match. Default: 200,000.", float)] = None,
    precision: Precision = None,
    luck_removal: LuckRemoval = "all",
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Answer:
    """A heads-up match between every two strategies, all on the same cards.

    Returns
    -------
    DataFrame
        A row for each `strategy` against each `opponent`, with its `bb_per_100`. The intervals
        hold together at 95%, and a match is `decided` if its own excludes zero.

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
    pairs = list(combinations(sorted(range(len(entries)), key=names.__getitem__), 2))
    rows = {}
    for pair in pairs:
        match = Match([entries[i] for i in pair], table, chips, removal)
        tally, sets = match.play(hands, precision, run)
        won = match.measure(tally, sets, "chips", comparisons=len(pairs))
        for side, key in enumerate([pair, pair[::-1]]):
            rows[key] = (*(part[side] for part in won), 2 * sets)
    keys = sorted(rows)
    *parts, played = np.array([rows[key] for key in keys]).T
    won = Estimate(*parts)
    return Answer(
        {
            "strategy": [names[i] for i, _ in keys],
            "opponent": [names[i] for _, i in keys],
            "bb_per_100": won.value,
            **won.error_columns(),
            "decided": won.excludes_zero,
            "hands": played.astype(np.int64),
            "method": "sample",
        },
        seed=run.seed,
        rules=table,
    )
