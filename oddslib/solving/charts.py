"""How a strategy plays every hand at one point of the play."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from oddslib._ext.strategies.ranges import ask_range
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.holdings import DRAWS
from oddslib.cards.notation import parse_cards
from oddslib.engine.actions import CALL, FOLD
from oddslib.engine.amounts import as_typed
from oddslib.engine.games import GAMES
from oddslib.engine.lines import read_line
from oddslib.engine.rules import RulesLike, read_rules
from oddslib.errors import InputError, choice, listed, whole_number
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, Floats, share_estimate
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.options import Option
from oddslib.shrinkage.kinds import kinds_of
from oddslib.solving.chart_results import STRATEGY_CHART
from oddslib.solving.played import USUAL_TRIALS, PlayedRange, Stacks, choice_at, played_line
from oddslib.solving.tables import GROUPS, Columns, by_action, memberships, name_columns
from oddslib.strategies.registry import StrategyLike, label, read_strategy
from oddslib.strategies.seating import STRATEGY_FORMS, check_entries, runs_python

# The kinds of row that a chart can have, with the default first: by whether the game has discards,
# and then by whether there is a board.
_ROW_KINDS = (
    (("hand", "combo", "action"), ("combo", "hand", "class", "action")),
    (("kind", "action"), ("class", "kind", "action")),
)
_MOST_TRIALS, _CHUNK = 10**8, 50_000
# A hand that never comes this far still shows how it would be played.
_UNREACHED = 1e-100
# A group, an action's first and last amount, and sums over the hands that take it: of each one's
# weight times its chance, of that product times its weight, of its square, and of 1.
_ROW = np.dtype([("name", "U48"), ("span", np.int64, 2), ("sums", float, 4)])
# In place of an action, for the sums over all of a group's hands.
_ANY = (FOLD - 1, FOLD - 1)


@dataclass(frozen=True)
class _Sums:
    """A kernel with a row for each group of hands and each action, as `_ROW` lays it out."""

    played: PlayedRange
    by: str

    def __call__(self, chunk: Chunk) -> Tally:
        view, player = self.played.view, self.played.player()
        hands, weights, _ = self.played.carried(player, chunk.size, chunk.seed)
        if GAMES[view.game].has_discards:
            hands, weights = hands[weights > 0], weights[weights > 0]
        spans, chances = ask_range(player[0], view, hands)
        groups, members = memberships(self.by, hands[:, : len(view.cards)], parse_cards(view.board))
        names: Any = GROUPS.get(self.by, [""])
        if self.by == "kind":
            names, groups = np.unique(kinds_of(hands), return_inverse=True)
        weights = np.maximum(weights, _UNREACHED)[members]
        rows = np.zeros((len(spans) + 1, len(names)), _ROW)
        takings = [weights, *(weights * chances[:, members])]
        for row, span, taking in zip(rows, [_ANY, *spans], takings, strict=True):
            terms = taking, taking * weights, taking * taking, taking > 0
            row["name"], row["span"] = names, span
            row["sums"] = np.transpose([np.bincount(groups, each, len(names)) for each in terms])
        return rows[rows["sums"][..., 0] > 0]


def _added(rows: Tally, by: str) -> tuple[list[str], list[list[int]], Floats]:
    """The groups, the actions, and each sum by group and action, with `_ANY` first."""
    names, groups = np.unique(rows["name"], return_inverse=True)
    spans, actions = np.unique(rows["span"], axis=0, return_inverse=True)
    sums = np.zeros((len(names), len(spans), 4))
    np.add.at(sums, (groups, actions.ravel()), rows["sums"])
    if by in GROUPS:
        places = [*map({name: at for at, name in enumerate(GROUPS[by])}.__getitem__, names)]
    else:
        # Those that fold least and raise most come first.
        places = -(sums[:, 1:, 0] * np.sign(spans[1:, 0])).sum(axis=1) / sums[:, 0, 0]
    order = np.argsort(places, kind="stable")
    return names[order].tolist(), spans[1:].tolist(), sums[order].transpose(2, 0, 1)


def _chances(sums: Floats, exact: bool) -> Estimate:
    taking, both, squares, _ = sums[..., 1:]
    weight, square = sums[0, :, :1], sums[1, :, :1]
    mean = taking / weight
    if exact:
        return Estimate.exact(mean)
    variance = np.maximum((squares - 2 * mean * both) / square + mean * mean, 0)
    count = weight * weight / square
    return share_estimate(mean * count, (variance + mean * mean) * count, count)


def _columns(rows: Tally, played: PlayedRange, by: str) -> Columns:
    (names, spans, sums), view = _added(rows, by), played.view
    weights, hands = np.where(sums[0, :, 0] > _UNREACHED**0.5, sums[0, :, 0], 0), {}
    if by != "action":
        hands = name_columns(by, names)
        if by in ("hand", "combo"):
            hands["reach"] = weights / sums[3, :, 0]
        # Draws overlap, and every hand has one made class.
        hands["frequency"] = weights / weights[[name not in DRAWS for name in names]].sum()
    choices = [choice_at(view, low) + " or more" * (high > low) for low, high in spans]
    paid = {FOLD: 0, CALL: view.to_call}
    actions = {
        "choice": choices,
        "action": [each.partition(" ")[0] for each in choices],
        "amount": [paid.get(low, as_typed(low, view._scale)) for low, _ in spans],
    }
    return by_action(hands, actions | _chances(sums, played.is_exact).columns("probability"))


@analysis(
    command="strategy-chart",
    subject="Strategy",
    games="hold'em, Shrinkage",
    examples=[
        "--players 6 --seat CO",
        "'CO raise 5' --seat BTN --players 6 --plot chart.png",
        "'raise 5, call, Kh8h3c, check' --by class",
        "--game shrinkage --players 5 --seat BTN",
    ],
    results=STRATEGY_CHART,
)
def strategy_chart(
    line: Annotated[
        str,
        Option(
            "The hand so far, as in 'CO raise 5, BB call, Kh8h3c, check'. Before the flop, those "
            "whom it passes over have folded.",
            by_place=True,
        ),
    ] = "",
    *,
    strategy: Annotated[
        StrategyLike, Option(f"The strategy to show: {STRATEGY_FORMS}.")
    ] = "expert",
    seat: Annotated[
        int | str | None,
        Option("A number from 0, or a position such as BTN. Default: the one to act.", str),
    ] = None,
    players: Annotated[
        int | None, Option("How many were dealt in. Default: 2, or one for each stack.")
    ] = None,
    stacks: Stacks = None,
    rules: RulesLike = None,
    by: Annotated[
        str | None,
        Option(
            "What the rows are. Default: in hold'em 'hand' before the flop and 'combo' after it, "
            "and in Shrinkage the 'kind' of five cards dealt and then the 'class' of those held.",
            choices=STRATEGY_CHART,
        ),
    ] = None,
    trials: Annotated[
        int | None,
        Option(
            "How many hands to sample, in Shrinkage or for a strategy that only acts. Default: "
            "400,000, or 50,000 for a strategy in Python."
        ),
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """How a strategy plays every hand at a line: what it opens, calls and raises with.

    Returns
    -------
    DataFrame
        One row for each hand and action, with the `probability` that the hand takes it. `choice` is
        the `action` with its `amount`. `reach` is the chance that the seat would have played the
        hand as the line says, and `frequency` is the hand's share of the seat's range here.
        `Range` accepts any rows of a chart by hand or by combo, and gives the hands that come this
        far and take those actions. ``attrs["notes"]`` tells of play that does not fit the strategy.

    Examples
    --------
    >>> import oddslib as ol
    >>> chart = strategy_chart("CO raise 5", strategy="tight,bluffing=0", seat="BTN", players=6)
    >>> chart["choice"].unique().tolist()
    ['fold', 'call', 'raise 14']
    >>> ol.Range(chart.query("action == 'raise'"))
    Range('99+,AJs+,AKo')
    """
    entry, table = read_strategy(strategy), read_rules(rules)
    check_entries([entry], table.game, table.limit)
    followed = played_line(line, players, stacks, table, "line")
    decider = followed.deciding_seat(seat)
    played, view = PlayedRange(entry, followed.hand, decider), followed.hand.view(decider)
    kinds = _ROW_KINDS[GAMES[table.game].has_discards][bool(view.board)]
    rows = kinds[0] if by is None else choice("by", by, STRATEGY_CHART)
    if rows not in kinds:
        where = f"{GAMES[table.game].title} {'after' if view.board else 'before'} the flop"
        raise InputError(f"For {where}, by is {listed(map(repr, kinds))}.", argument="by")
    slow, run = runs_python([entry]), Run.checked(seed, threads, progress)
    count = (
        USUAL_TRIALS[slow] if trials is None else whole_number("trials", trials, 1, _MOST_TRIALS)
    )
    depths = {stack / table.blinds[1] for stack in followed.hand.starting_stacks}
    played.player()  # Seating checks that a user's strategy can be copied.

    def answer(executor: Executor) -> Answer:
        sums = executor.rows(
            "chart", "hands", _Sums(played, rows), 1 if played.is_exact else count, _CHUNK
        )
        method = {"method": "exact"} if played.is_exact else {"trials": count, "method": "sample"}
        return Answer(
            {**_columns(sums, played, rows), **method},
            STRATEGY_CHART[rows],
            rules=table,
            strategy=label(entry),
            players=len(followed.positions),
            stack=round(min(depths), 2) if len(depths) == 1 else None,
            position=followed.positions[decider],
            line=", ".join(step.text for step in read_line(line)),
            board="".join(view.board),
            pot=view.pot,
            to_call=view.to_call,
            notes=[*played.notes(played.carried(played.player(), min(count, _CHUNK), run.seed))],
        )

    return Job(answer, run.on_one_thread_if(slow))
