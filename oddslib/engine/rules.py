"""The rules of a table."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from oddslib._ext.engine.betting import LIMITS
from oddslib.engine.amounts import HUNDREDTHS, MAX_CHIPS, checked_amount, in_chips, scale_for
from oddslib.engine.games import GAMES
from oddslib.errors import InputError, choice, is_list, quoted, real_number, whole_number
from oddslib.options import Option, documented, read_record, set_fields

RAISE_CAPS = ("round", "hand")
MAX_RAISES = 3
_MOST_RAKE = 0.5

# Ordinary ways of writing the choices above, once only their letters are kept.
_SPELLINGS = {"texasholdem": "holdem", "fl": "fixed", "limit": "fixed", "pl": "pot", "nl": "no"}
_SPELLINGS |= {f"{limit}limit": limit for limit in LIMITS} | {"holdem": "holdem"}

Limit = Annotated[str, Option("The betting limit.", choices=LIMITS)]
Stack = Annotated[
    float, Option("Each player's stack in big blinds, which is reset for every hand.")
]
Rake = Annotated[
    float, Option("The house's share of each pot that sees a flop, such as 0.05 for 5%.")
]
RakeCap = Annotated[float | None, Option("The most rake from one pot, in chips. Default: no cap.")]


class Stakes(NamedTuple):
    limit: str
    min_bet: int
    big_bet: int  # fixed limit, on the turn and river
    max_raises: int  # fixed limit
    cap_per_hand: bool
    rake: float = 0
    rake_cap: int = 0
    scale: int = 1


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
    """The game, the limit, the forced bets and the rake. See docs/games.md.

    Amounts are whole chips, or have up to two decimals, as in ``blinds=(0.5, 1)``.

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
    ante: Annotated[float, Option("The ante that every player pays.")] = 0
    big_blind_ante: Annotated[
        float, Option("An ante that the big blind pays for the whole table.")
    ] = 0
    straddle: Annotated[
        float, Option("A third blind, of at least twice the big one. Not posted heads-up.")
    ] = 0
    raise_cap: Annotated[
        str,
        Option(
            "Whether fixed limit allows three raises per round or per hand.", choices=RAISE_CAPS
        ),
    ] = "round"
    rake: Rake = 0
    rake_cap: RakeCap = None

    def __post_init__(self) -> None:
        checked: dict[str, Any] = {
            "game": spelled("game", self.game, GAMES),
            "limit": spelled("limit", self.limit, LIMITS),
            "blinds": _read_blinds(self.blinds),
            "raise_cap": choice("raise_cap", self.raise_cap, RAISE_CAPS),
        }
        for name in ("ante", "big_blind_ante", "straddle"):
            checked[name] = checked_amount(name, getattr(self, name))
        checked["rake"], checked["rake_cap"] = checked_rake(self.rake, self.rake_cap)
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

    @property
    def _scale(self) -> int:
        forced = *self.blinds, self.ante, self.big_blind_ante, self.straddle
        return scale_for(*forced, self.rake_cap or 0)


RulesLike = Annotated[
    Rules | Mapping[str, Any] | None,
    Option("The table's Rules. Default: no-limit hold'em with blinds of 1 and 2.", fields=Rules),
]


def read_rules(rules: object) -> Rules:
    return Rules() if rules is None else read_record(Rules, rules, "rules")


def _read_blinds(blinds: Any) -> tuple[float, float]:
    if is_list(blinds) and len(blinds) != 2:
        raise InputError(f"Give blinds as (small, big), not {quoted(blinds)}.")
    small, big = blinds if is_list(blinds) else (None, blinds)
    big = checked_amount("The big blind", big, 0.01)
    if not is_list(blinds) and in_chips(big, HUNDREDTHS) % 2:
        raise InputError(f"Half of {big} has three decimals. Give both blinds.")
    small = checked_amount("The small blind", small if is_list(blinds) else big / 2)
    if small > big:
        raise InputError(f"The small blind of {small} is above the big blind of {big}.")
    return small, big


def checked_rake(rake: Any, cap: Any) -> tuple[float, float | None]:
    share = real_number("rake", rake, 0)
    if share > _MOST_RAKE:
        raise InputError(
            f"rake is a share of the pot, up to {_MOST_RAKE}, and not {quoted(rake)}. Write 5% as "
            "0.05, and give an amount as rake_cap.",
            argument="rake",
        )
    if cap and not share:
        raise InputError("rake_cap needs a rake, such as 0.05.", argument="rake_cap")
    return share or 0, None if cap is None else checked_amount("rake_cap", cap)


def checked_seats(rules: Rules, seats: object) -> int:
    game = GAMES[rules.game]
    return whole_number(f"The number of players in {game.title}", seats, 2, game.most_seats)


def setup_for(rules: Rules, seats: int, scale: int = 1) -> Setup:
    """In hundredths if the rules have decimals, or if `scale` says that other amounts do."""
    checked_seats(rules, seats)
    scale = max(scale, rules._scale)
    forced = *rules.blinds, rules.straddle, rules.ante, rules.big_blind_ante
    small, big, straddle, ante, big_ante = (in_chips(amount, scale) for amount in forced)
    blinds = [big, small] if seats == 2 else [small, big, straddle, *[0] * (seats - 3)]
    antes = [ante] * seats
    antes[seats > 2] += big_ante
    cap = in_chips(MAX_CHIPS if rules.rake_cap is None else rules.rake_cap, scale)
    betting = rules.limit, big, 2 * big, MAX_RAISES, rules.raise_cap == "hand"
    return Setup(Stakes(*betting, rules.rake, cap, scale), rules.game, antes, blinds, big_ante > 0)


def big_blind_chips(rules: Rules) -> int:
    """As the engine counts them."""
    return in_chips(rules.blinds[1], rules._scale)


def chips_for(stack: object, rules: Rules) -> int:
    """A stack in big blinds, as the engine's chips."""
    big = big_blind_chips(rules)
    chips = real_number("stack", stack, 1 / big, MAX_CHIPS / big) * big
    if abs(chips - round(chips)) > 1e-6:
        raise InputError(f"A stack of {stack} big blinds is not a whole number of chips.")
    return round(chips)
