"""The sizes that each player may bet or raise, as people write them."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from oddslib._ext.engine.games import STREETS
from oddslib._ext.solving.tree import MOST_ACTIONS, MOST_BET_SIZES, MOST_NODES, Tree
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.engine.amounts import Size
from oddslib.engine.lines import ALL_IN, is_all_in
from oddslib.errors import (
    InputError,
    about,
    choice,
    is_list,
    positive_number,
    quoted,
    real_number,
    whole_number,
)

PLAYERS = ("first", "second")
LATER_STREETS = STREETS[1:]
# In the order of the native tree's occasions.
OCCASIONS = ("bets", "donks", "raises", "reraises")
_NAMED = {
    ALL_IN: Size(math.inf, "pot"),
    "geometric": Size(0, "geometric"),
    "normal": Size(0.6, "normal"),
}
DEFAULT_BETS = {"flop": [0.33, 0.75], "turn": [0.75], "river": [0.75]}
DEFAULT_RAISES, DEFAULT_RERAISES = "normal", ALL_IN
WHAT_TO_CUT = (
    "Use fewer bet sizes, above all on the river, allow only all-in raises or no donk bets, "
    "narrow the ranges, or start on a later street."
)
# Typed without a unit, this many pots is surely a percentage.
_DOUBTFUL_POTS = 10
_BEFORE_UNIT = re.compile(r"(?<=\d) (?=%|x\b|pots?\b)|(?<=%) (?=pot\b)|(?<=all) (?=in\b)")


# By player and street. All-in is infinitely many pots.
Sizes: TypeAlias = dict[str, dict[str, list[Size]]]


@dataclass(frozen=True, eq=False)
class Menus:
    """Made by `read_menus`. `sizes` is by occasion."""

    sizes: dict[str, Sizes]
    max_raises: int | None
    all_in_at: float | None

    def tree(
        self, start: SeatView, included: Sequence[int] = (), first: Sequence[int] | None = None
    ) -> Tree:
        """`included` and `first` are as for `Tree`."""
        menus = [
            [[self.sizes[each][player].get(street, []) for each in OCCASIONS] for player in PLAYERS]
            for street in STREETS
        ]
        most_raises = MOST_ACTIONS if self.max_raises is None else self.max_raises
        tree = Tree(start, menus, most_raises, self.all_in_at or 1, included, first)
        if not tree.complete and tree.size <= MOST_NODES:
            raise InputError(
                f"The tree is too large: a hand could have over {MOST_ACTIONS} actions. Use larger "
                "raises, or set max_raises.",
                argument="raises",
            )
        if not tree.complete:
            raise InputError(
                f"The tree is too large: it has over {tree.sequences:,} betting sequences, which "
                f"is past the limit of {MOST_NODES:,} nodes. {WHAT_TO_CUT}",
                argument="bets",
            )
        return tree

    def check_streets(self, first: int) -> None:
        """Refuse a street that was left out and can be reached. Only a later one has donk bets."""
        for name, sizes in self.sizes.items():
            for own in sizes.values():
                _check_all_given(name, own, STREETS[first + (name == "donks") :])

    def arguments(self) -> dict[str, Any]:
        """As `read_menus` takes them, and as JSON can hold them."""
        given: dict[str, Any] = {}
        for name, sizes in self.sizes.items():
            first, second = (
                {street: [_as_given(size) for size in each] for street, each in own.items()}
                for own in sizes.values()
            )
            given[name] = first if first == second else {"first": first, "second": second}
        return given | {"max_raises": self.max_raises, "all_in_at": self.all_in_at}


def read_menus(
    bets: Any = None,
    raises: Any = None,
    reraises: Any = None,
    donks: Any = None,
    max_raises: Any = None,
    all_in_at: Any = None,
) -> Menus:
    """From the arguments of `solve`.

    >>> read_menus("first none second 33% geometric", "3x").arguments()["raises"]["river"]
    ['3x']
    """
    if all_in_at is not None:
        all_in_at = real_number("all_in_at", all_in_at, 0.01, 1)
    if reraises is None:
        reraises = DEFAULT_RERAISES if raises is None else raises
    sizes = {
        "bets": _read_sizes("bets", DEFAULT_BETS if bets is None else bets),
        "raises": _read_sizes("raises", DEFAULT_RAISES if raises is None else raises),
        "reraises": _read_sizes("reraises", reraises),
    }
    leads = sizes["bets"]["first"] if donks is None else _by_street("donks", donks)
    sizes["donks"] = dict.fromkeys(PLAYERS, leads)
    if max_raises is not None:
        max_raises = whole_number("max_raises", max_raises, 0, MOST_ACTIONS)
    return Menus(sizes, max_raises, all_in_at)


def _read_sizes(name: str, given: Any) -> Sizes:
    by_player = _grouped(given, PLAYERS)
    if by_player is None:
        return dict.fromkeys(PLAYERS, _by_street(name, given))
    with about(name):
        by_player = {choice(f"A player of {name}", x, PLAYERS): by_player[x] for x in by_player}
    _check_all_given(name, by_player, PLAYERS, " player")
    return {player: _by_street(name, by_player[player]) for player in PLAYERS}


def _by_street(name: str, given: Any) -> dict[str, list[Size]]:
    by_street = given if isinstance(given, Mapping) else _grouped(given, LATER_STREETS)
    if by_street is None:
        return dict.fromkeys(LATER_STREETS, _read_menu(name, given))
    with about(name):
        return {
            choice(f"A street of {name}", street, LATER_STREETS): _read_menu(name, sizes)
            for street, sizes in by_street.items()
        }


def _check_all_given(
    name: str, given: Mapping[str, Any], needed: tuple[str, ...], noun: str = ""
) -> None:
    for key in needed:
        if key not in given:
            raise InputError(
                f"{name} has no sizes for the {key}{noun}. Give some, or an empty list ('none' on "
                "the command line) to allow none.",
                argument=name,
            )


def _grouped(given: Any, keys: tuple[str, ...]) -> Mapping[str, Any] | None:
    """The sizes under each key, from a dict or as in "flop 0.33 turn 0.75". None without keys."""
    if isinstance(given, Mapping):
        return given if any(str(key).strip().lower() in keys for key in given) else None
    groups: dict[str, list[Any]] = {}
    for item in _items(given):
        if isinstance(item, str) and item in keys:
            group = groups.setdefault(item, [])
        elif not groups:
            return None
        else:
            group.append(item)
    return groups or None


def _items(given: Any) -> list[Any]:
    """Numbers as they are, and text as words."""
    items: list[Any] = []
    for item in given if is_list(given) else [given]:
        if isinstance(item, str):
            for word in _BEFORE_UNIT.sub(
                "", " ".join(item.lower().replace("×", "x").split())
            ).split():
                # "1,5" may have a decimal comma, so it stays whole and is refused.
                items += [word] if re.fullmatch(r"\d+,\d+", word) else word.split(",")
        else:
            items.append(item)
    return items


def _read_menu(name: str, given: Any) -> list[Size]:
    wanted = [item for item in _items(given) if item is not None and str(item) not in ("", "none")]
    sizes = sorted({_read_size(name, item) for item in wanted})
    if len(sizes) > MOST_BET_SIZES:
        raise InputError(
            f"{name} has {len(sizes)} sizes for a street, over the limit of {MOST_BET_SIZES}.",
            argument=name,
        )
    return sizes


def _read_size(name: str, given: Any) -> Size:
    raising, size = name.endswith("raises"), None
    if not isinstance(given, str):
        with suppress(InputError):
            size = Size(positive_number(name, given), "pot")
    elif named := _NAMED.get(ALL_IN if is_all_in(given) else given):
        return named
    elif given[0] not in "$€£":
        size = Size.read(given)
    if not size or not size.number or size.unit == "bb":
        others = f"{'a multiple of the bet such as 3x, ' * raising}{ALL_IN} or geometric"
        problem = f"is not a size. Give a share of the pot, such as 0.5 or 50%, or {others}"
    elif not size.unit and size.number >= _DOUBTFUL_POTS:
        problem = f"would be {given} times the pot. Write {given}% or {given}pots"
    elif size.unit == "x" and not raising:
        problem = (
            "is a multiple of the last bet, which only a raise has. Give a share of the pot, such "
            f"as 75% or {size.number:g}pots"
        )
    elif size.unit == "x" and size.number <= 1:
        problem = "is no more than the last bet. Give a multiple above 1, such as 3x"
    else:
        return Size(size.number, size.unit or "pot")
    raise InputError(f"{quoted(given)} in {name} {problem}.", argument=name)


def _as_given(size: Size) -> float | str:
    names = {named: name for name, named in _NAMED.items()}
    return names.get(size, size.number if size.unit == "pot" else f"{size.number:.15g}x")
