"""Finished hold'em hands as PHH."""

from collections.abc import Iterator, Sequence
from typing import Any

from oddslib._ext.engine.games import STREETS
from oddslib._ext.strategies.python_strategy import SeatView
from oddslib.engine.rules import Rules, Setup, setup_for
from oddslib.errors import InputError, PathLike, is_list, quoted
from oddslib.histories.files import checked_target, save
from oddslib.histories.replaying import BOARD_SIZES
from oddslib.table.hands import Hand


def write_phh(
    hands: Hand | Sequence[Hand],
    path: PathLike,
    *,
    players: Sequence[str] | None = None,
    overwrite: bool = False,
) -> None:
    """Save finished hold'em hands as a PHH hand history. See docs/hand-histories.md.

    PHH has no pot-limit hold'em, so such a hand is written as no limit, with a comment.

    Parameters
    ----------
    hands
        One `Hand`, or a list.
    path
        A .phhs file, or a .phh file for a single hand.
    players
        A name for each seat.
    overwrite
        Replace the file if it exists.

    Examples
    --------
    >>> import oddslib as ol, tempfile
    >>> hand = ol.Hand([50, 50], cards=["AsAd", "7c2h"], board="Kd9s4h3cJd")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_phh(hand.play(["caller", "caller"]), f"{folder}/hand.phh")
    ...     ol.replay(folder)["finishing_stack"].tolist()
    [52, 48]
    """
    given: Any = [hands] if isinstance(hands, Hand) else hands
    if not is_list(given) or not len(given):
        raise InputError(f"Give a Hand or a list of them, not {quoted(hands)}.")
    if players is not None and not (is_list(players) and all(isinstance(p, str) for p in players)):
        raise InputError(f"Give players as a list of names, not {quoted(players)}.")
    target = checked_target(path, len(given), overwrite)
    save((_text_of(hand, at, players) for at, hand in enumerate(given, 1)), target, overwrite)


def check_writable(rules: Rules) -> None:
    if rules.game != "holdem":
        raise InputError(f"PHH has no variant for {rules.game!r}. Only hold'em can be written.")


def _text_of(hand: object, number: int, players: Sequence[str] | None) -> str:
    if not isinstance(hand, Hand):
        raise InputError(f"Hand {number} must be an oddslib.Hand, not {quoted(hand)}.")
    check_writable(hand.rules)
    if not hand.is_over:
        raise InputError(f"Hand {number} is not over. Finish it first, by hand or with play().")
    seats = len(hand.starting_stacks)
    if players is not None and len(players) != seats:
        raise InputError(f"Hand {number} needs {seats} names in players, not {len(players)}.")
    views = [hand.view(seat) for seat in range(seats)]
    return hand_text(hand.rules, hand.starting_stacks, views, hand.showdown, number, players)


def hand_text(
    rules: Rules,
    stacks: Sequence[int],
    views: Sequence[SeatView],
    showdown: Sequence[tuple[int, bool]],
    number: int,
    players: Sequence[str] | None,
) -> str:
    """The fields of a hand, from each seat's view of its end."""
    setup = setup_for(rules, len(stacks))
    stakes, fixed = setup.stakes, rules.limit == "fixed"
    order = -1 if len(stacks) == 2 else 1
    sizes = {"small_bet": stakes.min_bet, "big_bet": stakes.big_bet}
    fields = {
        "variant": "FT" if fixed else "NT",
        "ante_trimming_status": not setup.dead_antes,
        "antes": setup.antes[::order],
        "blinds_or_straddles": setup.blinds[::order],
        **(sizes if fixed else {"min_bet": stakes.min_bet}),
        "starting_stacks": stacks,
        "actions": list(_actions(setup, stacks, views, showdown)),
        "hand": number,
        **({} if players is None else {"players": list(players)}),
        "finishing_stacks": views[0].stacks,
    }
    note = "# Played as pot limit, which PHH has no code for.\n" * (rules.limit == "pot")
    return note + "".join(f"{name} = {_toml(value)}\n" for name, value in fields.items())


def _actions(
    setup: Setup,
    stacks: Sequence[int],
    views: Sequence[SeatView],
    showdown: Sequence[tuple[int, bool]],
) -> Iterator[str]:
    board, actions = views[0].board, views[0].actions
    holes = ["".join(view.cards) for view in views]
    yield from (f"d dh p{seat + 1} {cards}" for seat, cards in enumerate(holes))
    last_street = actions[-1][0] if actions else STREETS[0]
    # What each seat still in had as the round began, and what it has bet since.
    behind = {seat: max(stack - setup.antes[seat], 0) for seat, stack in enumerate(stacks)}
    bets = {seat: min(blind, behind[seat]) for seat, blind in enumerate(setup.blinds)}
    dealt = 0
    for street, size in BOARD_SIZES.items():
        if dealt < size <= len(board):
            yield f"d db {''.join(board[dealt:size])}"
            dealt = size
        for _, seat, kind, amount in (action for action in actions if action[0] == street):
            if kind == "fold":
                del behind[seat]
                yield f"p{seat + 1} f"
            elif kind in ("check", "call"):
                bets[seat] += amount
                yield f"p{seat + 1} cc"
            else:
                deepest = max(chips for other, chips in behind.items() if other != seat)
                # PokerKit refuses a raise that nobody can put a chip towards. It equals a call.
                idle = deepest <= max(bets.values())
                bets[seat] = amount
                yield f"p{seat + 1} " + (f"cc # raise to {amount}" if idle else f"cbr {amount}")
        if street == last_street:
            # Players who are all-in before the river show at once, so nobody can muck.
            for seat, shows in showdown:
                yield f"p{seat + 1} sm" + f" {holes[seat]}" * (shows or street != STREETS[-1])
        behind = {seat: chips - bets[seat] for seat, chips in behind.items()}
        bets = dict.fromkeys(behind, 0)


def _toml(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if not isinstance(value, str):
        return str(value).lower()
    if any("\ud800" <= letter <= "\udfff" for letter in value):
        raise InputError(f"The name {quoted(value)} is not valid Unicode. Choose another.")
    letters = (
        f"\\{letter}" if letter in '"\\' else letter if letter.isprintable() else _escaped(letter)
        for letter in value
    )
    return f'"{"".join(letters)}"'


def _escaped(letter: str) -> str:
    return f"\\U{ord(letter):08X}"
