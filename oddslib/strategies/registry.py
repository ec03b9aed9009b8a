"""Reading a strategy from any of the forms that users give, and naming it in results."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, TypeAlias

from oddslib.errors import InputError, PathLike, quoted, read_path, suggestion
from oddslib.strategies.bots import Bot
from oddslib.strategies.custom import (
    Strategy,
    checked_strategy,
    load_strategy_class,
    made_strategy,
)
from oddslib.strategies.strategy_files import SUFFIX
from oddslib.strategies.styles import PARAMETERS, STYLES
from oddslib.strategies.typical import FIT_SUFFIX

StrategyLike: TypeAlias = PathLike | Bot | Strategy | type[Strategy]

# The name of a strategy file may hold commas and colons.
_FILE_AND_CHANGES = re.compile(rf"(?is)(.*?(?:\{SUFFIX}|\{FIT_SUFFIX}(?=,|$)))(,.*)?")


def label(strategy: Bot | Strategy) -> str:
    if strategy.name or isinstance(strategy, Strategy):
        return str(strategy.name or type(strategy).__name__)
    style = strategy.style
    return str(strategy) if style in STYLES else PurePath(style).stem + str(strategy)[len(style) :]


def numbered(labels: Sequence[str]) -> list[str]:
    """Tell entries with the same label apart."""
    return [
        f"{name} #{labels[: i + 1].count(name)}" if labels.count(name) > 1 else name
        for i, name in enumerate(labels)
    ]


def read_strategy(given: Any) -> Bot | Strategy:
    if isinstance(given, os.PathLike):
        return Bot(given)  # type: ignore[arg-type]
    if isinstance(given, str):
        if (
            _FILE_AND_CHANGES.fullmatch(given.partition(",name=")[0])
            or ":" not in given.partition(",")[0]
        ):
            return _read_bot(given)
        given = load_strategy_class(given)
    if isinstance(given, type) and issubclass(given, Strategy):
        return made_strategy(given, {})
    if isinstance(given, Strategy):
        return checked_strategy(given)
    if isinstance(given, Bot):
        if given.style not in STYLES:
            read_path(given.style, "the strategy")  # Its file is an input, though already loaded.
        return given
    raise InputError(
        f"{quoted(given)} is not a strategy. Give a name such as 'tight', a Bot, or a class "
        "derived from oddslib.Strategy."
    )


def _read_bot(text: str) -> Bot:
    # A name runs to the end, so it may hold commas.
    text, named, name = text.partition(",name=")
    file = _FILE_AND_CHANGES.fullmatch(text)
    style = file[1] if file else text.partition(",")[0]
    settings: dict[str, Any] = {"name": name} if named else {}
    known = [*PARAMETERS, "discards", "name"]
    for change in text[len(style) :].split(",")[1:]:
        key, equals, value = (part.strip() for part in change.partition("="))
        key = key.lower().replace("-", "_")
        if key not in known or not equals or key in settings:
            raise InputError(
                f"Could not read {quoted(change)} in the strategy {quoted(text)}. Write each "
                f"change once, as in 'tight,bluffing=0.3'.{suggestion(key, known)}"
            )
        try:
            settings[key] = float(value) if key in PARAMETERS else value
        except ValueError:
            settings[key] = value
    return Bot(style, **settings)
