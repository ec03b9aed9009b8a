"""Set-ups of Bar Limit, compared on the same cards."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, TypeAlias

import numpy as np

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.drinking import results
from oddslib.drinking.bar_limit import DEFAULT_GAMES, Games
from oddslib.drinking.options import BarTable, Players
from oddslib.drinking.setups import HEAVIEST, BarSetup
from oddslib.errors import InputError, is_list, quoted, suggestion, whole_number
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, mean_estimate, side_columns
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option, from_words, option_of, plain
from oddslib.strategies.pace import default_count
from oddslib.strategies.registry import numbered

MAX_SETUPS = 50
_LONGEST_LABEL = 80
_OTHER_UNIT = {"shot_oz": "shot_ml", "shot_ml": "shot_oz", "can_oz": "can_ml", "can_ml": "can_oz"}
_SETTINGS = {
    name: option_of(annotation)
    for name, annotation in {"players": Players, **BarTable.__annotations__}.items()
}
# A strategy's own changes, as in "tight,bluffing=0.3", have no space after their comma.
_BREAK = re.compile(rf"\s*(?:;|,\s|[,\s](?=(?:{'|'.join(_SETTINGS)})=))\s*(?=[\w-]+\s*=)")

SetupLike: TypeAlias = str | Mapping[str, Any]


def _settings(given: object) -> dict[str, Any]:
    """Arguments of `expected_shots`, from a mapping or from text such as "beers=2 4, limit=pot"."""
    pairs: Any
    if isinstance(given, Mapping):
        pairs = given.items()
    elif isinstance(given, str):
        parts = [] if given.strip().lower() in ("", "default") else _BREAK.split(given)
        pairs = [part.partition("=")[::2] for part in parts]
    else:
        raise InputError(f"Give a set-up as {{'beers': 6}} or 'beers=6', not {quoted(given)}.")
    settings: dict[str, Any] = {}
    for key, value in pairs:
        name = str(key).strip().lower().replace("-", "_")
        if name not in _SETTINGS or name in settings:
            raise InputError(
                f"Could not read {quoted(key)} in the set-up {quoted(given)}. Give arguments of "
                f"expected_shots once each, as in 'beers=2 4, limit=pot'."
                f"{suggestion(name, _SETTINGS.keys() - settings)}"
            )
        settings[name] = from_words(_SETTINGS[name], value) if isinstance(given, str) else value
    return settings


def _filled_in(own: dict[str, Any], common: dict[str, Any]) -> dict[str, Any]:
    """A size of its own replaces the common one, in whichever unit either is given."""
    return {name: each for name, each in common.items() if _OTHER_UNIT.get(name) not in own} | own


def _label(number: int, given: SetupLike) -> str:
    if isinstance(given, str):
        return given.strip() or "default"
    values = {
        key: " ".join(map(str, value)) if isinstance(value, list) else value
        for key, value in plain(given).items()
    }
    label = ", ".join(f"{key}={value}" for key, value in values.items()) or "default"
    return label if len(label) <= _LONGEST_LABEL else f"set-up {number}"


def _measures(setup: BarSetup, chunk: Chunk) -> dict[tuple[int | str, str], Any]:
    """Each game's figures, by who they are about and their name."""
    games = setup.by_field(setup.play(chunk))
    shots, hands = games["shots"], games["hands"].max(axis=0)
    drinks = games["strong_shots"] * setup.beers.drinks_per_shot
    drinking = {"shots": shots, "standard_drinks": drinks, "over_threshold": games["over"]}
    found: dict[tuple[int | str, str], Any] = {
        (seat, name): by_seat[seat]
        for seat in range(len(shots))
        for name, by_seat in (drinking | {"win": games["win"]}).items()
    }
    found |= {(HEAVIEST, name): by_seat.max(axis=0) for name, by_seat in drinking.items()}
    found["table", "shots_per_player"] = shots.mean(axis=0)
    found["table", "cans_left_over"] = setup.cans_left(shots.sum(axis=0))
    found["table", "hands"] = hands
    found["table", "hours"] = hands * setup.minutes_per_hand / 60
    return found


def _least_change(setup: BarSetup, measure: str) -> float:
    """What one more shot, hand or win changes a measure by."""
    sizes = {
        "standard_drinks": setup.beers.drinks_per_shot,
        "shots_per_player": 1 / len(setup.drinkers),
        "cans_left_over": setup.beers.cans_per_shot,
        "hours": setup.minutes_per_hand / 60,
    }
    return sizes.get(measure, 1)


@dataclass(frozen=True)
class _Pairing:
    """Its tally has sums and squares, of values, baselines and differences, for each of `rows`."""

    setups: Sequence[BarSetup]

    @property
    def chunk_range(self) -> tuple[int, int]:
        return 200, max(1, min(each.games_per_chunk for each in self.setups) // len(self.setups))

    def _in_baseline(self, number: int, who: int | str) -> int | str:
        """Someone is compared with themself, wherever they sit. Newcomers pair up in order."""
        if isinstance(who, str):
            return who
        before, now = self.setups[0].names, self.setups[number].names
        replaced = (name for name in before if name not in now)
        return [before.index(name if name in before else next(replaced)) for name in now][who]

    @cached_property
    def rows(self) -> list[tuple[int, int | str, str]]:
        """A set-up's number, who, and the measure. Seats pair up at tables of one size."""
        first = self.setups[0]
        keys = _measures(first, Chunk(self, 0, 0, 0))
        return [
            (number, who, measure)
            for number, setup in enumerate(self.setups[1:], 1)
            for who, measure in keys
            if isinstance(who, str) or len(setup.drinkers) == len(first.drinkers)
        ]

    @cached_property
    def _baseline_keys(self) -> list[tuple[int | str, str]]:
        return [(self._in_baseline(number, who), name) for number, who, name in self.rows]

    def __call__(self, chunk: Chunk) -> Tally:
        found, rows = [_measures(setup, chunk) for setup in self.setups], self.rows
        values = np.array([found[number][who, name] for number, who, name in rows], float)
        baselines = np.array([found[0][key] for key in self._baseline_keys], float)
        parts = np.stack([values, baselines, values - baselines])
        return np.stack([parts.sum(axis=-1), (parts * parts).sum(axis=-1)], axis=1)

    def estimates(self, tally: Tally, count: int) -> tuple[Estimate, Estimate, Estimate]:
        """The values, the baseline's values, and their differences."""
        rows = self.rows
        least = np.array([_least_change(self.setups[number], name) for number, _, name in rows])
        value, baseline = (mean_estimate(s[0], s[1], count, step=least) for s in tally[:2])
        # A game that takes another course ends about as far off as an unrelated game would.
        spread = np.sqrt(count) * np.maximum(value.stderr, baseline.stderr)
        differs = np.array([self.setups[number] != self.setups[0] for number, *_ in rows])
        step = np.fmax(least, spread) * differs
        return value, baseline, mean_estimate(tally[2, 0], tally[2, 1], count, len(rows), step=step)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        of_shots = [measure == "shots" for *_, measure in self.rows]
        return float(self.estimates(tally, count)[2].stderr[of_shots].max())


@analysis(
    command="setups",
    subject="Drinking games",
    games="Bar Limit",
    examples=[
        "beers=6 'beers=2 4 6 12'",
        "default winner_shot=off 'target=leader, assign_share=1' --common tolerance=18+-4",
    ],
    results=results.COMPARE_SETUPS,
)
def compare_setups(
    setups: Annotated[
        Sequence[SetupLike] | Mapping[str, SetupLike],
        Option(
            "Set-ups, each as arguments of expected_shots: 'beers=2 4 6, limit=pot', or in Python "
            "also a dict. A dict of them gives their names. The first is the baseline.",
            many=True,
        ),
    ],
    *,
    players: Players = None,
    common: Annotated[SetupLike, Option("Arguments for every set-up that lacks its own.")] = "",
    games: Games = None,
    precision: Annotated[
        float | None, Option("Play until every difference in shots has this standard error.")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """What changes between set-ups of Bar Limit, played on the same cards.

    Returns
    -------
    DataFrame
        One row per `setup` after the first, `player` and `measure`, with its `value`, the
        `baseline_value`, and their `difference` with its error. The 95% intervals are
        simultaneous, and a difference is `decided` if its interval excludes zero. Besides each
        seat, there are rows for the heaviest drinker and the table.

    Examples
    --------
    >>> setups = {"communist": {"beers": 6}, "capitalist": {"beers": [2, 4, 6, 12]}}
    >>> result = compare_setups(setups, games=500, seed=1).set_index(["player", "measure"])
    >>> bool(result["ci_low"]["player 4", "win"] > 0)
    True
    """
    if not is_list(setups) and not isinstance(setups, Mapping):
        raise InputError(f"Give the set-ups as a list or a dict, not {quoted(setups)}.")
    whole_number("The number of set-ups", len(setups), 2, MAX_SETUPS)
    given = list(setups.values() if isinstance(setups, Mapping) else setups)
    shared = {"players": players} | _settings(common)
    settings = [_filled_in(_settings(each), shared) for each in given]
    labels = numbered(
        [str(name) for name in setups]
        if isinstance(setups, Mapping)
        else [_label(number, each) for number, each in enumerate(given, 1)]
    )
    tables = []
    for label, each in zip(labels, settings, strict=True):
        try:
            tables.append(BarSetup.read(each.pop("players"), each))
        except InputError as error:
            raise InputError(f"In the set-up {quoted(label)}: {error}") from error.__cause__
    entries = [entry for setup in tables for entry in setup.entries]
    stop = Stop.checked("games", games, precision, default_count(DEFAULT_GAMES, entries))
    run = Run.checked(seed, threads, progress).on_one_thread_if(any(t.runs_python for t in tables))

    def answer(executor: Executor) -> Answer:
        pairing = _Pairing(tables)
        tally, count = executor.sample("games", pairing, stop)
        value, baseline, gap = pairing.estimates(tally, count)
        rows, names = pairing.rows, [setup.names for setup in tables]
        columns = {
            "setup": [labels[number] for number, *_ in rows],
            "baseline": labels[0],
            "player": [who if isinstance(who, str) else names[n][who] for n, who, _ in rows],
            "measure": [measure for *_, measure in rows],
            **gap.columns("difference"),
            "decided": gap.excludes_zero,
            **side_columns(
                {"value": value, "baseline_value": baseline}, games=count, method="sample"
            ),
        }
        records = {label: setup.record for label, setup in zip(labels, tables, strict=True)}
        parts = {part: {k: each[part] for k, each in records.items()} for part in tables[0].record}
        return Answer(columns, results.COMPARE_SETUPS, **parts)

    return Job(answer, run)
