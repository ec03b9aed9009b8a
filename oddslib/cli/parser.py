"""The commands and their flags, made from the declared analyses."""

import argparse
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

from oddslib._version import VERSION
from oddslib.cli import studies
from oddslib.cli.output import FORMATS, write_result
from oddslib.declaration import ANALYSES, Analysis, Parameter, from_text, parameters_of
from oddslib.errors import InputError
from oddslib.plots import check_plot_path, figure_for, save_figure
from oddslib.report.writing import REPORT_PARAMETERS
from oddslib.studies.batches import RUN_PARAMETERS

_RUN_EXAMPLES = ("study.toml --out results", "spots.xlsx --dry-run", "study.toml --workers 8")
_REPORT_EXAMPLES = ("results --out report.html", "before after --out comparison.md")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def add_parameter(parser: argparse.ArgumentParser, parameter: Parameter) -> None:
    """Add a flag. Values are checked by the analysis, and its defaults are left to it."""
    option = parameter.option
    if option.fields:
        for field in parameters_of(option.fields):
            add_parameter(parser, field)
        return
    settings: dict[str, Any] = {"help": parameter.help.replace("%", "%%")}
    if option.kind is bool and not option.many:
        settings["action"] = argparse.BooleanOptionalAction
    else:
        settings["type"] = partial(from_text, option)
        settings["nargs"] = "+" if option.many else None
    if parameter.required:
        parser.add_argument(parameter.name, **settings)
        return
    if option.choices:
        settings["metavar"] = "NAME"
        settings["help"] += f" One of: {', '.join(option.choices)}."
    elif option.kind is float:
        settings["metavar"] = "N"
    elif option.kind is bool and option.many:
        settings["metavar"] = "YES|NO"
    spellings = dict.fromkeys([f"--{parameter.name.replace('_', '-')}", f"--{parameter.name}"])
    parser.add_argument(*spellings, dest=parameter.name, default=argparse.SUPPRESS, **settings)


def _examples(lines: Sequence[str]) -> str:
    return "examples:\n" + "\n".join(f"  oddslib {line}" for line in lines)


def add_command(
    commands: Any, name: str, summary: str, examples: Sequence[str]
) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        name,
        help=summary,
        description=summary,
        epilog=_examples([f"{name} {example}" for example in examples]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        # A shortened flag could stop working when another flag is added.
        allow_abbrev=False,
    )
    return parser


def _arguments(parameters: Sequence[Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    arguments = {}
    for parameter in parameters:
        name, option = parameter.name, parameter.option
        if option.fields:
            arguments[name] = _arguments(parameters_of(option.fields), given)
        elif name in given:
            single = option.or_one and len(given[name]) == 1
            arguments[name] = given[name][0] if single else given[name]
    return arguments


def _answer(analysis: Analysis, /, format: str, plot: str | None, **given: Any) -> int:
    if plot is not None:
        check_plot_path(plot)
    result = analysis.function(**_arguments(analysis.parameters, given))
    write_result(result, analysis.display(result.columns), format, "seed" in given)
    if plot is not None:
        save_figure(figure_for(result), plot)
    return 0


def _add_format(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--format",
        choices=FORMATS,
        type=str.lower,
        default="table",
        help="A table for people (the default), or every column as data.",
    )


def build_parser() -> argparse.ArgumentParser:
    analyses = sorted(ANALYSES.values(), key=lambda analysis: analysis.command)
    parser = _Parser(
        prog="oddslib",
        description="Fast poker odds with honest error bars.",
        epilog=_examples(
            [
                *(f"{each.command} {each.examples[0]}" for each in analyses),
                f"run {_RUN_EXAMPLES[0]}",
                f"report {_REPORT_EXAMPLES[0]}",
            ]
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"oddslib {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for analysis in analyses:
        command = add_command(commands, analysis.command, analysis.summary, analysis.examples)
        for parameter in analysis.parameters:
            add_parameter(command, parameter)
        _add_format(command)
        command.add_argument(
            "--plot", metavar="FILE", help="Also draw the result, as .png, .svg or .pdf."
        )
        command.set_defaults(handler=partial(_answer, analysis))
    command = add_command(commands, "run", "Run a study or a table of spots.", _RUN_EXAMPLES)
    for parameter in RUN_PARAMETERS:
        add_parameter(command, parameter)
    _add_format(command)
    command.set_defaults(handler=studies.run)
    command = add_command(commands, "report", "Write a report on result folders.", _REPORT_EXAMPLES)
    for parameter in REPORT_PARAMETERS:
        add_parameter(command, parameter)
    command.set_defaults(handler=studies.report)
    return parser
