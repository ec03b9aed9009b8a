"""The rules of a table."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from oddslib._ext.engine.betting import LIMITS
from oddslib.engine.games import GAMES
from oddslib.errors import InputError, choice, is_list, quoted, real_number, whole_number
from oddslib.options import Option, documented, read_record, set_fields

RAISE_CAPS = ("round", "hand")
MAX_CHIPS = 10**12
MAX_RAISES = 3

# Ordinary ways of writing the choices above, once only their letters are kept.
_SPELLINGS = {"texasholdem": "holdem", "fl": "fixed", "limit": "fixed", "pl": "pot", "nl": "no"}
_SPELLINGS |= {f"{limit}limit": limit for limit in LIMITS} | {"holdem": "holdem"}

Limit = Annotated[str, Option("The betting limit.", choices=LIMITS)]
Stack = Annotated[
    float, Option("Each player's stack in big blinds, which is reset for every hand.", float)
]


class Stakes(NamedTuple):
    limit: str
    min_bet: int
    big_bet: int  # fixed limit, on the turn and river
    max_raises: int  # fixed limit
    cap_per_hand: bool


class Setup(NamedTuple):
    """Rules as the engine reads them, for one number of seats, from the button's left."""

    stakes: Stakes
    game: str
    antes: Sequence[int]
    blinds: Sequence[int]
    # Whether antes go to the main pot whole, and not into the layers of the side pots.
    dead_antes: bool
    face_up: bool = False
    # By seat, or empty. They go to the main pot and buy nothing.
    dead_blinds: Sequence[int] = ()
    # Before the flop. Default: left of the last of the largest blinds.
    first_to_act: int | None = None


def spelled(name: str, value: Any, known: Collection[str]) -> str:
    letters = "".join(filter(str.isalpha, value.lower())) if isinstance(value, str) else ""
    word = _SPELLINGS.get(letters)
    return word if word in known and word else choice(name, value, known)


@documented
@dataclass(frozen=True)
class Rules:
    """The game, the limit and the forced bets, in whole chips. See docs/games.md.

    Examples
    --------
    >>> Rules(game="Hold'em", limit="pot-limit", blinds=10, ante=1).blinds
    (5, 10)
    """

    game: Annotated[str, Option("The game.", choices=GAMES)] = "holdem"
    limit: Limit = "no"
    blinds: Annotated[
        Any,
        Option(
            "The small and the big blind, or the big blind alone.", float, many=True, or_one=True
        ),
    ] = (1, 2)
    _: dataclasses.KW_ONLY
    ante: Annotated[int, Option("The ante that every player pays.", float)] = 0
    big_blind_ante: Annotated[
        int, Option("An ante that the big blind pays for the whole table.", float)
    ] = 0
    straddle: Annotated[
        int, Option("A third blind, of at least twice the big one. Not posted heads-up.", float)
    ] = 0
    raise_cap: Annotated[
        str,
        Option(
            "Whether fixed limit allows three raises per round or per hand.", choices=RAISE_CAPS
        ),
    ] = "round"

    def __post_init__(self) -> None:
        checked: dict[str, Any] = {
            "game": spelled("game", self.game, GAMES),
            "limit": spelled("limit", self.limit, LIMITS),
            "blinds": _read_blinds(self.blinds),
            "raise_cap": choice("raise_cap", self.raise_cap, RAISE_CAPS),
        }
        for name in ("ante", "big_blind_ante", "straddle"):
            checked[name] = whole_number(name, getattr(self, name), 0, MAX_CHIPS)
        set_fields(self, checked)
        if 0 < self.straddle < 2 * self.blinds[1]:
            raise InputError(
                f"A straddle must be at least twice the big blind of {self.blinds[1]}, "
                f"not {self.straddle}."
            )
        if self.ante and self.big_blind_ante:
            raise InputError("Give ante or big_blind_ante, not both.")
        if self.raise_cap == "hand" and self.limit != "fixed":
            raise InputError("Only fixed limit caps raises. Leave out raise_cap, or use 'fixed'.")


RulesLike = Annotated[
    Rules | Mapping[str, Any] | None,
    Option("The table's Rules. Default: no-limit hold'em with blinds of 1 and 2.", fields=Rules),
]


def read_rules(rules: object) -> Rules:
    return Rules() if rules is None else read_record(Rules, rules, "rules")


def _read_blinds(blinds: Any) -> tuple[int, int]:
    if any(isinstance(b, float) and b % 1 > 0 for b in (blinds if is_list(blinds) else [blinds])):
        raise InputError(
            f"Chips are whole, so the blinds cannot be {quoted(blinds)}. Count in a smaller unit, "
            "such as (50, 100) for 0.5 and 1."
        )
    if not is_list(blinds):
        big = whole_number("The big blind", blinds, 1, MAX_CHIPS)
        if big % 2:
            raise InputError(f"Half of {big} is not a whole chip. Give both blinds.")
        return big // 2, big
    if len(blinds) != 2:
        raise InputError(f"Give blinds as (small, big), not {quoted(blinds)}.")
    small, big = blinds
    big = whole_number("The big blind", big, 1, MAX_CHIPS)
    return whole_number("The small blind", small, 0, big), big


def checked_seats(rules: Rules, seats: object) -> int:
    most = GAMES[rules.game].most_seats
    return whole_number(f"The number of players in {rules.game}", seats, 2, most)


def setup_for(rules: Rules, seats: int) -> Setup:
    checked_seats(rules, seats)
    small, big = rules.blinds
    blinds = [big, small] if seats == 2 else [small, big, rules.straddle, *[0] * (seats - 3)]
    antes = [rules.ante] * seats
    antes[seats > 2] += rules.big_blind_ante
    stakes = Stakes(rules.limit, big, 2 * big, MAX_RAISES, rules.raise_cap == "hand")
    return Setup(stakes, rules.game, antes, blinds, rules.big_blind_ante > 0)


def chips_for(stack: object, rules: Rules) -> int:
    """A stack in big blinds, as chips."""
    big: int = rules.blinds[1]
    chips = real_number("stack", stack, 1 / big, MAX_CHIPS / big) * big
    if abs(chips - round(chips)) > 1e-6:
        raise InputError(f"A stack of {stack} big blinds is not a whole number of chips.")
    return round(chips)
