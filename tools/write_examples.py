"""Rewrite the output of the examples in some pages, as is needed after `expert` is trained again.

The arguments are Markdown files. The default is the README. Read the changes before keeping them.
"""

import contextlib
import doctest
import io
import re
import shlex
import sys
import tempfile
from pathlib import Path

from oddslib.cli import main

_CONSOLE = re.compile(r"(?s)(```console\n\$ oddslib (.*?)\n).*?```")


class _Recorder(doctest.DocTestRunner):
    """Keeps what each example printed, where that is not what the page shows."""

    def __init__(self) -> None:
        super().__init__(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
        self.changed: list[tuple[doctest.Example, str]] = []

    def report_failure(self, out: object, test: object, example: doctest.Example, got: str) -> None:
        self.changed.append((example, got))


def with_python_output(page: str) -> str:
    recorder, lines = _Recorder(), page.splitlines(keepends=True)
    recorder.run(doctest.DocTestParser().get_doctest(page.replace("```", ""), {}, "page", "", 0))
    for example, got in reversed(recorder.changed):
        first = example.lineno + example.source.count("\n")
        lines[first : first + example.want.count("\n")] = [got]
    return "".join(lines)


def _with_command_output(block: re.Match[str]) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        if main(shlex.split(block[2])):
            sys.exit(f"This failed: oddslib {block[2]}")
    return f"{block[1]}{printed.getvalue()}```"


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or [Path(__file__).parents[1] / "README.md"]):
        text = path.read_text("utf-8")
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            text = _CONSOLE.sub(_with_command_output, with_python_output(text))
        path.write_text(text, "utf-8")
