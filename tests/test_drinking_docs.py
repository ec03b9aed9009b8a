"""The examples in the drinking games' manual."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from oddslib.cli import main

PAGE = (Path(__file__).parents[1] / "docs" / "drinking.md").read_text(encoding="utf-8")


def test_the_python_examples_give_what_they_show():
    examples = doctest.DocTestParser().get_doctest(PAGE.replace("```", ""), {}, "drinking", "", 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    failed, tried = runner.run(examples)
    assert tried
    assert not failed


@pytest.mark.parametrize("command", re.findall(r"(?m)(?:^|`)oddslib (s\w[^`\n]*--[^`\n]*)", PAGE))
def test_the_commands_run(command, capsys):
    assert main([*shlex.split(command), "--games", "10"]) == 0
    assert "95% interval" in capsys.readouterr().out
