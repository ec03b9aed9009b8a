"""What each player won in recorded hands, and their equity on the way."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.notation import card_text
from oddslib.errors import InputError, PathLike, quoted, switch
from oddslib.histories import results
from oddslib.histories.files import find_files, read_hands
from oddslib.histories.reading import History, read_history
from oddslib.histories.replaying import Outcome, play_history
from oddslib.histories.rows import Columns, add_rows, joined, packed
from oddslib.montecarlo.chunks import kernel_seed
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.odds.methods import Precision, Request
from oddslib.odds.pot_share import pot_shares
from oddslib.odds.spots import Spot
from oddslib.options import Option

DEFAULT_TRIALS = 250_000


def _add_replayed(columns: Columns, hand_id: str, history: History, outcome: Outcome) -> None:
    def money(amounts: Sequence[int | None]) -> list[float]:
        return [math.nan if chips is None else history.money(chips) for chips in amounts]

    unknown = [None] * len(history.stacks)
    net = outcome.net or unknown
    ends = zip(history.stacks, net, strict=True)
    add_rows(
        columns,
        hand_id,
        outcome.status,
        player=history.players,
        starting_stack=money(history.stacks),
        finishing_stack=money([None if a is None or b is None else a + b for a, b in ends]),
        net=money(net),
        recorded_stack=[
            stack if math.isfinite(stack) else math.nan
            for stack in history.recorded or money(unknown)
        ],
        cards=[card_text(held).ljust(4, "?") for held in outcome.holes],
    )


def _add_equities(
    columns: Columns, outcome: Outcome, request: Request, run: Run, first_row: int
) -> None:
    holes = outcome.holes
    values = np.full((len(STREETS), 2, len(holes)), np.nan)
    sampled = False
    for street, (board, live) in enumerate(outcome.streets):
        known = [seat for seat in live if len(holes[seat]) == 2]
        if not known or len(live) < 2:
            continue
        hands = [card_text(holes[seat]) for seat in known] + ["random"] * (len(live) - len(known))
        dead = [card for seat, held in enumerate(holes) if seat not in live for card in held]
        # A seed for each spot keeps their errors independent.
        own = Run(kernel_seed(run.seed, first_row, street), run.threads, False)
        shares = pot_shares(Spot.read(hands, board, dead), request, own)
        values[street, 0, known] = shares.equity.value[: len(known)]
        values[street, 1, known] = shares.equity.stderr[: len(known)]
        sampled |= shares.method == "sample"
    for name, (equities, errors) in zip(STREETS, values.tolist(), strict=True):
        columns[f"equity_{name}"] += equities
        columns[f"equity_{name}_stderr"] += errors
    columns["method"] += ["sample" if sampled else "exact"] * len(holes)


@analysis(
    command="replay",
    subject="Hand histories",
    games="hold'em",
    examples=["hand.phh --equity", "hands/ more.phhs --format csv"],
    results=results.REPLAY,
)
def replay(
    path: Annotated[
        PathLike | Sequence[PathLike],
        Option(
            "A .phh or .phhs file, a folder to search, or several.",
            str,
            many=True,
            or_one=True,
            files="read",
        ),
    ],
    *,
    equity: Annotated[bool, Option("Add each known hand's equity on each street.", bool)] = False,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """Replay PHH hand histories of no-limit or fixed-limit hold'em.

    Every action is checked, and the pots are paid by the engine, without rake. A file may have
    up to 100 MB. See docs/hand-histories.md.

    Returns
    -------
    DataFrame
        A row a player and hand: `hand_id`, `seat` (0 is p1), `player`, `starting_stack`,
        `finishing_stack`, `net`, the file's own `recorded_stack`, `cards` and `status`. A hand
        whose status is "unfinished" or "undecided" has no finishing stacks. `equity` adds
        `equity_preflop` to `equity_river`, each with its `_stderr`: the share of the pot as the
        street begins, against those still in, with unknown hands as random.

    Examples
    --------
    >>> import oddslib as ol, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     played = ol.simulate(["tight", "loose"], hands=5, out=f"{folder}/five.phhs", seed=1)
    ...     replay(folder)["net"].equals(played["net"])
    True
    """
    run, equity = Run.checked(seed, threads, progress), switch("equity", equity)
    if precision is not None and not equity:
        raise InputError("precision applies to the equities. Set equity too, or leave it out.")
    request = Request.checked("auto", None, precision, DEFAULT_TRIALS)
    files = find_files(path)

    def play(state: State) -> Steps:
        saved = joined(state)
        done, rows = saved["seat"].count(0), len(saved["seat"])
        for opened, (name, file) in list(enumerate(files.items(), 1))[len(state) :]:
            hands = read_hands(file)
            expected = (done + len(hands)) * len(files) // opened
            columns: Columns = defaultdict(list)
            for key, fields in hands.items():
                try:
                    history = read_history(fields)
                    outcome = play_history(history)
                except InputError as error:
                    hand = fields.get("hand") if key is None else key
                    where = "" if hand is None else f", hand {quoted(hand)}"
                    raise InputError(f"In {str(file)!r}{where}, {error}") from None
                _add_replayed(columns, name if key is None else f"{name}#{key}", history, outcome)
                if equity:
                    _add_equities(columns, outcome, request, run, rows)
                done, rows = done + 1, rows + len(history.stacks)
                yield done, expected
            state[str(len(state))] = packed(columns)

    def answer(executor: Executor) -> Answer:
        columns = joined(executor.iterate("hands", "hands", play))
        return Answer(columns, seed=run.seed if equity else None)

    return Job(answer, run)
