"""The error for bad input, the wording of its messages, and the checks that raise it."""

import difflib
import math
import numbers
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
PathLike: TypeAlias = str | os.PathLike[str]

_base_folder: ContextVar[str] = ContextVar("base_folder", default="")
# The files and folders that the current call reads, and the files that it writes.
_files: ContextVar[tuple[set[Path], set[Path]] | None] = ContextVar("files", default=None)


class InputError(ValueError):
    """Input that oddslib cannot use. The message quotes it and says how to correct it.

    Its attribute `argument` names the argument at fault, or is None if no single one is.

    >>> import oddslib as ol
    >>> try:
    ...     ol.equity(["AsKs", "AsQd"])
    ... except ol.InputError as error:
    ...     print(error)
    As is in both player 1's hand 'AsKs' and player 2's hand 'AsQd'. Use each card once.
    """

    def __init__(self, *args: object, argument: str | None = None) -> None:
        super().__init__(*args)
        self.argument = argument

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows. The message names the cause, and our own frames would bury it."""
        return [f"InputError: {self}"]


@contextmanager
def about(argument: str) -> Iterator[None]:
    """Attribute any InputError that is raised inside the block to this argument."""
    try:
        yield
    except InputError as error:
        error.argument = argument
        raise


@contextmanager
def within(place: str, argument: str | None = None) -> Iterator[None]:
    """Start the message of any InputError that is raised inside the block with this place."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}", argument=argument or error.argument) from None


def _refusal(name: str, message: str) -> InputError:
    """Some checks are given a description, such as "the study", in place of a name."""
    return InputError(message, argument=name if name.isidentifier() else None)


def quoted(value: object) -> str:
    """A value as it should appear in a message: quoted if text, and never very long."""
    if isinstance(value, numbers.Integral) and abs(int(value)) > 10**60:
        return "a number of over 60 digits"
    text = str(value) if isinstance(value, numbers.Number) else repr(value)
    return text if len(text) <= 80 else f"{text[:60]}...{text[-15:]}"


def listed(words: Iterable[object], conjunction: str = "or") -> str:
    *others, last = map(str, words)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def suggestion(word: object, known: Collection[str], likeness: float = 0.6) -> str:
    by_lower = {name.lower(): name for name in known}
    close = difflib.get_close_matches(str(word).lower(), by_lower, 1, likeness)
    return f" Did you mean {by_lower[close[0]]!r}?" if close else ""


def _finite(value: Any) -> float | None:
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        return None
    try:
        return float(value) if math.isfinite(value) else None
    except OverflowError:
        return None


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """Check a count. A float with no fraction, such as 1e6, is one."""
    if _finite(value) is None or int(value) != value or not least <= int(value) <= most:
        raise _refusal(
            name, f"{name} must be a whole number from {least:,} to {most:,}, not {quoted(value)}."
        )
    return int(value)


def real_number(name: str, value: Any, least: float, most: float = math.inf) -> float:
    number = _finite(value)
    if number is None or not least <= number <= most:
        span = f"from {least:g} to {most:g}" if most < math.inf else f"of at least {least:g}"
        raise _refusal(name, f"{name} must be a number {span}, not {quoted(value)}.")
    return number


def positive_number(name: str, value: Any) -> float:
    number = _finite(value)
    if number is None or number <= 0:
        raise _refusal(name, f"{name} must be a number above 0, not {quoted(value)}.")
    return number


def switch(name: str, value: Any) -> bool:
    if not (isinstance(value, bool) or getattr(value, "dtype", None) == "bool") or is_list(value):
        raise _refusal(name, f"{name} must be True or False, not {quoted(value)}.")
    return bool(value)


def optional_text(name: str, value: Any) -> str | None:
    if not isinstance(value, str | None):
        raise _refusal(name, f"{name} must be text, not {quoted(value)}.")
    return value


def choice(name: str, value: Any, known: Collection[str]) -> str:
    """Check one of several words, in any letter case."""
    word = value.strip().lower() if isinstance(value, str) else None
    if word is None or word not in known:
        options = listed(map(repr, known))
        raise _refusal(
            name, f"{name} must be {options}, not {quoted(value)}.{suggestion(value, known)}"
        )
    return word


def is_list(value: object) -> bool:
    """Whether a value is an ordered collection: a list, a tuple, an array or a Series."""
    return (
        hasattr(value, "__len__")
        and hasattr(value, "__getitem__")
        and isinstance(value, Iterable)
        and not isinstance(value, str | bytes | Mapping | Set)
        and getattr(value, "ndim", 1) > 0
    )


def one_each(name: str, value: Any, seats: int) -> list[Any]:
    """A value for each seat, from one for all or a list."""
    values = list(value) if is_list(value) else [value] * seats
    if len(values) != seats:
        raise _refusal(
            name, f"{name} has {len(values)} values for {seats} players. Give one, or one each."
        )
    return values


def read_path(given: object, what: str, *, written: bool = False) -> Path:
    """The path that a user's name for a file stands for."""
    text = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(text, str) or not text or "\0" in text:
        raise _refusal(what, f"Give {what} as the name of a file, not {quoted(given)}.")
    path = Path(_base_folder.get(), os.path.expanduser(text))
    if (files := _files.get()) and os.path.exists(path):
        if any(map(path.samefile, filter(os.path.isfile, files[not written]))):
            raise InputError(
                f"{str(path)!r} is an input, so it cannot be written over. Choose another name."
            )
        files[written].add(path)
    return path


@contextmanager
def holding(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def protecting_inputs() -> AbstractContextManager[None]:
    """Have `read_path` refuse a file that this block names both to read and to write."""
    return holding(_files, _files.get() or (set(), set()))


def noting_inputs(read: set[Path]) -> AbstractContextManager[None]:
    """Collect the files and folders that this block names to read."""
    return holding(_files, (read, set()))


def paths_from(folder: str) -> AbstractContextManager[None]:
    """Have `read_path` take relative names from this folder, as those in a study file are."""
    return holding(_base_folder, folder)


def missing_extra(what: str, extra: str) -> InputError:
    return InputError(
        f"{what} needs the '{extra}' extra. In oddslib's folder, run: pip install \".[{extra}]\""
    )
