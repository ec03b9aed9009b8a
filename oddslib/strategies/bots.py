"""Compiled strategies as users name them: a built-in one, or one from a strategy file."""

import dataclasses
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from oddslib._ext.engine import strategy as native
from oddslib._ext.strategies.assessment import Assessor
from oddslib._ext.strategies.learned import LearnedStrategy, StrategyTable
from oddslib._ext.strategies.python_strategy import ask_action, ask_discard, ask_mix
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.engine.actions import action_in_words, mix_in_words
from oddslib.errors import (
    InputError,
    PathLike,
    choice,
    optional_text,
    quoted,
    read_path,
    real_number,
)
from oddslib.options import set_fields
from oddslib.strategies.buckets import new_assessor, new_buckets
from oddslib.strategies.ranges import range_frame
from oddslib.strategies.strategy_files import Learned, read_learned
from oddslib.strategies.styles import (
    DEFAULT_DISCARDS,
    DISCARDS,
    PARAMETERS,
    STYLES,
    Style,
    built_in_discarder,
)
from oddslib.strategies.typical import FIT_DEFAULTS, FIT_SUFFIX, Fit, read_fit

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Bot:
    """A compiled strategy. As text it is its style and any changes: "tight,bluffing=0.3".

    Parameters
    ----------
    style
        "expert" is the learned strategy that oddslib ships. "solver" is the same, but solves the
        turn and river of a pot of two as it plays. "typical" plays as people do, and
        has a `looseness`, which is 0.5 as fitted. "caller" always checks or calls.
        "random" picks evenly among the kinds of action and then the sizes. "tight", "loose" and
        "maniac" are presets of the four parameters below. The path of a strategy file or of a fit
        plays as that file says.
    looseness
        From 0 to 1: how many hands it plays, and how little it believes a bet.
    aggression
        From 0 to 1: how weak a hand it will bet or raise for value.
    bluffing
        From 0 to 1: how often it bets without one.
    bet_size
        Its bets and raises as a multiple of the pot after a call, where the limit allows.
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
    # What a strategy file holds. It is set on the instance, and is not one of the fields.
    _learned: ClassVar[Learned | None] = None
    _fit: ClassVar[Fit | None] = None

    def __post_init__(self) -> None:
        checked: dict[str, Any]
        if names_a_file(self.style):
            path, checked = read_path(self.style, "the strategy"), {"style": os.fspath(self.style)}
            is_fit = path.suffix.lower() == FIT_SUFFIX
            checked |= {"_fit": read_fit(path)} if is_fit else {"_learned": read_learned(path)}
        else:
            checked = {"style": choice("strategy", self.style, STYLES)}
        style = STYLES.get("typical" if "_fit" in checked else checked["style"])
        for name, bounds in PARAMETERS.items():
            if getattr(self, name) is not None:
                checked[name] = real_number(name, getattr(self, name), *bounds)
                if style is None or name not in style.defaults:
                    raise InputError(f"{self.style!r} has no {name}. Start from 'tight' instead.")
        if self.discards is not None:
            checked["discards"] = choice("discards", self.discards, DISCARDS)
        set_fields(self, checked | {"name": optional_text("name", self.name)})

    def act(self, view: SeatView) -> Any:
        """What it would do: "fold", "check", "call", or an amount to bet or raise to.

        >>> import oddslib as ol
        >>> Bot("tight").act(ol.Hand([200, 200], cards=[None, "AsAh"]).view(1))
        5
        """
        return action_in_words(view, ask_action(self._asked(view), view))

    def probabilities(self, view: SeatView) -> dict[Any, float]:
        """The chance of each action that it might take.

        Where there are over a thousand equally likely amounts, one key is their `range`.

        >>> import oddslib as ol
        >>> Bot("caller").probabilities(ol.Hand([200, 200]).view(1))
        {'call': 1.0}
        """
        return mix_in_words(view, ask_mix(self._asked(view), view))

    def range_probabilities(self, view: SeatView) -> "pd.DataFrame":
        """In hold'em, `probabilities` for every combo that is not on the board, as its rows.

        >>> import oddslib as ol
        >>> chart = Bot("tight").range_probabilities(ol.Hand([200, 200]).view(1))
        >>> chart.shape, float(chart.loc["AsAh", 5])
        ((1326, 3), 1.0)
        """
        return range_frame(self._asked(view), view)

    def discard(self, view: SeatView) -> str:
        """The card that it would throw in Shrinkage.

        >>> import oddslib as ol
        >>> hand = ol.Hand([50, 50], ol.Rules("shrinkage"), cards=["AsAdKhKs2c", None])
        >>> Bot("tight").discard(hand.view(0))
        '2c'
        """
        if not (isinstance(view, SeatView) and view.must_discard):
            raise InputError(f"Give the view of a seat that must discard, not {quoted(view)}.")
        way = self.discards or DEFAULT_DISCARDS
        return view.cards[ask_discard(built_in_discarder(way, len(view.stacks), view.game), view)]

    def _asked(self, view: SeatView) -> native.Strategy:
        if not isinstance(view, SeatView) or view.to_call is None:
            raise InputError(f"Give the view of the seat that is to bet, not {quoted(view)}.")
        return self._compiled(view.game, new_assessor(view.game))

    def _compiled(self, game: str, assessor: Assessor) -> native.Strategy:
        learned = self._learned
        if learned is None:
            style = Style(self._fit.compiled, FIT_DEFAULTS) if self._fit else STYLES[self.style]
            changes = {name: getattr(self, name) for name in style.defaults}
            changes = {name: value for name, value in changes.items() if value is not None}
            return style.compiled(game, assessor, **{**style.defaults, **changes})

        def table_for(limit: str, heads_up: bool) -> StrategyTable:
            self._check_rules(game, limit)
            return learned.table

        return LearnedStrategy(new_buckets(game, assessor), table_for)

    def _check_rules(self, game: str, limit: str) -> None:
        if self._learned is not None:
            self._learned.check_rules(os.path.basename(self.style), game, limit)

    def __str__(self) -> str:
        changes = [(f.name, getattr(self, f.name)) for f in dataclasses.fields(self)[1:]]
        return ",".join([self.style, *(f"{k}={v}" for k, v in changes if v is not None)])

    def _as_input(self) -> str:
        return str(self)


def names_a_file(style: object) -> bool:
    return isinstance(style, os.PathLike) or (
        isinstance(style, str) and bool({".", "/"} & set(style))
    )


def bot_playing(learned: Learned, name: str) -> Bot:
    """A bot for a strategy that is in memory."""
    bot = Bot("caller")
    set_fields(bot, {"style": name, "_learned": learned})
    return bot


def load_strategy(path: PathLike) -> Bot:
    """Read a file that `train`, `best_response` or `fit_typical` saved. That runs no code.

    The result works wherever a strategy does, and so does the path itself.

    Examples
    --------
    >>> import tempfile, pathlib, oddslib as ol
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "short.strategy")
    ...     _ = ol.train({"limit": "fixed"}, players=2, stack=3, deals=2000, out=path, seed=1)
    ...     bot = load_strategy(path)
    >>> ol.compare([bot, "caller"], {"limit": "fixed"}, hands=100, seed=1)["strategy"].tolist()
    ['short', 'caller']
    """
    found = read_path(path, "path")
    if found.suffix.lower() == FIT_SUFFIX:
        return Bot(os.fspath(path))
    return bot_playing(read_learned(found), os.fspath(path))
