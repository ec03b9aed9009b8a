"""Write docs/reference.md from the docstrings and the commands."""

import dataclasses
import inspect
import re
from pathlib import Path

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.cli.parser import all_commands
from oddslib.options import RUN_ARGUMENTS, Parameter, parameters_of

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
_COMMANDS = {name: each.command for name, each in ANALYSES.items()}
_COMMANDS |= {"practice": "play", "run_study": "run", "write_report": "report"}

_INTRODUCTION = """\
# Python and command reference

`make reference` writes this page from the code. `help(ol.NAME)` and `oddslib COMMAND --help` have
the same text, with examples. Only the names here are public.

## What every analysis shares

- It returns a plain DataFrame, with its inputs, seed, rules and the package version in `attrs`.
- Chances and pot shares run from 0 to 1.
- `stderr`, `ci_low` and `ci_high` belong to the headline column, and the interval is 95%. Another
  estimate's error is `<column>_stderr`. `method` is `exact` or `sample`.
- Bad input raises `InputError`, a `ValueError`.

| Argument | Meaning |
|---|---|
{running}

A command's flags are its function's arguments, with dashes or underscores. A required argument is
given without a flag, and the fields of `Rules` are flags of their own.

| Flag | Meaning |
|---|---|
| `--format table`, `csv` or `json` | A table for people, or every column as data |
| `--plot FILE` | Also draw the result, as `.png`, `.svg` or `.pdf` |

The exit status is 0, or 2 for bad input, 130 after Ctrl-C and 1 for any other failure.

## Index

| Name | Command | What it gives |
|---|---|---|
{index}
"""


def rows(parameters: list[Parameter]) -> str:
    def choices(parameter: Parameter) -> str:
        names = ", ".join(f"`{name}`" for name in parameter.option.choices)
        return f" One of {names}." if names else ""

    return "\n".join(f"| `{p.name}` | {p.help}{choices(p)} |" for p in parameters)


def call_of(name: str, thing: object) -> str:
    signature = inspect.signature(thing)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return name + str(signature.replace(parameters=bare, return_annotation=signature.empty))


def parts_of(thing: object) -> dict[str, str]:
    """A numpy-style docstring's parts by their headings. The first has none."""
    first, *rest = re.split(r"\n(\w+)\n-{3,}\n", inspect.getdoc(thing) or "")
    return {"": first.partition(">>>")[0], **dict(zip(rest[::2], rest[1::2], strict=True))}


def terms(text: str, heading: str) -> str:
    entries = re.findall(r"^(\S.*)\n((?: {4}.*\n?)+)", text, re.MULTILINE)
    lines = [
        f"| `{names.replace(', ', '`, `')}` | {' '.join(meaning.split())} |"
        for names, meaning in entries
    ]
    return "\n".join([f"| {heading} | Meaning |", "|---|---|", *lines])


def members(thing: type) -> str:
    fields = {f.name for f in dataclasses.fields(thing)} if dataclasses.is_dataclass(thing) else ()
    lines = [
        f"| `{name}` | {' '.join(doc.split(chr(10) * 2)[0].split())} |"
        for name, member in vars(thing).items()
        if name[0] != "_" and name not in fields and isinstance(member, property | type(members))
        if (doc := inspect.getdoc(member))
    ]
    return "\n".join(["| Member | Meaning |", "|---|---|", *lines]) if lines else ""


def section(name: str) -> str:
    thing, parts = getattr(ol, name), parts_of(getattr(ol, name))
    blocks = [f"### {name}"]
    if name not in ("BarView", "HandValue", "InputError", "SeatView", "Strategy"):
        blocks.append(f"`{call_of(name, thing)}`")
    blocks.append(parts[""].strip())
    if name in _COMMANDS:
        own = [
            p for p in parameters_of(thing) if p.name not in RUN_ARGUMENTS or name not in ANALYSES
        ]
        blocks.append(f"| Argument | Meaning |\n|---|---|\n{rows(own)}")
    elif "Parameters" in parts:
        blocks.append(terms(parts["Parameters"], "Argument"))
    if "Attributes" in parts:
        blocks.append(terms(parts["Attributes"], "Attribute"))
    if "Returns" in parts:
        blocks.append(inspect.cleandoc("\n" + parts["Returns"].partition("\n")[2]))
    if isinstance(thing, type):
        blocks.append(members(thing))
    for command in all_commands():
        if command.name == _COMMANDS.get(name):
            blocks.append("\n".join(f"    oddslib {command.name} {e}" for e in command.examples))
    return "\n\n".join(filter(None, blocks))


def page() -> str:
    functions = [name for name in ol.__all__ if name.islower()]
    classes = [name for name in ol.__all__ if not name.islower()]
    index = [
        f"| [`{name}`](#{name.lower()}) | {f'`{_COMMANDS[name]}`' if name in _COMMANDS else ''} | "
        f"{parts_of(getattr(ol, name))[''].splitlines()[0]} |"
        for name in functions + classes
    ]
    running = rows([p for p in ANALYSES["equity"].parameters if p.name in RUN_ARGUMENTS])
    blocks = [_INTRODUCTION.format(running=running, index="\n".join(index)).rstrip()]
    for heading, names in {"Functions": functions, "Classes": classes}.items():
        blocks += [f"## {heading}", *map(section, names)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
