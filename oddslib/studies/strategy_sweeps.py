"""Sweeps over a parameter of one strategy, such as `sweep.player2.bluffing`."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from oddslib.errors import InputError, quoted
from oddslib.options import Option
from oddslib.strategies.styles import PARAMETERS
from oddslib.studies.study import Arguments, Point

_ARGUMENTS = ("strategies", "strategy")
_PLAYER = re.compile(r"player([1-9]\d?)(?:\.(\w+))?")
# What results leave out of a strategy's name: its module, or its file's folder and suffix.
_SOURCE = re.compile(r"^.*/(?=.*\.strategy\b)|\.strategy\b|^[\w.]+:")


class Target(NamedTuple):
    """The parameter that a key of a sweep stands for."""

    argument: str
    player: int  # from 1
    parameter: str


def split_sweep(
    sweep: Mapping[str, Any], options: Mapping[str, Option], place: str
) -> tuple[dict[str, Any], dict[str, Target]]:
    """The sweep with `player2.bluffing` as the key `player2_bluffing`, and the keys' targets.

    The targets include the parameters that could be swept with no player before them.
    """
    if not (argument := next((name for name in _ARGUMENTS if name in options), None)):
        return dict(sweep), {}
    flat = {}
    targets = {name: Target(argument, 1, name) for name in PARAMETERS if name not in options}
    for key, given in sweep.items():
        if not (found := _PLAYER.fullmatch(key)):
            flat[key] = given
            continue
        if not isinstance(axes := {found[2]: given} if found[2] else given, Mapping):
            raise InputError(f"{place}.{key} needs a parameter, as in {key}.bluffing = [0, 1].")
        for parameter, values in axes.items():
            flat[name := f"player{found[1]}_{parameter}"] = values
            if parameter.isidentifier():
                targets[name] = Target(argument, int(found[1]), parameter)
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
    if isinstance(given, str) and player == 1:
        return _with_setting(given, parameter, value)
    entries, place = list(given) if isinstance(given, list) else [], player - 1
    if place >= len(entries) or not isinstance(entries[place], str):
        raise InputError(
            f"To sweep {parameter} of player {player}, {argument} must list that player's "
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
