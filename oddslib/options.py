"""Arguments: what each means, how text gives it, and how it is recorded."""

import dataclasses
import inspect
import math
import numbers
import os
import textwrap
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from oddslib.errors import InputError, is_list, quoted, suggestion

T = TypeVar("T")
Declared = TypeVar("Declared", bound=Callable[..., Any])

# Arguments that say how to run and not what to compute. The seed is recorded on its own.
RUN_ARGUMENTS = ("seed", "threads", "progress")
# A DataFrame this short, such as a sheet of friends, is recorded whole.
_MOST_RECORDED_ROWS = 20
_SWITCHES = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}


@dataclass(frozen=True)
class Option:
    """What an argument means, and how a command line gives it."""

    help: str
    # How typed text is read: as str, float or bool. By default the annotation's first type says.
    # A float option takes whole numbers too, and passes them on as they are.
    kind: type[Any] | None = None
    _: dataclasses.KW_ONLY
    # Whether it takes a list. With `or_one`, a list of one is passed as a single value.
    many: bool = False
    or_one: bool = False
    choices: Collection[str] = ()
    # A dataclass whose fields are given one by one, in place of this argument.
    fields: type | None = None
    # Whether it names files that the analysis reads or writes.
    files: Literal["read", "written"] | None = None
    # Whether it takes ranges, which may be in files. Its command then has --encoding.
    ranges: bool = False
    # Whether a command takes it without its flag too, although it may be left out.
    by_place: bool = False
    # Reads all that a command or a cell gives for it, where typed text has rules of its own.
    typed: Callable[[str], Any] | None = None
    # What a command passes when the flag is left out, in place of the function's default.
    command_default: str | None = None


@dataclass(frozen=True)
class Parameter:
    name: str
    option: Option
    default: Any

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty

    @property
    def help(self) -> str:
        default = " ".join(map(str, self.default)) if is_list(self.default) else self.default
        unset = self.required or default is None or default == ""
        return self.option.help + ("" if unset else f" Default: {default}.")


def option_of(annotation: Any) -> Option:
    """
    >>> from typing import Annotated
    >>> option_of(Annotated[Sequence[int] | None, Option("Counts.")]).kind
    <class 'float'>
    """
    first, option = get_args(annotation)
    while get_origin(first) in (Union, UnionType, Sequence):
        first = get_args(first)[0]
    kind = bool if first is bool else float if first in (int, float) else str
    found: Option = dataclasses.replace(option, kind=option.kind or kind)
    return found


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    return [
        Parameter(name, option_of(parameter.annotation), parameter.default)
        for name, parameter in inspect.signature(function).parameters.items()
    ]


def with_fields(parameters: Sequence[Parameter]) -> Iterator[Parameter]:
    """The parameters, with each record followed by its fields, which may be given on their own."""
    for parameter in parameters:
        yield parameter
        yield from parameters_of(parameter.option.fields) if parameter.option.fields else ()


def into_records(parameters: Sequence[Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments, with each field that was given on its own put into its record."""
    arguments = dict(given)
    for owner in (parameter for parameter in parameters if parameter.option.fields):
        for name in (name for name in given if name in owner.option.fields.__annotations__):
            record = arguments.get(owner.name) or {}
            if not isinstance(record, dict) or name in record:
                raise InputError(
                    f"Give {name} in {owner.name} or on its own, not both.", argument=owner.name
                )
            arguments[owner.name] = {**record, name: arguments.pop(name)}
    return arguments


def with_parameters(doc: str | None, parameters: Sequence[Parameter]) -> str:
    """Put a Parameters section into a docstring, before its other sections."""
    section = "Parameters\n----------\n" + "".join(
        f"{p.name}\n{textwrap.indent(textwrap.fill(p.help, 84), '    ')}\n" for p in parameters
    )
    text = inspect.cleandoc(doc or "")
    heading = next((h for h in ("Returns\n---", "Examples\n---") if h in text), None)
    return text.replace(heading, f"{section}\n{heading}", 1) if heading else f"{text}\n\n{section}"


def documented(declared: Declared) -> Declared:
    """Document a function's arguments, or a dataclass's fields, from their options."""
    declared.__doc__ = with_parameters(declared.__doc__, parameters_of(declared))
    return declared


def set_fields(record: object, checked: Mapping[str, Any]) -> None:
    """Finish making a frozen dataclass, with the checked forms of its fields."""
    for name, value in checked.items():
        object.__setattr__(record, name, value)


def read_record(record: type[T], given: object, what: str) -> T:
    """An instance of a dataclass, from one or from a mapping of its fields."""
    if isinstance(given, record):
        return given
    if not isinstance(given, Mapping):
        raise InputError(f"Give {what} as oddslib.{record.__name__}(...), not {quoted(given)}.")
    known = list(inspect.signature(record).parameters)
    for key in given:
        if key not in known:
            raise InputError(f"There is no {quoted(key)} in {what}.{suggestion(key, known)}")
    return record(**given)


def plain(value: Any) -> Any:
    """A value as JSON holds it. Where it can be, the result is accepted back as input."""
    if value is None or type(value) in (str, int, bool):
        return value
    if type(value) is list:
        return [plain(item) for item in value]
    if type(value) is dict:
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if hasattr(value, "__qualname__"):
        return f"{value.__module__}:{value.__qualname__}"
    if getattr(value, "ndim", None) == 0:
        return plain(value.item())
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "_as_input"):
        return value._as_input()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if hasattr(value, "columns") and len(value) <= _MOST_RECORDED_ROWS:
        frame = value.reset_index() if value.index.name not in (None, *value.columns) else value
        return plain(frame.astype(object).where(frame.notna(), None).to_dict("list"))
    if isinstance(value, Mapping):
        return plain(dict(value))
    return plain(list(value)) if is_list(value) else str(value)


def from_text(kind: type[Any] | None, text: str) -> Any:
    """A word typed for an option, as a number or a switch if it is one. The analysis checks it."""
    word = text.strip().lower()
    if kind is bool:
        return _SWITCHES.get(word, text)
    if kind is float:
        for number in (int, float):
            with suppress(ValueError):
                return number(word)
        return None if word == "none" else text
    return text


def check_parted(option: Option, words: Sequence[str]) -> None:
    """In "AsKs QQ+, AK", the space after the comma is most likely within a range."""
    if option.ranges and len({word.endswith(",") for word in words[:-1]}) > 1:
        raise InputError(
            f"{quoted(' '.join(words))} has both spaces and commas between its ranges. Write each "
            "range without spaces, as in QQ+,AK."
        )


def from_words(option: Option, text: str) -> Any:
    """As `from_text`, where an option that takes a list may have several words."""
    if option.typed:
        return option.typed(text)
    if option.many:
        words = (text.replace(",", " ") if option.kind is float else text).split()
        check_parted(option, words)
        if len(words) > 1 or not option.or_one:
            return [from_text(option.kind, word) for word in words]
    return from_text(option.kind, text.strip())


def with_keywords(keywords: type, defaults: Mapping[str, Any]) -> Callable[[Declared], Declared]:
    """Spell out `**given: Unpack[keywords]` in a signature, for help, commands and studies.

    `keywords` is a TypedDict of arguments that several analyses share. The default of any that is
    not in `defaults` is None.
    """

    def spelled_out(function: Declared) -> Declared:
        signature, kind = inspect.signature(function), inspect.Parameter.KEYWORD_ONLY
        *own, _ = signature.parameters.values()
        at = next(at for at, each in enumerate(own) if each.name in ("by", "games", "threads"))
        own[at:at] = [
            inspect.Parameter(name, kind, default=defaults.get(name), annotation=annotation)
            for name, annotation in keywords.__annotations__.items()
        ]
        function.__signature__ = signature.replace(parameters=own)  # type: ignore[attr-defined]
        return function

    return spelled_out


def with_defaults(keywords: type, defaults: Mapping[str, Any], given: Any) -> dict[str, Any]:
    for name in given.keys() - keywords.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {name!r}")
    return {name: given.get(name, defaults.get(name)) for name in keywords.__annotations__}
