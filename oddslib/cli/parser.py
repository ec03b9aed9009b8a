"""The commands and their flags, made from the declared analyses."""

import argparse
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn

from oddslib._version import VERSION
from oddslib.analysis.declaration import ANALYSES, Analysis
from oddslib.cli.output import FORMATS, write_result
from oddslib.errors import InputError
from oddslib.options import Option, Parameter, from_text, parameters_of


class Command(NamedTuple):
    name: str
    summary: str
    examples: Sequence[str]
    add_flags: Callable[[argparse.ArgumentParser], None]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments") and " -" not in message:
            message += ". Put quotes round cards or a range with spaces"
        raise InputError(f"{message}. See '{self.prog} --help'.")


def _value(option: Option, text: str) -> Any:
    value = from_text(option, text)
    if option.kind is float and "," in text:
        advice = "Write it without commas" + ", and put spaces between values" * option.many
        raise argparse.ArgumentTypeError(f"{text!r} is not a number. {advice}")
    return value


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
        settings["type"] = partial(_value, option)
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
        from oddslib import plots

        plots.check_plot_path(plot)
    result = analysis.function(**_arguments(analysis.parameters, given))
    write_result(result, analysis.display(result.columns), format, "seed" in given)
    if plot is not None:
        plots.save_figure(plots.figure_for(result), plot)
    return 0


def _add_flags(
    parser: argparse.ArgumentParser, parameters: Sequence[Parameter], handler: Callable[..., int]
) -> None:
    for parameter in parameters:
        add_parameter(parser, parameter)
    parser.set_defaults(handler=handler)


def _add_format(parser: argparse.ArgumentParser) -> None:
    help = "A table for people (the default), or every column as data."
    parser.add_argument("--format", choices=FORMATS, type=str.lower, default="table", help=help)


def _analysis_flags(analysis: Analysis, parser: argparse.ArgumentParser) -> None:
    _add_flags(parser, analysis.parameters, partial(_answer, analysis))
    _add_format(parser)
    parser.add_argument("--plot", metavar="FILE", help="Also draw it, as .png, .svg or .pdf.")


def _run_flags(parser: argparse.ArgumentParser) -> None:
    from oddslib.cli.studies import run
    from oddslib.studies.batches import RUN_PARAMETERS

    _add_flags(parser, RUN_PARAMETERS, run)
    _add_format(parser)


def _report_flags(parser: argparse.ArgumentParser) -> None:
    from oddslib.report.writing import REPORT_PARAMETERS, write_report

    def report(**given: Any) -> int:
        print(write_report(**given))
        return 0

    _add_flags(parser, REPORT_PARAMETERS, report)


def all_commands() -> list[Command]:
    runs = ["study.toml --out results", "spots.xlsx --dry-run", "study.toml --workers 8"]
    reports = ["results --out report.html", "before after --out comparison.md"]
    return [
        *sorted(
            Command(each.command, each.summary, each.examples, partial(_analysis_flags, each))
            for each in ANALYSES.values()
        ),
        Command("run", "Run a study, or a table of spots, into a folder.", runs, _run_flags),
        Command("report", "Write a report on result folders.", reports, _report_flags),
    ]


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
        epilog=_examples([f"{each.name} {each.examples[0]}" for each in commands]),
        **style,
    )
    parser.add_argument("--version", action="version", version=f"oddslib {VERSION}")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary, examples, add_flags in commands:
        epilog = _examples([f"{name} {example}" for example in examples])
        own = choices.add_parser(name, help=summary, description=summary, epilog=epilog, **style)
        if name in arguments:
            add_flags(own)
    return parser
