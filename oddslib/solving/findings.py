"""What a solution says, in sentences."""

from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from oddslib.describing.names import capitalised, with_suits
from oddslib.describing.result import Result
from oddslib.engine.amounts import amount_text
from oddslib.errors import counted, listed
from oddslib.plots.grids import weights_of

_DOING = {"bet": "bets", "raise": "raises to"}
# Rarer actions are left out of sentences and of printed charts.
RARE = 0.005


def two_digits(chips: float) -> str:
    """
    >>> two_digits(1480.2), two_digits(0.0000512)
    ('1,500', '0.000051')
    """
    return f"{Decimal(f'{chips:.2g}'):,f}"


def action_shares(result: Result) -> dict[str, float]:
    """How often the whole range takes each action."""
    # Draws overlap, and every hand has one made class.
    rows = result.where("group", "made") if result.has("group", "hand_class") else result
    totals = {
        choice: float(np.nansum(own.numbers("probability") * weights_of(own)))
        for choice, own in rows.groups("choice").items()
    }
    whole = sum(totals.values()) if result.has("frequency") else 1
    return {choice: total / (whole or 1) for choice, total in totals.items()}


def place_of(result: Result) -> str:
    # A sweep of lines has none that its points share.
    if (line := result.attrs.get("line")) is None:
        return "at this point"
    return f"after {', '.join(map(with_suits, line.split(', ')))}" if line else "at the start"


def actions_in_words(result: Result) -> str:
    """Such as "checks with 60% and bets 75 with 40%", or "" if the rows have no action."""
    parts = []
    for choice, share in sorted(action_shares(result).items(), key=lambda pair: -pair[1]):
        kind, _, amount = choice.partition(" ")
        if share >= RARE:
            parts.append(f"{_DOING.get(kind, f'{kind}s')} {amount}".rstrip() + f" with {share:.0%}")
    return listed(parts, "and") if parts else ""


def _doing(result: Result) -> str:
    actions, player = actions_in_words(result), result.attrs.get("to_act")
    who = f"the {player} player, to act {place_of(result)}," if player else "the player to act"
    return f"{who} {actions} of the range" if actions else ""


def play(result: Result) -> Iterator[str]:
    if doing := _doing(result):
        yield f"{capitalised(doing)}."


def ranges(result: Result) -> Iterator[str]:
    for player, rows in result.groups("player").items():
        shares = weights_of(rows)
        if shares.sum() > 0 and rows.has("value"):
            value = np.nansum(rows.numbers("value") * shares) / shares.sum()
            said = f"The {player} player's range is worth {value:z,.2f} chips from here on"
            equity = np.nansum(rows.numbers("equity") * shares) if rows.has("equity") else 0
            if due := equity / shares.sum() * result.attrs.get("pot", 0):
                said += (
                    f", and realises {value / due:z.0%} of its {equity / shares.sum():.0%} equity"
                )
            yield f"{said}."


def _extremes(result: Result, column: str, noun: str) -> Iterator[str]:
    if result.has("first_value") and np.isfinite(values := result.numbers("first_value")).any():
        names, best, worst = result.names(column), np.nanargmax(values), np.nanargmin(values)
        yield (
            f"The best {noun} for the first player is {names[best]}, worth {values[best]:z,.2f} "
            f"chips, and the worst is {names[worst]}, worth {values[worst]:z,.2f}."
        )


def cards(result: Result) -> Iterator[str]:
    yield from _extremes(result, "card", "card")
    if doing := _doing(result):
        yield f"Over all cards, {doing}."


def flops(result: Result) -> Iterator[str]:
    # Each group of textures covers all the flops.
    whole = next(iter(result.groups("group").values())) if result.has("group") else result
    if doing := _doing(whole):
        yield f"Over all flops, {doing}."
    if result.has("flop"):
        yield from _extremes(result, "flop", "flop that was solved")


def flop_notes(result: Result) -> Iterator[str]:
    attrs = result.attrs
    if {"flops", "exploitability", "to_act"} <= attrs.keys():
        yield (
            f"The {attrs['to_act']} player is to act {place_of(result)}. Values and equity are "
            f"those at the start of the flop. Each of {attrs['flops']:,} flops was solved to "
            f"within {two_digits(attrs['exploitability'])} chips, which the errors do not include."
        )


def discards(result: Result) -> Iterator[str]:
    least = result.attrs.get("least_loss", 0)
    for player, rows in result.groups("player").items() if result.has("loss") else ():
        shares, losses = weights_of(rows) / weights_of(rows).sum(), rows.numbers("loss")
        differs = rows.numbers("differs") if rows.has("differs") else losses > least
        yield (
            f"The {player} player has a better discard than the showdown policy's on "
            f"{(shares * differs).sum():.1%} of deals, and the policy loses "
            f"{(shares * losses).sum():,.2f} chips a deal."
        )


def discard_notes(result: Result) -> Iterator[str]:
    yield from notes(result)
    if "least_loss" in result.attrs:
        yield f"A discard differs if it gains over {two_digits(result.attrs['least_loss'])} chips."
    yield "This leaves out the earlier betting, and what a player knows from two earlier discards."


def notes(result: Result) -> Iterator[str]:
    attrs, spot = result.attrs, result.attrs.get("spot") or {}
    if {"to_act", "pot"} <= attrs.keys():
        player = attrs["to_act"]
        subject = f"The {player} player is to act" if player else "These are the ranges"
        yield (
            f"{subject} {place_of(result)}, with {amount_text(attrs['pot'], grouped=True)} in the "
            "pot. Values are expected chips from this point on."
        )
    if {"value", "exploitability", "iterations"} <= attrs.keys() and "pot" in spot:
        yield (
            f"The first player's value at the start is {attrs['value']:z,.2f} of the pot of "
            f"{spot['pot']:,}. The exploitability is {two_digits(attrs['exploitability'])} chips, "
            f"or {attrs['exploitability'] / spot['pot']:.2%} of that pot, after "
            f"{counted(attrs['iterations'], 'iteration')}."
        )
    if spot.get("rake") and len(attrs.get("values", ())) == 2:
        yield f"The second player's is {attrs['values'][1]:z,.2f}, and the rest is rake."
    if attrs.get("locks"):
        yield "Locked hands play as given, so this is not an equilibrium of the whole game."
    if "skilled" in spot.get("ranges", ()):
        yield (
            "A skilled range ignores the betting before this street, and what each player knows "
            "from their own three discards."
        )
