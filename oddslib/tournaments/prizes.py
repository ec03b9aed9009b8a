"""Prizes, and what a stack of chips is worth in them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Any

import numpy as np

from oddslib._ext.tournaments.icm import icm_values
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.errors import InputError, about, counted, is_list, quoted, real_number
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate
from oddslib.options import Option
from oddslib.tournaments import results

MOST_PLAYERS = 10
_SMALLEST, _LARGEST = 1e-9, 1e15

Prizes = Annotated[
    Sequence[float] | None,
    Option("The prizes, from first place down. Later places get nothing.", many=True),
]


def read_amounts(name: str, given: Any, least: float, most: float) -> list[float]:
    """The numbers of a list argument, whose name is a plural."""
    if not is_list(given):
        raise InputError(
            f"Give {name} as a list of numbers, such as [50, 30, 20], not {quoted(given)}.",
            argument=name,
        )
    with about(name):
        return [real_number(f"Each of the {name}", amount, least, most) for amount in given]


def read_stacks(given: Any, least: float, most: float, most_players: int) -> list[float]:
    stacks = read_amounts("stacks", given, least, most)
    if not 2 <= len(stacks) <= most_players:
        raise InputError(
            f"Give the stacks of 2 to {most_players} players, not {len(stacks):,}.",
            argument="stacks",
        )
    return stacks


def read_prizes(given: Any, players: int) -> list[float]:
    """One prize for each place."""
    prizes = _rounded("prizes", read_amounts("prizes", given, 0, _LARGEST))
    if any(prizes[players:]):
        raise InputError(
            f"There are {counted(len(prizes), 'prize')} for {players} players. Leave out those "
            "of the places that are already decided.",
            argument="prizes",
        )
    if any(later > earlier for earlier, later in pairwise(prizes)):
        raise InputError(
            f"List the prizes from first place down, with none above the one before it, not "
            f"{quoted(given)}.",
            argument="prizes",
        )
    return (prizes + [0.0] * players)[:players]


def _rounded(name: str, amounts: list[float]) -> list[float]:
    """Amounts that are too small to matter count as nothing, and not all of them may be so."""
    kept = [amount if amount >= _SMALLEST else 0.0 for amount in amounts]
    if not any(kept):
        raise InputError(f"At least one of the {name} must be above 0.", argument=name)
    return kept


@analysis(
    command="icm",
    subject="Tournaments",
    games="any tournament",
    examples=["5000 3000 2000 --prizes 50 30 20"],
    results=results.ICM,
)
def icm(
    stacks: Annotated[Sequence[float], Option("The chips of 2 to 10 players.", many=True)],
    prizes: Prizes = None,
) -> Job:
    """What each stack is worth in prizes, by the Independent Chip Model (ICM).

    First place goes to each player with a chance in proportion to their chips, and each later
    place in the same way among those who are left. The model knows nothing of skill, position or
    the blinds. Players with no chips share the last places.

    Returns
    -------
    DataFrame
        One row per seat: `seat`, `stack`, its expected prize as `value`, its `chip_share` and
        `prize_share`, and the chances `place_1` to `place_n`. The sums are exact, so `stderr` is 0.

    Examples
    --------
    >>> icm([5000, 3000, 2000], [50, 30, 20])["value"].round(2).tolist()
    [38.39, 32.75, 28.86]
    """
    chips = _rounded("stacks", read_stacks(stacks, 0, _LARGEST, MOST_PLAYERS))
    if prizes is None:
        raise InputError(
            "Give the prizes, from first place down, such as 50, 30 and 20.", argument="prizes"
        )
    paid = read_prizes(prizes, len(chips))

    def answer(_executor: Executor) -> Answer:
        value = Estimate.exact(np.array(icm_values(chips, paid)))
        # The chance of a place is the value of a prize of 1 for that place alone.
        places = [np.array(icm_values(chips, only)) for only in np.eye(len(chips)).tolist()]
        return Answer(
            {
                "seat": np.arange(len(chips)),
                "stack": np.array(chips),
                **value.columns("value"),
                "chip_share": np.array(chips) / sum(chips),
                "prize_share": value.value / sum(paid),
                **{f"place_{place}": chances for place, chances in enumerate(places, 1)},
                "method": "exact",
            },
            results.ICM,
        )

    return Job(answer)
