"""A program that follows the docs of release 0.2.0 still works, and its answers mean the same."""

import contextlib
import inspect
import json
import math
import shlex
import zipfile
from pathlib import Path

import pytest
import released
from expected import TOLERATED_ERRORS
from reported import no_plots, parsed  # noqa: F401

import oddslib as ol
from oddslib.cli.parser import build_parser
from oddslib.describing.result import Result

DATA = Path(__file__).parent / "data"
RELEASE = json.loads((DATA / "release-0.2.0.json").read_bytes())
# The arguments whose defaults have changed on purpose. The changelog has the upgrade steps.
NEW_DEFAULTS = {
    **dict.fromkeys(["Drinker", "Shrinker"], ("strategy", "tolerance")),
    **dict.fromkeys(
        ["expected_shots", "best_play", "plan_night"], ("tolerance", "can_oz", "shot_oz")
    ),
    **dict.fromkeys(["solve", "solve_spot"], ("bets", "raises", "players")),
    "action_values": ("strategies",),
    "discard_values": ("opponents",),
}
UNDOCUMENTED_ATTRS = {"shopping"}
# The docs make a solution only with `solve` and `load_solution`.
RELEASE["signatures"]["Solution"] = None
# The chart takes a long time, however few its trials.
QUICK = [name for name in RELEASE["results"] if name != "shrinkage_chart-kind"]
POSITIONAL = {inspect.Parameter.POSITIONAL_ONLY.name, inspect.Parameter.POSITIONAL_OR_KEYWORD.name}


@pytest.fixture(scope="module")
def signatures():
    return released.signatures()


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """The result folder that the release wrote."""
    with zipfile.ZipFile(DATA / "results-0.2.0.zip") as archive:
        archive.extractall(folder := tmp_path_factory.mktemp("stored"))
    return folder


@pytest.mark.parametrize("name", sorted({name.split(".")[0] for name in RELEASE["signatures"]}))
def test_every_name_keeps_its_members_arguments_and_defaults(name, signatures):
    for member, before in RELEASE["signatures"].items():
        if member.split(".")[0] != name:
            continue
        assert member in signatures
        if before is None:
            continue
        now = {each[0]: each for each in signatures[member]}
        for place, (argument, kind, default) in enumerate(before):
            assert argument in now, member
            if argument not in NEW_DEFAULTS.get(member, ()):
                assert default in (None, now[argument][2]), (member, argument)
            if kind in POSITIONAL:
                assert signatures[member][place][:2] == [argument, kind], member
        known = {argument for argument, _, _ in before}
        required = {each[0] for each in now.values() if each[2] is None and "VAR" not in each[1]}
        assert required <= known, member


@pytest.mark.parametrize("command", RELEASE["flags"])
def test_every_command_keeps_its_flags(command):
    now = released.flags(command)
    for flag, count in RELEASE["flags"][command].items():
        # It may come to take several values, unless it could then swallow an argument after it.
        may_widen = not flag.startswith("-") or "argument 1" not in now
        wider = {None: ("+", "?", "*"), "+": ("*",)}.get(count, ()) if may_widen else ()
        assert now.get(flag, "missing") in (count, *wider), flag


@pytest.mark.parametrize("command", RELEASE["commands"])
def test_every_command_in_the_docs_is_accepted(command):
    words = shlex.split(command, comments=True)
    assert build_parser(words).parse_args(words).handler


@pytest.mark.parametrize("page", RELEASE["examples"])
def test_every_example_in_the_docs_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for source, fails in RELEASE["examples"][page]:
        # What was refused may since have been allowed.
        with contextlib.suppress(*[ol.InputError] * fails):
            exec(source, names)
    assert names["ol"] is ol


@pytest.mark.parametrize("name", QUICK)
def test_every_result_keeps_its_columns_and_their_meaning(name, stored, tmp_path):
    before, hands = RELEASE["results"][name], (stored / "hands.phhs").read_text()
    table = released.run(tmp_path, hands, {name: released.ANALYSES[name]})[name]
    assert set(before["attrs"]) - UNDOCUMENTED_ATTRS <= set(table.attrs)
    assert set(before["columns"]) <= set(table.columns)
    if released.COLUMNS_ONLY.match(name):
        return
    result = Result.read(table)
    labels = [released.values_of(table[column]) for column in before["labels"]]
    rows = list(zip(*labels, strict=True)) or [()]
    for place, label in enumerate(list(zip(*before["labels"].values(), strict=True)) or [()]):
        if label not in rows and name in (
            "expected_shots-shots",
            "expected_shots-hand",
            "plan_night-cans",
        ):
            continue  # How far a scale reaches is chance.
        row = rows.index(label)
        for column, (values, errors) in before["estimates"].items():
            error = math.hypot(errors[place], result.stderr(column)[row])
            if values[place] is not None and not math.isnan(error):
                expected = pytest.approx(values[place], abs=TOLERATED_ERRORS * error + 1e-6)
                assert table[column][row] == expected, (column, label)


@pytest.mark.usefixtures("no_plots")
def test_its_result_folder_opens_and_reports_whole(stored, tmp_path):
    tables = ol.load_results(stored)
    for name, before in RELEASE["results"].items():
        assert list(tables[name].columns) == before["columns"]
        assert Result.read(tables[name]).shape.name == name.rstrip("-23").replace("-", "/")
    page = parsed(ol.write_report(stored, tmp_path / "report.html"))
    assert len(page.select("article table")) == len(page.select("#answer li")) == len(tables)
    assert "The table has" not in page.select_one("#answer").get_text()
