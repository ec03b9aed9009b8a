"""Reading a study: from TOML, from a table of spots, or from the same keys in Python."""

import dataclasses
import math
import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from oddslib.analysis.declaration import ANALYSES
from oddslib.drinking.friends import columns_of_friends
from oddslib.errors import InputError, is_list, listed, quoted, read_path, suggestion, within
from oddslib.files import (
    MAX_NESTING,
    checked_encoding,
    decoded,
    parsed_toml,
    read_bytes,
    too_deeply_nested,
)
from oddslib.montecarlo.options import checked_seed
from oddslib.options import plain
from oddslib.spreadsheets.frames import is_frame
from oddslib.strategies.custom import Strategy
from oddslib.studies.row_tables import FRAME_NAME, Rows, read_rows
from oddslib.studies.strategy_sweeps import split_sweep, with_parameters_set
from oddslib.studies.study import (
    LONGEST_NAME,
    UNSAFE_IN_NAME,
    Point,
    Question,
    Study,
    options_of,
)
from oddslib.studies.sweeps import crossed

MAX_STUDY_BYTES = 10_000_000
MAX_ANALYSES = 1000
_STUDY_KEYS = ("title", "description", "answer", "sheet", "seed", "analyses")
_OWN_KEYS = ("kind", "title", "description", "sweep", "table")


def read_study(given: Any, encoding: str | None = None) -> Study:
    """`encoding` is that of the files that it names, and of a study file that is not UTF-8."""
    encoding = checked_encoding(encoding)
    if is_frame(given):
        given = {"analyses": {"spots": {"table": given}}}
    if isinstance(given, Mapping):
        keys, frames = _without_frames(given)
        _check_values(keys, [], 1)
        return _from_keys(plain(keys), None, frames, encoding)
    path = read_path(given, "the study")
    if path.suffix.lower() != ".toml":
        name = UNSAFE_IN_NAME.sub("_", path.stem[:LONGEST_NAME])
        question = _question(name, {"table": os.path.abspath(path)}, Path(), None, encoding)
        shown = {"analyses": {name: {"table": path.name}}}
        return Study(name, [question], path=path, given=shown)
    encodings = ("utf-8", encoding) if encoding else ()
    text = decoded(read_bytes(path, MAX_STUDY_BYTES), path.name, *encodings)
    keys = parsed_toml(text, path.name)
    with within(f"In {path.name}"):
        return _from_keys(keys, path, {}, encoding)


def _without_frames(given: Mapping[str, Any]) -> tuple[Mapping[str, Any], dict[str, Any]]:
    """A study with a name in place of each table that is a DataFrame, and those by analysis."""
    analyses = given.get("analyses")
    if not isinstance(analyses, Mapping):
        return given, {}
    named, frames = dict(analyses), {}
    for name, keys in analyses.items():
        if isinstance(keys, Mapping) and is_frame(keys.get("table")):
            frames[str(name)], named[name] = keys["table"], {**keys, "table": FRAME_NAME.name}
    return {**given, "analyses": named}, frames


def _check_values(given: Any, keys: list[str], depth: int) -> None:
    """Refuse what would change on its way to plain data, or never get there."""
    if depth > MAX_NESTING:
        raise too_deeply_nested("The study holds itself, or")
    place = ".".join(keys)
    if isinstance(given, float) and not math.isfinite(given):
        raise InputError(f"{place} must be a finite number, not {given}.")
    if isinstance(given, Strategy) and vars(given):
        raise InputError(
            f"{place} has a {type(given).__name__} with settings of its own, which a study cannot "
            "keep. Give it as text, such as 'module:Class,key=value', or put them in a subclass."
        )
    if dataclasses.is_dataclass(given) and not isinstance(given, type):
        given = {each.name: getattr(given, each.name) for each in dataclasses.fields(given)}
    if isinstance(given, Mapping):
        for key, value in given.items():
            _check_values(value, [*keys, str(key)], depth + 1)
    elif is_list(given) and not isinstance(given, type):
        for value in given:
            _check_values(value, keys, depth + 1)


def _check_keys(given: Mapping[str, Any], known: Collection[str], place: str) -> None:
    for key in given:
        if key not in known:
            hint = suggestion(key, known) or f" It takes {listed(known, 'and')}."
            raise InputError(f"There is no key {quoted(key)} in {place}.{hint}")


def _text(given: Mapping[str, Any], key: str, place: str = "") -> str:
    if not isinstance(text := given.get(key, ""), str):
        raise InputError(f"{place}{key} must be text, not {quoted(text)}.")
    return text


def _from_keys(
    given: Mapping[str, Any], path: Path | None, frames: Mapping[str, Any], encoding: str | None
) -> Study:
    _check_keys(given, _STUDY_KEYS, "the top of the study")
    analyses = given.get("analyses")
    if not isinstance(analyses, Mapping) or not analyses:
        raise InputError(
            "A study needs one or more named analyses. Start each with a line such as "
            '[analyses.my_name], and then kind = "equity".'
        )
    if len(analyses) > MAX_ANALYSES:
        raise InputError(f"A study has a limit of {MAX_ANALYSES:,} analyses. Use a sweep.")
    names = [name.casefold() for name in analyses]
    for name in analyses:
        if not 0 < len(name) <= LONGEST_NAME or UNSAFE_IN_NAME.search(name):
            raise InputError(
                f"An analysis's name is its file's name, and {quoted(name)} cannot be one. Use up "
                f"to {LONGEST_NAME} letters, digits, dashes and underscores."
            )
        if names.count(name.casefold()) > 1:
            raise InputError(f"Two analyses are named {name!r} but for letter case. Rename one.")
    _text(given, "answer")
    _text(given, "sheet")
    folder = path.parent if path else Path()
    return Study(
        _text(given, "title") or (path.stem if path else ""),
        [
            _question(name, keys, folder, frames.get(name), encoding)
            for name, keys in analyses.items()
        ],
        _text(given, "description"),
        None if given.get("seed") is None else checked_seed(given["seed"]),
        path,
        plain(given),
    )


def _kind(given: Any, place: str) -> str:
    kinds = {name: a.name for a in ANALYSES.values() for name in (a.name, a.command)}
    if not isinstance(given, str) or given.lower() not in kinds:
        hint = suggestion(given, kinds) or f" The kinds are {listed(sorted(ANALYSES), 'and')}."
        problem = "is missing" if given is None else f"cannot be {quoted(given)}"
        raise InputError(f"{place}.kind {problem}.{hint}")
    return kinds[given.lower()]


def _question(name: str, given: Any, folder: Path, frame: Any, encoding: str | None) -> Question:
    place = f"analyses.{name}"
    if not isinstance(given, Mapping):
        raise InputError(f"{place} must be a table of keys, under a line [{place}].")
    if "kind" not in given and "table" not in given:
        for key in given:
            if hint := suggestion(key, ["kind"], 0.7):
                raise InputError(f"There is no key {quoted(key)} in {place}.{hint}")
    kind = None if "table" in given and "kind" not in given else _kind(given.get("kind"), place)
    table = folder / read_path(given["table"], f"{place}.table") if "table" in given else None
    if not isinstance(sweep := given.get("sweep", {}), Mapping):
        raise InputError(f"{place}.sweep must be a table of keys, not {quoted(sweep)}.")
    rows = Rows(kind or "", [], [Point({})], set())
    if table:
        source = table if frame is None else frame
        if friends := _friends_in(source, kind, encoding):
            if "players" in given:
                raise InputError(f"{place}.table lists the players, so leave out players.")
            given, rows = {**given, "players": friends}, rows._replace(kind=kind or "plan_night")
            table = None
        else:
            rows = read_rows(source, kind, encoding, {**given, **sweep})
    analysis, options = ANALYSES[rows.kind], options_of(rows.kind)
    for parameter in analysis.parameters:
        if parameter.option.files == "written" and parameter.name in {*given, *sweep}:
            raise InputError(
                f"{place}.{parameter.name} would write a file, and a study writes only in its "
                "result folder. Leave it out.",
                argument=parameter.name,
            )
    _check_keys(given, [*options, *_OWN_KEYS], place)
    sweep, targets = split_sweep(sweep, options, f"{place}.sweep")
    _check_keys(sweep, [*options, *targets], f"{place}.sweep")
    if "by" in {*sweep, *rows.arguments}:
        raise InputError(
            f"{place} varies 'by', which changes the columns. Use an analysis for each."
        )
    for key in sweep.keys() & {*given, *rows.arguments} - {*_OWN_KEYS}:
        raise InputError(f"{place} gives {key} and sweeps it too. Keep one of them.")
    for parameter in analysis.parameters:
        if parameter.required and parameter.name not in {*given, *sweep, *rows.arguments}:
            raise InputError(f"{place} needs {parameter.name}. {parameter.help}")
    points = crossed(rows.points, sweep, place)
    labels = [*(f"{label} (carried)" if label in sweep else label for label in rows.labels), *sweep]

    fixed = {key: value for key, value in given.items() if key not in _OWN_KEYS}
    if encoding and "encoding" in options:
        fixed.setdefault("encoding", encoding)
    if targets := {key: targets[key] for key in sweep if key in targets}:
        points = [with_parameters_set(point, fixed, targets) for point in points]
    for key, value in fixed.items():
        if isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"{place}.{key} must be a finite number, not {value}.")
    title = _text(given, "title", f"{place}.")
    _text(given, "description", f"{place}.")
    grid = len(points) // len(rows.points)
    return Question(name, analysis.name, fixed, title, points, labels, table, grid)


def _friends_in(source: Any, kind: str | None, encoding: str | None) -> dict[str, Any] | None:
    """A table's columns, if its rows are the people at one game and not a point each."""
    analysis = ANALYSES[kind or "plan_night"]
    # With no kind it may be a long table of spots, which should not be read twice.
    is_long = isinstance(source, Path) and source.is_file() and source.stat().st_size > 100_000
    if analysis.subject != "Drinking games" or (is_long and not kind):
        return None
    return columns_of_friends(source, {*options_of(analysis.name), "hand", "player1"}, encoding)
