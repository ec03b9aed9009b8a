"""The README and the manual say what the product does."""

import doctest
import re
import runpy
import shlex
from pathlib import Path

import pytest

from oddslib.cli import main
from oddslib.cli.parser import all_commands, build_parser

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
COMMANDS = "|".join(re.escape(command.name) for command in all_commands())


def found(pattern):
    return sorted({match for page in PAGES.values() for match in re.findall(pattern, page)})


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if ">>> " in page])
def test_python_examples_give_what_they_show(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(PAGES[name].replace("```", ""), {}, name, "", 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    failed, tried = runner.run(examples)
    assert tried
    assert not failed


@pytest.mark.parametrize(
    ("command", "output"), found(r"(?s)```console\n\$ oddslib (.*?)\n(.*?)```")
)
def test_commands_print_what_is_shown(command, output, capsys):
    assert main(shlex.split(command)) == 0
    assert capsys.readouterr().out == output


@pytest.mark.parametrize(
    "command", found(rf"(?m)(?:^|`)oddslib ((?:{COMMANDS}) (?!policy,)[^`\n>]+)")
)
def test_every_other_command_has_flags_that_exist(command):
    words = shlex.split(command, comments=True)
    assert build_parser(words).parse_args(words).handler


@pytest.mark.parametrize(
    "command", found(r"(?m)(?:^|`)oddslib (s(?:hots|etups|hrink-)[^`\n]*--.*?)(?:`|$)")
)
def test_the_drinking_commands_run(command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main([*shlex.split(command), "--games", "10"]) == 0
    assert "95% interval" in capsys.readouterr().out


def test_the_reference_is_up_to_date():
    written = runpy.run_path(str(ROOT / "tools" / "write_reference.py"))["page"]()
    assert PAGES["docs/reference.md"] == written, "run 'make reference'"


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "code", PAGES[name])
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', text):
        file, _, anchor = link.partition("#")
        target = (ROOT / name).parent / (file or Path(name).name)
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    assert [name for name in PAGES if f"]({name})" not in PAGES["README.md"]] == ["README.md"]


def test_imports_run_down_the_layout_table():
    rows = re.findall(r"(?m)^\| `oddslib/(\w+)/`", PAGES["docs/architecture.md"])
    package = ROOT / "oddslib"
    assert {*rows, "_ext"} == {path.parent.name for path in package.glob("*/__init__.py")}
    for place, row in enumerate(rows):
        source = "".join(path.read_text(encoding="utf-8") for path in (package / row).rglob("*.py"))
        source = re.sub(r"if TYPE_CHECKING:\n(    .*\n|\n)+", "", source)
        assert not set(re.findall(r"from oddslib\.(\w+)", source)) & set(rows[:place]), row
