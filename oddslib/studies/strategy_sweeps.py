"""Sweeps over a parameter of one strategy, such as `sweep.player2.bluffing`."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from oddslib.errors import InputError, quoted
from oddslib.options import Option
from oddslib.strategies.styles import PARAMETERS
from oddslib.studies.study import Arguments, Point

_ARGUMENTS = ("strategies", "strategy")
_PLAYER = re.compile(r"player([1-9]\d?)")
_KEY = re.compile(rf"{_PLAYER.pattern}[._]([^\W\d]\w*)")
# What results leave out of a strategy's name: its module, or its file's folder and suffix.
_SOURCE = re.compile(r"^.*/(?=.*\.strategy\b)|\.strategy\b|^[\w.]+:")


class Target(NamedTuple):
    """The parameter that a key of a sweep stands for."""

    argument: str
    player: int | None  # from 1. With None, it is the first strategy that the argument gives
    parameter: str


def bare_keys(options: Mapping[str, Option]) -> list[str]:
    """The parameters that can be swept with no player before them."""
    return list(PARAMETERS) if options.keys() & _ARGUMENTS else []


def split_sweep(
    sweep: Mapping[str, Any], options: Mapping[str, Option], place: str
) -> tuple[dict[str, Any], dict[str, Target]]:
    """The sweep with `player2.bluffing` as the key `player2_bluffing`, and such keys' targets."""
    argument = next((name for name in _ARGUMENTS if name in options), None)
    flat, targets = {}, {}
    for key, given in sweep.items():
        axes = {key: given}
        if argument and _PLAYER.fullmatch(key):
            if not isinstance(given, Mapping):
                raise InputError(f"{place}.{key} needs a parameter, as in {key}.bluffing = [0, 1].")
            axes = {f"{key}_{name}": values for name, values in given.items()}
        for name, values in axes.items():
            if argument and (found := _KEY.fullmatch(name)):
                name = name.replace(".", "_")
                targets[name] = Target(argument, int(found[1]), found[2])
            elif argument and name in PARAMETERS and name not in options:
                targets[name] = Target(argument, None, name)
            flat[name] = values
    return flat, targets


def with_parameters_set(point: Point, fixed: Arguments, targets: Mapping[str, Target]) -> Point:
    """The point with each swept parameter written into the text of its strategy."""
    arguments = {name: value for name, value in point.arguments.items() if name not in targets}
    try:
        for key, target in targets.items():
            given = arguments.get(target.argument, fixed.get(target.argument))
            arguments[target.argument] = _changed(given, target, point.arguments[key])
    except InputError as error:
        return point._replace(arguments={}, problem=point.problem or str(error))
    return point._replace(arguments=arguments)


def _changed(given: Any, target: Target, value: Any) -> Any:
    argument, player, parameter = target
    if isinstance(given, str) and player in (None, 1):
        return _with_setting(given, parameter, value)
    entries, place = list(given) if isinstance(given, list) else [], (player or 1) - 1
    if place >= len(entries) or not isinstance(entries[place], str):
        raise InputError(
            f"To sweep {parameter} of player {place + 1}, {argument} must list that player's "
            f"strategy, and it is {quoted(given)}."
        )
    entries[place] = _with_setting(entries[place], parameter, value)
    return entries


def _with_setting(text: str, parameter: str, value: Any) -> str:
    """The entry keeps one name at every point, so that its rows can be followed along the sweep."""
    if not isinstance(value, str | int | float) or "," in str(value):
        raise InputError(f"{parameter} must be a number or a word, not {quoted(value)}.")
    settings, _, name = text.partition(",name=")
    return f"{settings},{parameter}={value},name={name or _SOURCE.sub('', settings)}"
