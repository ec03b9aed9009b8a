"""A user's own strategy, written in Python."""

import ast
import inspect
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar

from oddslib._ext.strategies.python_strategy import PythonStrategy
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.engine.actions import CALL, drawn_action, mix_codes
from oddslib.errors import InputError, quoted, real_number, suggestion
from oddslib.options import plain
from oddslib.strategies.ranges import range_frame
from oddslib.user_code import load_named

if TYPE_CHECKING:
    import pandas as pd


class Strategy:
    """The base of a strategy written in Python. Commands load one by `module:Class`.

    A class defines `act`, or `probabilities`, or both. A run plays on deep copies of the instance,
    so that its answer does not depend on the number of threads, and so that no copy meets the same
    deal twice. For chance, use `view.random()`.

    Results record the arguments of its constructor that it keeps as attributes, and text gives
    them in the same form: `module:Class,threshold=0.6`.

    Attributes
    ----------
    name
        What results call it. Default: the name of its class.
    discards
        The built-in way of discarding to use, unless the class defines ``discard(self, view)``
        to return one of `view.cards`.
    parameter_bounds
        The least and the greatest value of each numeric setting, by its name. They are checked
        when the strategy is read.

    Examples
    --------
    >>> import oddslib as ol
    >>> class PairsOnly(Strategy):
    ...     def act(self, view):
    ...         if view.cards[0][0] == view.cards[1][0]:
    ...             return view.max_raise_to or "call"
    ...         return "fold" if view.to_call else "check"
    >>> ol.compare([PairsOnly(), "caller"], hands=100, seed=1)["strategy"].tolist()
    ['PairsOnly', 'caller']
    """

    name: str | None = None
    discards: str | None = None
    parameter_bounds: ClassVar[Mapping[str, tuple[float, float]]] = {}

    def act(self, view: SeatView) -> str | float:
        """Return "fold", "check", "call", "raise" for the least, or an amount to raise to."""
        if not gives_probabilities(self):
            raise NotImplementedError("define act(self, view)")
        action: str | float = drawn_action(self.probabilities(view), view.random())
        return action

    def probabilities(self, view: SeatView) -> Mapping[Any, float]:
        """Return the chance of each action, with the actions as `act` gives them.

        This is optional. It makes `action_values` sharper, and the exact best response needs it.
        A class that also defines ``cards_key(self, view)`` is asked less often: it returns a
        hashable value, which is equal only for cards that the strategy always plays alike.
        """
        raise NotImplementedError("define probabilities(self, view)")

    def range_probabilities(self, view: SeatView) -> "pd.DataFrame":
        """In hold'em, `probabilities` for every combo that is not on the board, as its rows."""
        if not gives_probabilities(self):
            raise NotImplementedError("define probabilities(self, view)")
        asked = PythonStrategy(
            lambda view: CALL, lambda view: mix_codes(view, self.probabilities(view))
        )
        return range_frame(asked, view)

    def _as_input(self) -> str:
        settings = (f",{name}={value!r}" for name, value in _settings(self).items())
        return f"{type(self).__module__}:{type(self).__qualname__}{''.join(settings)}"


def gives_probabilities(strategy: Strategy) -> bool:
    # A subclass that only overrides `act` no longer plays as its parent's probabilities say.
    owners = [kind for kind in type(strategy).__mro__ if {"act", "probabilities"} & set(vars(kind))]
    return owners[0] is not Strategy and "probabilities" in vars(owners[0])


def _settings(strategy: Strategy) -> dict[str, Any]:
    """The attributes that tell it from a default instance of its class."""
    kind = type(strategy)
    arguments = inspect.signature(kind).parameters
    own = {name: value for name, value in vars(strategy).items() if name != "name"}
    # Where an argument is kept under another name, any attribute may be the one that holds it.
    names = own if arguments.keys() - {"name", *own} else {*arguments, *dir(kind)}
    settings = {}
    for name, value in own.items():
        default = arguments[name].default if name in arguments else getattr(kind, name, None)
        if name in names and len(repr(value := plain(value))) < 200 and value != plain(default):
            settings[name] = value
    return {name: value for name, value in settings.items() if " at 0x" not in repr(value)}


def checked_strategy(strategy: Strategy) -> Strategy:
    for name, (least, most) in type(strategy).parameter_bounds.items():
        real_number(name, getattr(strategy, name, None), least, most)
    return strategy


def made_strategy(kind: type[Strategy], settings: Mapping[str, Any]) -> Strategy:
    """Settings go to the constructor if it takes them, and otherwise replace attributes."""
    arguments = inspect.signature(kind).parameters
    try:
        strategy = kind(**{name: value for name, value in settings.items() if name in arguments})
    except Exception as error:
        raise InputError(f"Could not make a {kind.__name__}: {error}.") from error
    for name in settings.keys() - arguments.keys():
        if not hasattr(strategy, name) or callable(getattr(strategy, name)):
            known = [*arguments, *vars(strategy)]
            raise InputError(f"{kind.__name__} has no {quoted(name)}.{suggestion(name, known)}")
        object.__setattr__(strategy, name, settings[name])
    return checked_strategy(strategy)


def load_strategy_class(text: str) -> Any:
    """Read `module:Class,key=value`. With no settings, the name may also be an instance's."""
    text, named, name = text.partition(",name=")
    source, *changes = re.split(r",\s*(?=\w+\s*=)", text)
    found, settings = load_named(source), {"name": name} if named else {}
    for change in changes:
        key, _, value = (part.strip() for part in change.partition("="))
        settings[key] = value
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            settings[key] = ast.literal_eval(value)
    if not settings:
        return found
    if not (isinstance(found, type) and issubclass(found, Strategy)):
        raise InputError(f"Only a class derived from oddslib.Strategy takes settings: {text!r}.")
    return made_strategy(found, settings)
