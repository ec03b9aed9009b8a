"""Rules by which a Bar Limit player reacts to the state of the game."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

from oddslib._ext.drinking.tactics import NEVER
from oddslib.drinking.alcohol import NUDGE
from oddslib.errors import InputError, about, quoted, real_number, suggestion, whole_number
from oddslib.options import from_text

TacticsLike: TypeAlias = str | Mapping[str, Any] | None
# A lead that is always reached.
ALWAYS = -NEVER

_MOST = NEVER // 2
_CHANCE, _LEAD, _AMOUNT = (0, 1), (-_MOST, _MOST), (1, _MOST)
# A pot follows the bets, which are so many shots of any size.
_OF_POT = ("commit", "press")


def _rule(span: tuple[int, int], unused: int) -> Any:
    """`unused` is the number that turns the rule off in the compiled game."""
    return dataclasses.field(default=None, metadata={"span": span, "unused": unused})


@dataclass(frozen=True)
class Tactics:
    """A rule that is None is not in use. docs/drinking.md says what each one does."""

    guess: int | None = _rule(_AMOUNT, NEVER)
    sit_out: int | None = _rule(_LEAD, NEVER)
    play_for: int | None = _rule(_AMOUNT, NEVER)
    gamble: int | None = _rule(_LEAD, -NEVER)
    trap: int | None = _rule((1, 4), 0)
    commit: int | None = _rule(_AMOUNT, NEVER)
    press: int | None = _rule(_AMOUNT, NEVER)
    knockout: int | None = _rule(_AMOUNT, NEVER)
    finish: int | None = _rule(_AMOUNT, NEVER)
    wait: int | None = _rule(_AMOUNT, 0)
    heads_up_share: float | None = _rule(_CHANCE, -1)
    keep: int | None = _rule(_LEAD, -NEVER)
    odd: int | None = _rule(_LEAD, NEVER)
    pick_on: int | None = _rule((0, 9), -1)
    give_up: int | None = _rule(_LEAD, -NEVER)
    stop_at: int | None = _rule(_AMOUNT, NEVER)
    need: int | None = _rule(_AMOUNT, 0)
    skip: float | None = _rule(_CHANCE, 0)

    @staticmethod
    @about("tactics")
    def read(given: TacticsLike) -> "Tactics":
        if isinstance(given, Mapping):
            return _checked(list(given.items()), given)
        if not isinstance(given, str | None):
            raise InputError(f"Give tactics as text or a dict, not {quoted(given)}.")
        return _from_text(given or "none")

    @property
    def in_use(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def leaves_early(self) -> bool:
        return self.give_up is not None or bool(self.stop_at or self.need or self.skip)

    def __str__(self) -> str:
        return ",".join(
            f"{name}={'always' if value == ALWAYS else value}"
            for name, value in self.in_use.items()
        )

    def scaled(self, factor: float) -> "Tactics":
        """The same amounts of beer, in shots that are this many times smaller."""
        amounts = {
            name: max(-_MOST, min(math.floor(value * factor + NUDGE), _MOST))
            for name, value in self.in_use.items()
            if _RULES[name]["span"] in (_LEAD, _AMOUNT) and value != ALWAYS and name not in _OF_POT
        }
        return dataclasses.replace(self, **amounts)

    def compiled(self) -> dict[str, Any]:
        return {name: rule["unused"] for name, rule in _RULES.items()} | self.in_use

    def check_seat(self, seat: int, seats: int) -> None:
        if self.pick_on is not None and (self.pick_on == seat or self.pick_on >= seats):
            raise InputError(
                f"The tactics of seat {seat} have pick_on={self.pick_on}. Give another player's "
                f"seat, from 0 to {seats - 1}.",
                argument="tactics",
            )


_RULES = {field.name: field.metadata for field in dataclasses.fields(Tactics)}


@lru_cache(maxsize=1024)
def _from_text(text: str) -> Tactics:
    parts = [] if text.strip().lower() in ("", "none") else text.split(",")
    pairs = (part.partition("=") for part in parts)
    return _checked([(key, from_text(float, value)) for key, _, value in pairs], text)


def _checked(pairs: list[tuple[Any, Any]], given: object) -> Tactics:
    rules: dict[str, Any] = {}
    for key, value in pairs:
        name = str(key).strip().lower().replace("-", "_")
        if name not in _RULES or name in rules:
            raise InputError(
                f"Could not read {quoted(key)} in the tactics {quoted(given)}. Write each rule "
                f"once, as in 'sit_out=10,give_up=-15'.{suggestion(name, _RULES.keys() - rules)}"
            )
        span = _RULES[name]["span"]
        if value is None:
            rules[name] = None
        elif name in ("sit_out", "odd") and str(value).strip().lower() == "always":
            rules[name] = ALWAYS
        else:
            check = real_number if span == _CHANCE else whole_number
            rules[name] = check(f"In tactics, {name}", value, *span)
    return Tactics(**rules)
