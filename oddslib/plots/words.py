"""Names, numbers and cards as they are written on a plot."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from oddslib.cards.notation import CARD_NAMES, SUITS

_SYMBOLS = str.maketrans(SUITS, "♣♦♥♠")
_CARD = "|".join(CARD_NAMES)
_SHARES = re.compile(
    r"equity(_\w+)?|win|tie|value|loss|gain|change|probability|frequency|percentile|how_often"
    r"|at_least|still_in|dry|forced_out|withdrew|over_threshold|anyone over the threshold"
    r"|enters|raises|shows_down|place_\d+|heaviest|(heaviest|sober|assign)_share|spiral|abv"
    r"|high_card|(one|two)_pair|(three|four)_of_a_kind|straight|flush|full_house|straight_flush"
)
_SIGNED = ("bb_per_100", "difference", "call_value", "change", "net", "winnings", "spiral")
_HEADINGS = {
    "abv": "Alcohol by volume",
    "at_least": "Chance of that many or more",
    "bb_per_100": "Big blinds won per 100 hands",
    "call_value": "Chips gained by calling",
    "drinks": "Drinks in a night",
    "gain": "Share of the pot gained by the best response",
    "loss": "Share of the pot given up",
    "net": "Chips won",
    "shots": "Shots in a game",
    "still_in": "Chance of being still in",
    "uk_units": "UK units",
    "value": "Expected share of the pot",
    "win": "Chance to win",
    "winnings": "Big blinds won",
}
_MOST_MARGIN_DECIMALS = 4
LIMITS = {"no": "no limit", "pot": "pot limit", "fixed": "fixed limit"}


@dataclass(frozen=True)
class Unit:
    """How the numbers of one measure are written."""

    heading: str
    share: bool = False
    signed: bool = False

    @classmethod
    def of(cls, column: str) -> "Unit":
        name = column.removeprefix("given_")
        words = name.replace("_", " ")
        heading = _HEADINGS.get(name, words[:1].upper() + words[1:])
        return cls(heading, bool(_SHARES.fullmatch(name)), name in _SIGNED)

    def tick(self, value: float, _position: object = None) -> str:
        number = round(value * 100 if self.share else value, 9) + 0.0
        return f"{number:,.10g}".replace("-", "−") + "%" * self.share

    def decimals(self, values: Iterable[float]) -> int:
        """Enough for about three digits of the largest value."""
        largest = max((abs(v) for v in values if math.isfinite(v)), default=0) * 100**self.share
        return min(max(2 - math.floor(math.log10(largest)), int(self.share)), 6) if largest else 1

    def text(self, value: float, decimals: int, margin: float = 0) -> str:
        """A value, with the half-width of its interval if it has one."""
        if not math.isfinite(value):
            return "no data"
        decimals = self.decimals_to_show(margin, decimals)
        number = round(value * 100**self.share, decimals) + 0.0
        sign = "+" if self.signed and number else ""
        text = f"{number:{sign},.{decimals}f}".replace("-", "−") + "%" * self.share
        if self.share and not self.signed and number == 0 < value and not margin > 0:
            text = f"<{10**-decimals:.{decimals}f}%"
        return f"{text} {self.margin(margin, decimals)}".rstrip()

    def margin(self, margin: float, decimals: int) -> str:
        if not margin > 0:
            return ""
        decimals, number = self.decimals_to_show(margin, decimals), margin * 100**self.share
        # Never rounded to zero, which would read as exact.
        if round(number, decimals) == 0:
            return f"±<{10**-decimals:.{decimals}f}"
        return f"±{number:,.{decimals}f}"

    def decimals_to_show(self, margin: float, decimals: int) -> int:
        """These decimals, or more to reach the first digit of a margin."""
        if not 0 < margin < math.inf:
            return decimals
        first_digit = -int(f"{margin * 100**self.share:.0e}".partition("e")[2])
        return max(min(first_digit, _MOST_MARGIN_DECIMALS), decimals)


def cell_text(value: Any) -> str:
    """A cell on one line. CSV turns empty text into NaN, and whole numbers into floats."""
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.12g}"
    if isinstance(value, list | tuple):
        return " ".join(map(cell_text, value))
    text = "" if value is None else str(value)
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def shortened(text: str, most: int = 30) -> str:
    """Cut from the middle, as names often differ only at the end."""
    tail = most // 4
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[-tail:]}"


def with_suits(text: str) -> str:
    """Cards with their suit symbols. Any other text stays as it is.

    >>> with_suits("AsKd"), with_suits("AKs")
    ('A♠K♦', 'AKs')
    """
    return text.translate(_SYMBOLS) if re.fullmatch(f"(?:(?:{_CARD}) ?)+", text) else text


def told_apart(labels: Iterable[str]) -> list[str]:
    """Labels with their repeats numbered."""
    seen: Counter[str] = Counter()
    distinct = []
    for label in labels:
        seen[label] += 1
        distinct.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return distinct


def setting(attrs: Mapping[Any, Any], *, with_hands: bool) -> list[str]:
    """What was asked, as far as a result's `attrs` tell."""
    inputs, rules = (
        part if isinstance(part := attrs.get(name), Mapping) else {} for name in ("inputs", "rules")
    )

    def shown(value: Any) -> str:
        return shortened(with_suits(cell_text(value)), 36)

    parts = []
    if with_hands and isinstance(hands := inputs.get("hands"), list) and len(hands) > 1:
        others = ", ".join(map(shown, hands[1:])) if len(hands) < 5 else f"{len(hands) - 1} others"
        parts.append(f"{shown(hands[0])} against {others}")
    if inputs.get("hand"):
        parts.append(shown(inputs["hand"]))
    if inputs.get("versus"):
        count = inputs.get("opponents", 1)
        parts.append("against " + f"{count} × " * (count != 1) + shown(inputs["versus"]))
    parts += [f"{name} {shown(inputs[name])}" for name in ("board", "dead") if inputs.get(name)]
    if isinstance(rules.get("game"), str):
        game = "Hold'em" if rules["game"] == "holdem" else rules["game"].title()
        parts.append(f"{game}, {LIMITS.get(str(rules.get('limit')), '')}".rstrip(", "))
    if isinstance(inputs.get("players"), int):
        parts.append(f"{inputs['players']} players")
    return parts
