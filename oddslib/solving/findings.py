"""What a solution says, in sentences."""

from collections.abc import Iterator

import numpy as np

from oddslib.describing.names import with_suits
from oddslib.describing.result import Floats, Result
from oddslib.errors import counted, listed

_DOING = {"bet": "bets", "raise": "raises to"}


def action_shares(result: Result) -> dict[str, float]:
    """How often the whole range takes each action."""
    # Draws overlap, and every hand has one made class.
    rows = result.where("group", "made") if result.has("group") else result
    totals = {
        choice: float(np.nansum(own.numbers("probability") * _frequencies(own)))
        for choice, own in rows.groups("choice").items()
    }
    whole = sum(totals.values()) if result.has("frequency") else 1
    return {choice: total / (whole or 1) for choice, total in totals.items()}


def _frequencies(result: Result) -> Floats:
    return result.numbers("frequency") if result.has("frequency") else np.ones(len(result))


def place_of(result: Result) -> str:
    line = result.attrs.get("line")
    return f"after {', '.join(map(with_suits, line.split(', ')))}" if line else "at the start"


def play(result: Result) -> Iterator[str]:
    parts = []
    for choice, share in sorted(action_shares(result).items(), key=lambda pair: -pair[1]):
        kind, _, amount = choice.partition(" ")
        if share >= 0.005:
            parts.append(f"{_DOING.get(kind, f'{kind}s')} {amount}".rstrip() + f" with {share:.0%}")
    player = result.attrs.get("to_act")
    who = f"The {player} player, to act {place_of(result)}," if player else "The player to act"
    if parts:
        yield f"{who} {listed(parts, 'and')} of the range."


def ranges(result: Result) -> Iterator[str]:
    for player, rows in result.groups("player").items():
        shares = _frequencies(rows)
        if shares.sum() > 0:
            value = np.nansum(rows.numbers(rows.estimate) * shares) / shares.sum()
            yield f"The {player} player's range is worth {value:,.1f} chips from here on."


def notes(result: Result) -> Iterator[str]:
    attrs, spot = result.attrs, result.attrs.get("spot") or {}
    if attrs.get("to_act") and "pot" in attrs:
        yield (
            f"The {attrs['to_act']} player is to act {place_of(result)}, with {attrs['pot']:,} in "
            "the pot. Values are expected chips from this point on."
        )
    if {"value", "exploitability", "iterations"} <= attrs.keys() and "pot" in spot:
        yield (
            f"The first player's value at the start is {attrs['value']:,.2f} of the pot of "
            f"{spot['pot']:,}. The exploitability is {attrs['exploitability']:.2g} chips, or "
            f"{attrs['exploitability'] / spot['pot']:.2%} of that pot, after "
            f"{counted(attrs['iterations'], 'iteration')}."
        )
    if attrs.get("locks"):
        yield "Locked hands play as given, so this is not an equilibrium of the whole game."
    if "skilled" in spot.get("ranges", ()):
        yield (
            "A skilled range ignores the betting before this street, and what each player knows "
            "from their own three discards."
        )
