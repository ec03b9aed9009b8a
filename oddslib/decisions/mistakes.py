"""The decisions that cost a player the most."""

import math
from collections.abc import Sequence
from contextlib import closing
from typing import Annotated, Any, Unpack

import numpy as np

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.decisions import results
from oddslib.decisions.choices import choice_of
from oddslib.decisions.losses import VERDICTS, Loss, LossKernel, seconds_for
from oddslib.decisions.recorded import Collector, Decision, read_outcomes
from oddslib.decisions.values import normal_estimate
from oddslib.describing.result import grouped
from oddslib.errors import InputError, choice, optional_text, quoted, suggestion, whole_number
from oddslib.files import Encoding
from oddslib.histories.batches import Errors, Histories
from oddslib.histories.filters import Filters, Wanted
from oddslib.histories.sources import Paths
from oddslib.montecarlo.chunks import Chunk
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.intervals import Z_95, Floats
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.options import Option, with_keywords

GROUPINGS = ("street", "position", "action")
# The default work in seconds of one core, and more decisions than can fit in it.
_USUAL_SECONDS, _USUAL_MOST = 110, 4000


@analysis(
    command="mistakes",
    subject="Hand histories",
    games="hold'em and Shrinkage",
    examples=["hands/ --decisions 3", "hands.zip --player Hero --decisions 3 --by street"],
    results=results.MISTAKES,
)
@with_keywords(Wanted, {})
def mistakes(
    path: Paths,
    player: Annotated[
        str | None,
        Option(
            "Whose decisions to judge. Default: the player whose export it is, or else all whose "
            "cards are given."
        ),
    ] = None,
    *,
    by: Annotated[
        str,
        Option("List the decisions, or sum their losses.", choices=("decision", *GROUPINGS)),
    ] = "decision",
    decisions: Annotated[
        int | str | None,
        Option(
            "How many to judge, from the largest pot down, or all. Default: about a minute's work "
            "for two cores.",
            float,
        ),
    ] = None,
    errors: Errors = "skip",
    encoding: Encoding = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
    **wanted: Unpack[Wanted],
) -> Job:
    """A player's decisions, ranked by the value that they gave up.

    Each bet and discard is valued as `action_values` does by default, with the site's rake. Only
    what the player could see then is used, so a good call that lost is no mistake. See
    docs/mistakes.md.

    Returns
    -------
    DataFrame
        One row per decision, worst first, with its `hand_id`, `street`, `cards`, `board` and
        `line`, what was `played` and what was `best`. `loss` is what it surely gave up, in the
        hand's `currency`, and `loss_bb` is that in big blinds. It is `likely_loss_bb`, the plain
        estimate, less a margin for its error and for not knowing the opponent. The `verdict` is
        "mistake" if any loss is left, and otherwise "depends" (on the opponent), "close" or "best".
        To sum losses, use `fair_loss_bb`, which is free of the luck in picking the best.

        With `by`, one row for each street, position or kind of action, with its `decisions`, its
        `mistakes`, and that sum as `loss_bb`. ``attrs["covered"]`` tells how much was judged.

    Examples
    --------
    >>> import oddslib as ol, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = ol.simulate(["maniac", "caller"], hands=9, out=f"{folder}/some.phhs", seed=1)
    ...     worst = mistakes(folder, "caller", decisions=4, seed=1)
    >>> worst.loc[0, ["played", "best", "verdict"]].tolist()
    ['call', 'fold', 'mistake']
    """
    named, by = optional_text("player", player), choice("by", by, ("decision", *GROUPINGS))
    most: float = math.inf
    if not (isinstance(decisions, str) and decisions.strip().lower() == "all"):
        most = _USUAL_MOST if decisions is None else whole_number("decisions", decisions, 1, 10**9)
    filters = Filters(**wanted)
    histories, run = Histories(path, errors, encoding), Run.checked(seed, threads, progress)

    def answer(executor: Executor) -> Answer:
        collector = Collector(named, filters, most)
        left_out = read_outcomes(histories, run, collector)
        if not (judged := collector.decisions()):
            raise _nothing_to_judge(named, collector.names)
        if decisions is None:
            work = np.cumsum([seconds_for(each.spot) for each in judged])
            judged = judged[: np.searchsorted(work, _USUAL_SECONDS)]
        columns = _columns(judged, _losses(judged, executor))
        sums = {name: _summed(columns, name) for name in GROUPINGS}
        return Answer(
            sums.get(by, columns),
            results.MISTAKES[by],
            covered={
                "decisions": len(judged),
                "of": collector.seen,
                "hands": len({each.hand_id for each in judged}),
                "least_pot_bb": judged[-1].size,
            },
            sums={
                name: dict(zip(own[name], own["loss_bb"], strict=True))
                for name, own in sums.items()
            },
            rake=[
                {"stakes": table.stakes, "share": share, "cap": cap / table.scale}
                for table, (share, cap) in collector.rakes().items()
                if any(each.table == table for each in judged)
            ],
            **left_out,
        )

    return Job(answer, run)


def _nothing_to_judge(player: str | None, names: set[str]) -> InputError:
    if player is not None and player not in names:
        problem = f"No hand has the player {quoted(player)}.{suggestion(player, sorted(names))}"
        return InputError(problem, argument="player")
    whose = "the player's" if player is None else f"{quoted(player)}'s"
    return InputError(
        f"There is no decision to judge. A hand must pass any filters, and give {whose} cards.",
        argument="path",
    )


def _losses(judged: Sequence[Decision], executor: Executor) -> Floats:
    def steps(state: State) -> Steps:
        rows = state.setdefault("losses", np.zeros((len(judged), len(Loss._fields))))
        chunks = (
            Chunk(LossKernel(judged[at].spot, judged[at].played), at, 1, executor.run.seed, at)
            for at in range(int(state.get("done", 0)), len(judged))
        )
        with closing(executor.run_chunks(chunks)) as finished:
            for chunk, row in finished:
                rows[chunk.index], state["done"] = row, np.array(chunk.index + 1)
                yield chunk.index + 1, len(judged)

    return executor.iterate("losses", "decisions", steps)["losses"]


def _columns(judged: Sequence[Decision], losses: Floats) -> dict[str, Any]:
    rows: list[dict[str, Any]] = []
    for decision, numbers in zip(judged, losses, strict=True):
        hand_id, player, position, table, spot, played, _ = decision
        found, money = Loss(*numbers), 1 / table.scale
        own, best = (choice_of(spot, int(code)) for code in (played, found.best_code))
        sure, lead, stderr = np.array([found.sure_loss, found.loss, found.stderr]) / table.big_blind
        rows.append(
            {
                "hand_id": hand_id,
                "player": player,
                "position": position,
                **spot.described(),
                "line": spot.line(money),
                "pot": spot.pot / table.scale,
                "action": own.action,
                "played": str(own._replace(amount=own.amount * money)),
                "best": str(best._replace(amount=best.amount * money)),
                "loss": found.sure_loss * money,
                "currency": table.currency,
                "loss_bb": sure,
                "stderr": stderr,
                "ci_low": min(lead - Z_95 * stderr, sure),
                "ci_high": lead + Z_95 * stderr,
                "verdict": VERDICTS[int(found.verdict)],
                "likely_loss_bb": lead,
                "fair_loss_bb": found.fair_loss / table.big_blind,
            }
        )
    rows.sort(
        key=lambda row: (-row["loss_bb"], -VERDICTS.index(row["verdict"]), -row["likely_loss_bb"])
    )
    return {name: [row[name] for row in rows] for name in rows[0]}


def _summed(columns: dict[str, Any], by: str) -> dict[str, Any]:
    fair, errors = np.array(columns["fair_loss_bb"]), np.array(columns["stderr"])
    groups = sorted(grouped(columns[by]).items(), key=lambda group: -fair[group[1]].sum())
    loss = np.array([fair[rows].sum() for _, rows in groups])
    stderr = np.array([np.linalg.norm(errors[rows]) for _, rows in groups])
    is_mistake = np.array(columns["verdict"]) == "mistake"
    return {
        by: [name for name, _ in groups],
        "decisions": [len(rows) for _, rows in groups],
        "mistakes": [int(is_mistake[rows].sum()) for _, rows in groups],
        **normal_estimate(loss, stderr).columns("loss_bb"),
    }
