"""The commands and their flags, made from the declared analyses."""

import argparse
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, NoReturn

from oddslib._version import VERSION
from oddslib.analysis.declaration import ANALYSES, Analysis
from oddslib.cards.ranges import range_in_file
from oddslib.cli.output import FORMATS, print_out, write_answer
from oddslib.errors import InputError
from oddslib.files import checked_encoding
from oddslib.options import (
    Option,
    Parameter,
    check_parted,
    from_text,
    into_records,
    parameters_of,
    with_fields,
)
from oddslib.plots.drawing import figure_for
from oddslib.plots.files import plot_path, save_figure

# The subjects that lead the help. Any others follow them, and studies come last.
_FIRST_SUBJECTS = ("Odds", "Discards", "Strategy")
_STUDIES = "Studies and reports"
_HELP_WIDTH, _UNBROKEN_SPACE = 79, "\xa0"


class Command(NamedTuple):
    name: str
    summary: str
    examples: Sequence[str]
    add_flags: Callable[[argparse.ArgumentParser], None]
    subject: str
    games: str


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments") and " -" not in message:
            message += ". Put quotes round cards or a range with spaces"
        raise InputError(f"{message}. See '{self.prog} --help'.")

    def _print_message(self, message: str, file: Any = None) -> None:
        # argparse's own way of printing the help ignores a failure to write.
        print_out(message)


def _value(option: Option, text: str) -> Any:
    value = from_text(option.kind, text)
    if option.kind is float and "," in text:
        advice = "Write it without commas" + ", and put spaces between values" * option.many
        raise argparse.ArgumentTypeError(f"{text!r} is not a number. {advice}")
    if option.kind is float and re.fullmatch(r"0\d\d", text):
        raise argparse.ArgumentTypeError(
            f"{text!r} looks like part of a larger number. Write thousands without spaces"
        )
    if option.kind is float and re.fullmatch(r"[1-9]\d{0,2}\.000", text):
        whole = text.removesuffix(".000")
        raise argparse.ArgumentTypeError(f"{text!r} could be {whole}000 or {whole}. Write one")
    return value


def _add_parameter(parser: argparse.ArgumentParser, parameter: Parameter, by_place: bool) -> None:
    """Add a flag. Values are checked by the analysis, and its defaults are left to it."""
    option = parameter.option
    if option.command_default:
        parameter = replace(parameter, default=option.command_default)
        parser.set_defaults(**{parameter.name: option.command_default})
    settings: dict[str, Any] = {"help": parameter.help.replace("%", "%%")}
    if option.kind is bool and not option.many:
        settings["action"] = argparse.BooleanOptionalAction
    else:
        settings["type"] = partial(_value, option)
        settings["nargs"] = "+" if option.many else None
    if parameter.required and by_place:
        parser.add_argument(parameter.name, **settings)
        return
    if option.by_place:
        optional: dict[str, Any] = settings | {"nargs": "*" if option.many else "?"}
        parser.add_argument(parameter.name, default=argparse.SUPPRESS, **optional)
        settings["help"] = f"The same as {parameter.name}."
    if option.choices:
        settings["metavar"] = "NAME"
        settings["help"] += f" One of: {', '.join(option.choices)}."
    elif option.kind is float:
        settings["metavar"] = "N"
    elif option.kind is bool and option.many:
        settings["metavar"] = "YES|NO"
    settings["required"] = parameter.required
    spellings = dict.fromkeys([f"--{parameter.name.replace('_', '-')}", f"--{parameter.name}"])
    parser.add_argument(*spellings, dest=parameter.name, default=argparse.SUPPRESS, **settings)


def _examples(lines: Sequence[str]) -> str:
    return "examples:\n" + "\n".join(f"  oddslib {line}" for line in lines)


def _with_files_read(ranges: str | list[str], encoding: str) -> Any:
    if isinstance(ranges, list):
        return [_with_files_read(text, encoding) for text in ranges]
    return range_in_file(ranges, encoding) or ranges


def _answer(analysis: Analysis, /, format: str, plot: str | None, **given: Any) -> int:
    path = None if plot is None else plot_path(plot)
    if encoding := checked_encoding(given.pop("range_encoding", None)):
        for name in (p.name for p in analysis.parameters if p.option.ranges and p.name in given):
            given[name] = _with_files_read(given[name], encoding)
    result = analysis.function(**given)
    status = write_answer(result, format, "seed" in given)
    if path:
        save_figure(figure_for(result), path)
    return status


def _add_flags(
    parser: argparse.ArgumentParser, function: Callable[..., Any], handler: Callable[..., int]
) -> None:
    """A function's arguments become flags, and reach the handler as the function takes them."""
    parameters, by_place = parameters_of(function), True
    flags = [each for each in with_fields(parameters) if not each.option.fields]
    for parameter in flags:
        _add_parameter(parser, parameter, by_place)
        # A list takes all the words that follow, so what is required after it needs a flag.
        by_place = by_place and parameter.required and not parameter.option.many

    def handle(**given: Any) -> int:
        for name, option in ((each.name, each.option) for each in flags if each.name in given):
            if option.many:
                check_parted(option, given[name])
            if option.typed:
                given[name] = option.typed(" ".join(given[name]) if option.many else given[name])
            elif option.or_one and len(given[name]) == 1:
                given[name] = given[name][0]
        return handler(**into_records(parameters, given))

    parser.set_defaults(handler=handle)


def _add_format(parser: argparse.ArgumentParser) -> None:
    help = "A table for people (the default), or every column as data."
    parser.add_argument("--format", choices=FORMATS, type=str.lower, default="table", help=help)


def _analysis_flags(analysis: Analysis, parser: argparse.ArgumentParser) -> None:
    _add_flags(parser, analysis.function, partial(_answer, analysis))
    if any(parameter.option.ranges for parameter in analysis.parameters):
        help = "The encoding of range files, such as cp1251. Default: UTF-8, or else Windows-1252."
        parser.add_argument("--encoding", dest="range_encoding", metavar="NAME", help=help)
    _add_format(parser)
    parser.add_argument("--plot", metavar="FILE", help="Also draw it, as .png, .svg or .pdf.")


def _play_flags(parser: argparse.ArgumentParser) -> None:
    from oddslib.cli.practice import play
    from oddslib.coaching.sessions import practice

    _add_flags(parser, practice, play)


def _run_flags(parser: argparse.ArgumentParser) -> None:
    from oddslib.cli.studies import run
    from oddslib.studies.batches import run_study

    _add_flags(parser, run_study, run)
    _add_format(parser)


def _report_flags(parser: argparse.ArgumentParser) -> None:
    from oddslib.report.writing import write_report

    def report(**given: Any) -> int:
        print_out(f"{write_report(**given)}\n")
        return 0

    _add_flags(parser, write_report, report)


def all_commands() -> list[Command]:
    runs = ["study.toml --out results", "spots.xlsx --dry-run", "study.toml --workers 8"]
    reports = ["results --out report.html", "before after --out comparison.md"]
    analyses = [
        Command(a.command, a.summary, a.examples, partial(_analysis_flags, a), a.subject, a.games)
        for a in ANALYSES.values()
    ]
    run = "Run a study, or a table of spots, into a folder."
    play = "Play against any strategy, and see what each decision cost."
    plays = ["--players 6", "--game shrinkage --limit fixed --hands 10 --out session.phhs"]
    report = "Write a report on result folders."
    return [
        *sorted(analyses),
        Command("play", play, plays, _play_flags, "Strategy", "hold'em, Shrinkage"),
        Command("run", run, runs, _run_flags, _STUDIES, "any game"),
        Command("report", report, reports, _report_flags, _STUDIES, "any game"),
    ]


def _overview(commands: Sequence[Command]) -> str:
    """The commands under their subjects, each with its games, and then an example of each."""
    others = sorted({each.subject for each in commands} - {*_FIRST_SUBJECTS, _STUDIES})
    indent = max(len(each.name) for each in commands) + 4
    lines, examples = [], []
    for subject in (*_FIRST_SUBJECTS, *others, _STUDIES):
        own = [each for each in commands if each.subject == subject]
        lines += ["", f"{subject}:"]
        for each in own:
            text = f"{each.summary} [{each.games.replace(' ', _UNBROKEN_SPACE)}]"
            start = f"  {each.name}".ljust(indent)
            lines.append(textwrap.fill(start + text, _HELP_WIDTH, subsequent_indent=" " * indent))
        examples += [f"{each.name} {each.examples[0]}" for each in own]
    return "\n".join([*lines[1:], "", _examples(examples)]).replace(_UNBROKEN_SPACE, " ")


def build_parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    """Only a command that `arguments` name gets its flags, so the others cost no time."""
    style: dict[str, Any] = {
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        # A shortened flag could stop working when another flag is added.
        "allow_abbrev": False,
    }
    commands = all_commands()
    parser = _Parser(
        prog="oddslib",
        description="Fast poker odds with honest error bars.",
        epilog=_overview(commands),
        **style,
    )
    parser.add_argument("--version", action="version", version=f"oddslib {VERSION}")
    choices = parser.add_subparsers(
        metavar="COMMAND", required=True, help="One of those below. Each has its own --help."
    )
    for name, summary, examples, add_flags, _, games in commands:
        epilog = _examples([f"{name} {example}" for example in examples])
        own = choices.add_parser(
            name, description=f"{summary}\nIt is for {games}.", epilog=epilog, **style
        )
        if name in arguments:
            add_flags(own)
    return parser
