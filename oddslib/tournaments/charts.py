"""Push-or-fold charts: the hands with which each seat goes all-in."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.combos import CLASS_NAMES
from oddslib.engine.rules import Rules, setup_for
from oddslib.errors import InputError, choice, listed, real_number, whole_number
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats, side_columns
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.odds.matchups import HANDS
from oddslib.options import Option
from oddslib.tournaments import results
from oddslib.tournaments.equilibrium import solve_by_sampling, solve_exactly
from oddslib.tournaments.findings import FIRST_IN, range_columns
from oddslib.tournaments.prizes import Prizes, read_prizes, read_stacks
from oddslib.tournaments.scoring import Scores, exact_scores, sampled_scores
from oddslib.tournaments.spots import HeadsUp, Spot

MOST_PLAYERS = 9
ROW_KINDS = ("hand", "situation", "seat")
DEALS_PER_OPPONENT = 1_000_000
# The engine counts whole chips. These are so small that an odd one changes no figure.
_CHIPS_PER_BIG_BLIND = 10**8
_SHORTEST, _DEEPEST = 0.001, 1000


def _chips(big_blinds: float) -> int:
    return round(big_blinds * _CHIPS_PER_BIG_BLIND)


@analysis(
    command="push-fold",
    subject="Tournaments",
    games="no-limit hold'em",
    examples=[
        "10 10",
        "8 15 4 22 --big-blind-ante 1 --prizes 50 30 20 --by situation --deals 200000",
    ],
    results=results.PUSH_FOLD,
)
def push_fold(
    stacks: Annotated[
        Sequence[float],
        Option(
            "2 to 9 stacks in big blinds, before posting, from the small blind to the button. "
            "Heads-up, the big blind comes first.",
            many=True,
        ),
    ],
    prizes: Prizes = None,
    *,
    ante: Annotated[float, Option("The ante that every player pays, in big blinds.")] = 0,
    big_blind_ante: Annotated[
        float, Option("An ante that the big blind pays for the table, in big blinds.")
    ] = 0,
    small_blind: Annotated[float, Option("The small blind, in big blinds.")] = 0.5,
    by: Annotated[
        str,
        Option(
            "One row per hand in each situation, per situation, or per seat.", choices=ROW_KINDS
        ),
    ] = "hand",
    deals: Annotated[
        int | None,
        Option(
            "For three or more players: how many deals to solve on, and how many fresh ones to "
            "score on. Default: a million for each opponent."
        ),
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """Equilibrium ranges when every player goes all-in or folds before the flop.

    Payoffs are in big blinds, or with `prizes` in the prize money that `icm` gives the stacks
    after the hand. Any number of players may call. Two players are solved on exact equities, and
    more on sampled deals. See docs/tournaments.md.

    Returns
    -------
    DataFrame
        One row per seat, situation and starting hand: `seat`, `position`, `situation` (who is
        already all-in), `action` ("push" or "call"), `hand`, the `probability` of that action,
        its `gain` over folding with an error and an interval, and the `frequency` with which a
        deal brings up the row. `gain` is NaN where too few deals fit the situation and the hand.

        With ``by="situation"``, one row per situation: its `range`, that range's `share` of all
        hands, and the situation's `frequency`. With ``by="seat"``, one row per seat: its `value`,
        `exploitability` and `held_out`, with their errors.

        ``attrs["values"]`` has each seat's expected net gain or expected prize, and
        ``attrs["exploitability"]`` what each could still gain by changing its play alone. If that
        is sampled it is biased upwards, and `held_out` is biased downwards. ``attrs["seats"]``
        always has the rows of ``by="seat"``, as records.

    Examples
    --------
    >>> chart = push_fold([10, 10])
    >>> round(chart.attrs["values"][1], 4)
    -0.0454
    >>> chart.set_index(["action", "hand"])["probability"]["call"][["K9o", "Q7o"]].tolist()
    [1.0, 0.0]
    """
    depths = read_stacks(stacks, _SHORTEST, math.inf, MOST_PLAYERS)
    if max(depths) > _DEEPEST:
        raise InputError(
            f"A stack of {max(depths):g} big blinds is past the limit of {_DEEPEST:,}. If the "
            "stacks are in chips, divide them by the big blind.",
            argument="stacks",
        )
    rules = Rules(
        blinds=(_chips(real_number("small_blind", small_blind, 0, 1)), _chips(1)),
        ante=_chips(real_number("ante", ante, 0, 100)),
        big_blind_ante=_chips(real_number("big_blind_ante", big_blind_ante, 0, 100)),
    )
    paid = () if prizes is None else tuple(read_prizes(prizes, len(depths)))
    if len(set(paid)) == 1:
        raise InputError(
            "Every place has the same prize, so no play is better than another. Give prizes "
            "that differ, or none to play for chips.",
            argument="prizes",
        )
    spot = Spot(setup_for(rules, len(depths)), tuple(map(_chips, depths)), paid)
    if not spot.decisions:
        raise InputError(
            "The blinds and antes leave nobody with a decision. Give the stacks in big blinds, "
            "as they are before posting.",
            argument="stacks",
        )
    by, run = choice("by", by, ROW_KINDS), Run.checked(seed, threads, progress)
    given = DEALS_PER_OPPONENT * (len(depths) - 1) if deals is None else deals
    count = whole_number("deals", given, 1000, 10**11)

    def answer(executor: Executor) -> Answer:
        if exact := len(depths) == 2:
            heads_up = HeadsUp(spot)
            strategy = solve_exactly(executor, spot, heads_up)
            scores = exact_scores(spot, heads_up, strategy)
        else:
            strategy = solve_by_sampling(executor, spot, count)
            scores = sampled_scores(executor, spot, strategy, count)
        seats = {
            "seat": np.arange(len(depths)),
            "position": spot.positions,
            "stack": np.array(spot.stacks) / _CHIPS_PER_BIG_BLIND,
            **scores.value.columns("value"),
            **side_columns({"exploitability": scores.exploitability, "held_out": scores.held_out}),
        }
        columns = seats if by == "seat" else _decision_rows(spot, strategy, scores, by)
        return Answer(
            columns | {"method": "exact" if exact else "sample"},
            results.PUSH_FOLD[by],
            deals=0 if exact else count,
            values=scores.value.value,
            exploitability=scores.exploitability.value,
            seats=[dict(zip(seats, row, strict=True)) for row in zip(*seats.values(), strict=True)],
        )

    return Job(answer, run)


def _decision_rows(spot: Spot, strategy: Floats, scores: Scores, by: str) -> dict[str, Any]:
    """By situation or by hand. The seats come in the order of play."""
    positions, seats, first = spot.positions, len(spot.stacks), spot.seat_of[0]

    def rank(number: int) -> tuple[int, list[int]]:
        before = spot.all_in_before(number)
        return len(before), [(seat - first) % seats for seat in before]

    order = [number for turn in spot.turns for number in sorted(turn.tolist(), key=rank)]
    facing = [[positions[seat] for seat in spot.all_in_before(number)] for number in order]
    names: dict[str, Any] = {
        "seat": spot.seat_of[order],
        "position": [positions[seat] for seat in spot.seat_of[order]],
        "situation": [f"facing {listed(names, 'and')}" if names else FIRST_IN for names in facing],
        "action": ["call" if names else "push" for names in facing],
    }
    if by == "situation":
        return names | range_columns(strategy[order], scores.frequency[order])
    numbers = {
        "probability": strategy,
        **scores.gain.columns("gain"),
        "frequency": scores.frequency,
    }
    return {
        **{name: np.repeat(cells, HANDS) for name, cells in names.items()},
        "hand": list(CLASS_NAMES) * len(order),
        **{name: cells[order].ravel() for name, cells in numbers.items()},
    }
