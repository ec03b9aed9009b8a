"""Ways of playing: the built-in ones, a user's own, and their names."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from oddslib._ext.strategies.python_strategy import SeatView
from oddslib.errors import InputError, choice, optional_text, quoted, real_number, suggestion
from oddslib.options import set_fields
from oddslib.user_code import load_named

# The parameters of the family, each with its largest value.
PARAMETERS = {"looseness": 1, "aggression": 1, "bluffing": 1, "bet_size": 100}
PRESETS = {
    "tight": (0.2, 0.6, 0.08, 0.7),
    "loose": (0.8, 0.4, 0.15, 0.6),
    "maniac": (1.0, 1.0, 0.6, 1.2),
}
STRATEGIES = ("caller", "random", *PRESETS)
DISCARDS = ("skilled", "greedy", "random")
DEFAULT_DISCARDS = "skilled"


@dataclass(frozen=True)
class Bot:
    """A compiled strategy. As text it is its style and any changes: "tight,bluffing=0.3".

    Parameters
    ----------
    style
        "caller" always checks or calls. "random" picks evenly among the kinds of action and then
        the sizes. "tight", "loose" and "maniac" are presets of the four parameters below.
    looseness
        From 0 to 1: how many hands it plays, and how little it believes a bet.
    aggression
        From 0 to 1: how weak a hand it will bet or raise for value.
    bluffing
        From 0 to 1: how often it bets without one.
    bet_size
        Its bets and raises as a share of the pot, where the limit allows.
    discards
        How it discards in Shrinkage: "skilled", "greedy" or "random".
    name
        What results call it.

    Examples
    --------
    >>> print(Bot("tight", bluffing=0.3, discards="random"))
    tight,bluffing=0.3,discards=random
    """

    style: str = "tight"
    _: dataclasses.KW_ONLY
    looseness: float | None = None
    aggression: float | None = None
    bluffing: float | None = None
    bet_size: float | None = None
    discards: str | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        checked: dict[str, Any] = {"style": choice("strategy", self.style, STRATEGIES)}
        for name, most in PARAMETERS.items():
            if getattr(self, name) is not None:
                checked[name] = real_number(name, getattr(self, name), 0, most)
                if checked["style"] not in PRESETS:
                    raise InputError(f"{self.style!r} has no {name}. Start from 'tight' instead.")
        if self.discards is not None:
            checked["discards"] = choice("discards", self.discards, DISCARDS)
        set_fields(self, checked | {"name": optional_text("name", self.name)})

    def __str__(self) -> str:
        changes = [(f.name, getattr(self, f.name)) for f in dataclasses.fields(self)[1:]]
        return ",".join([self.style, *(f"{k}={v}" for k, v in changes if v is not None)])

    def _as_input(self) -> str:
        return str(self)


class Strategy:
    """The base of a strategy written in Python. Commands load one by `module:Class`.

    A run plays on deep copies of the instance, so that its answer does not depend on the number
    of threads, and so that no copy meets the same deal twice. For chance, use `view.random()`.

    Attributes
    ----------
    name
        What results call it. Default: the name of its class.
    discards
        The built-in way of discarding to use, unless the class defines ``discard(self, view)``
        to return one of `view.cards`.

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

    def act(self, view: SeatView) -> str | int:
        """Return "fold", "check", "call", "raise" for the least, or an amount to raise to."""
        raise NotImplementedError("define act(self, view)")

    def _as_input(self) -> str:
        return f"{type(self).__module__}:{type(self).__qualname__}"


StrategyLike: TypeAlias = str | Bot | Strategy | type[Strategy]


def label(strategy: Bot | Strategy) -> str:
    return str(
        strategy.name or (strategy if isinstance(strategy, Bot) else type(strategy).__name__)
    )


def numbered(labels: Sequence[str]) -> list[str]:
    """Tell entries with the same label apart."""
    return [
        f"{name} #{labels[: i + 1].count(name)}" if labels.count(name) > 1 else name
        for i, name in enumerate(labels)
    ]


def read_strategy(given: object) -> Bot | Strategy:
    if isinstance(given, str):
        if ":" not in given.partition(",")[0]:
            return _read_bot(given)
        given = load_named(given)
    if isinstance(given, type) and issubclass(given, Strategy):
        try:
            return given()
        except Exception as error:
            raise InputError(f"Could not make a {given.__name__}: {error}.") from error
    if isinstance(given, Bot | Strategy):
        return given
    raise InputError(
        f"{quoted(given)} is not a strategy. Give a name such as 'tight', a Bot, or a class "
        "derived from oddslib.Strategy."
    )


def _read_bot(text: str) -> Bot:
    # A name runs to the end, so it may hold commas.
    text, named, name = text.partition(",name=")
    style, *changes = text.split(",")
    settings: dict[str, Any] = {"name": name} if named else {}
    known = [*PARAMETERS, "discards", "name"]
    for change in changes:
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
