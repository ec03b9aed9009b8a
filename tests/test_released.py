"""A program written against release 0.1.0 still works, and gets the same numbers."""

import inspect
import json
import math
import re
from pathlib import Path

import pytest
import released
from expected import TOLERATED_ERRORS

RELEASE = json.loads((Path(__file__).parent / "data" / "release-0.1.0.json").read_bytes())
# Errors and intervals may be corrected, and so may the verdicts that rest on them.
CORRECTABLE = re.compile(r"(.*_)?(stderr|ci_low|ci_high)|decided|could_be_best")
POSITIONAL = {inspect.Parameter.POSITIONAL_ONLY.name, inspect.Parameter.POSITIONAL_OR_KEYWORD.name}


@pytest.fixture(scope="module")
def signatures():
    return released.signatures()


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    """A folder with the hand history that `replay` reads."""
    folder = tmp_path_factory.mktemp("released")
    released.result_of(next(call for call in RELEASE["results"] if "out=" in call), folder)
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


def test_the_record_has_a_call_of_every_analysis():
    analyses = {name for name, each in RELEASE["signatures"].items() if "progress" in str(each)}
    called = {call.partition("(")[0] for call in RELEASE["results"]}
    assert analyses - called == {"run_study"}


@pytest.mark.parametrize("call", RELEASE["results"])
def test_every_result_keeps_its_columns_and_numbers(call, scratch):
    before, result = RELEASE["results"][call], released.result_of(call, scratch)
    now = released.record_of(result)
    assert set(before["attrs"]) <= set(now["attrs"])
    assert [name for name in now["columns"] if name in before["columns"]] == [*before["columns"]]
    assert now["rows"] == before["rows"]
    if call in released.SAMPLED_EQUITIES:
        old, new = before["columns"], now["columns"]
        for row, equity in enumerate(old["equity"]):
            error = math.hypot(old["stderr"][row], new["stderr"][row])
            assert abs(new["equity"][row] - equity) <= TOLERATED_ERRORS * error
        return
    for name, values in before["columns"].items():
        if not CORRECTABLE.fullmatch(name):
            close = [pytest.approx(v, 1e-9, 1e-12) if isinstance(v, float) else v for v in values]
            assert now["columns"][name] == close, name
