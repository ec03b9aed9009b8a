"""Finished hands as PHH."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from oddslib._ext.engine.games import STREETS
from oddslib._ext.table.stepper import Stepper
from oddslib.cards.notation import BOARD_SIZES, CARD_NAMES, card_text
from oddslib.engine.amounts import in_chips
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Rules, Setup
from oddslib.errors import InputError, PathLike, is_list, quoted, switch
from oddslib.histories import sources
from oddslib.histories.formats import PHH_SUFFIXES
from oddslib.histories.opening import RecordedHand
from oddslib.histories.phh import SHRINKAGE, SHRINKAGE_VERSION
from oddslib.outputs import output_path, saving
from oddslib.table.hands import Hand, turned_up

_JSON = json.JSONEncoder(ensure_ascii=False)


def write_phh(
    hands: Hand | Sequence[Hand],
    path: PathLike,
    *,
    players: Sequence[str] | None = None,
    overwrite: bool = False,
) -> None:
    """Save finished hands as a PHH hand history. See docs/hand-histories.md.

    PHH has no pot-limit hold'em, so such a hand is written as no limit, with a `_limit`. Shrinkage
    hands are written with their discards, in a variant that only oddslib reads.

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
    target = phh_path(path, "path", len(given), overwrite)
    save((phh_text(hand, at, players) for at, hand in enumerate(given, 1)), target)


def phh_path(given: object, argument: str, hands: int, overwrite: object) -> Path:
    path = output_path(given, argument, PHH_SUFFIXES if hands == 1 else [".phhs"])
    if not switch("overwrite", overwrite) and path.exists():
        raise InputError(f"{str(path)!r} already exists. Choose another name, or set overwrite.")
    return path


def save(hands: Iterable[str], path: Path) -> None:
    """Write each hand's text. A run that fails leaves no file, or the old one."""
    headed = path.suffix.lower() == ".phhs"
    with saving(path) as draft, draft.open("wb") as file:
        for number, text in enumerate(hands, 1):
            file.write((f"[{number}]\n{text}\n" if headed else text).encode())
            if file.tell() > sources.MAX_BYTES:
                raise InputError(
                    f"{str(path)!r} would pass the limit of {sources.MAX_BYTES:,} bytes at "
                    f"hand {number:,}. Write fewer hands to each file."
                )


def phh_text(
    hand: object, number: int, players: Sequence[str] | None, hero: int | None = None
) -> str:
    if not isinstance(hand, Hand):
        raise InputError(f"Hand {number} must be an oddslib.Hand, not {quoted(hand)}.")
    if isinstance(hand, RecordedHand):
        raise InputError(f"Hand {number} comes from a history, so it cannot be saved. Keep that.")
    if not hand.is_over:
        raise InputError(f"Hand {number} is not over. Finish it first, by hand or with play().")
    seats = len(hand.starting_stacks)
    if players is not None and len(players) != seats:
        raise InputError(f"Hand {number} needs {seats} names in players, not {len(players)}.")
    stacks = [in_chips(each, hand._stepper.setup.stakes.scale) for each in hand.starting_stacks]
    return hand_text(hand.rules, stacks, hand._stepper, number, players, hero)


def hand_text(
    rules: Rules,
    stacks: Sequence[Any],
    ended: Stepper,
    number: int,
    players: Sequence[str] | None,
    hero: int | None = None,
) -> str:
    """`stacks` are in the engine's chips, and the text has the amounts that people see.

    With a `hero`, the only cards are those that this seat saw.
    """
    for name in () if players is None else players:
        if not name.isascii() and any("\ud800" <= letter <= "\udfff" for letter in name):
            raise InputError(f"The name {quoted(name)} is not valid Unicode. Choose another.")
    setup = ended.setup
    stakes, fixed = setup.stakes, rules.limit == "fixed"
    order = -1 if len(stacks) == 2 else 1

    def typed(amounts: Iterable[int]) -> list[float]:
        return [_typed(chips, stakes.scale) for chips in amounts]

    early, late = typed([stakes.min_bet, stakes.big_bet])
    shrinkage = {"variant": SHRINKAGE, "_version": SHRINKAGE_VERSION, "_limit": rules.limit}
    holdem = {"variant": "FT" if fixed else "NT"} | (
        {"_limit": "pot"} if rules.limit == "pot" else {}
    )
    fields = {
        **(shrinkage if GAMES[rules.game].has_discards else holdem),
        "ante_trimming_status": not setup.dead_antes,
        "antes": typed(setup.antes[::order]),
        "blinds_or_straddles": typed(setup.blinds[::order]),
        **({"small_bet": early, "big_bet": late} if fixed else {"min_bet": early}),
        "starting_stacks": typed(stacks),
        "actions": list(_actions(setup, stacks, ended, hero)),
        "hand": number,
        **({} if players is None else {"players": list(players)}),
        **({} if hero is None else {"_hero": f"p{hero + 1}"}),
        "finishing_stacks": typed(in_chips(each, stakes.scale) for each in ended.view(0).stacks),
    }
    # Their JSON is TOML too, but for one letter.
    text = "".join(f"{name} = {_JSON.encode(value)}\n" for name, value in fields.items())
    return text.replace("\x7f", "\\u007f")


def _typed(chips: int, scale: int) -> float:
    return chips / scale if chips % scale else chips // scale


def _actions(
    setup: Setup, stacks: Sequence[int], ended: Stepper, hero: int | None
) -> Iterator[str]:
    view, seats = ended.view(0), range(len(stacks))
    board, actions, scale = view.board, view.actions, setup.stakes.scale
    holes = [card_text(ended.held(seat)) for seat in seats]
    discards = [[CARD_NAMES[card] for card in ended.discards(seat)] for seat in seats]
    for seat in seats:
        at_deal = holes[seat]
        if hero not in (None, seat):
            at_deal, discards[seat] = "?" * len(at_deal), ["??"] * len(discards[seat])
        yield f"d dh p{seat + 1} {at_deal}{''.join(discards[seat])}"
    last_street = actions[-1][0] if actions else STREETS[0]
    # Players who are all-in before the river show at once, unless they have yet to discard.
    showing_street = STREETS[-1] if any(discards) else last_street
    # What each seat still in had as the round began, and what it has bet since.
    behind = {seat: max(stack - setup.antes[seat], 0) for seat, stack in enumerate(stacks)}
    bets = {seat: min(blind, behind[seat]) for seat, blind in enumerate(setup.blinds)}
    dealt = 0
    for index, (street, size) in enumerate(zip(STREETS, BOARD_SIZES, strict=True)):
        if dealt < size <= len(board):
            yield f"d db {''.join(board[dealt:size])}"
            dealt = size
        yield from (f"p{s + 1} sd {discards[s][index]}" for s in seats if len(discards[s]) > index)
        for _, seat, kind, amount in (action for action in actions if action[0] == street):
            if kind == "fold":
                del behind[seat]
                yield f"p{seat + 1} f"
            elif kind in ("check", "call"):
                bets[seat] += in_chips(amount, scale)
                yield f"p{seat + 1} cc"
            else:
                deepest = max(chips for other, chips in behind.items() if other != seat)
                # PokerKit refuses a raise that nobody can put a chip towards. It equals a call.
                idle = deepest <= max(bets.values())
                bets[seat] = in_chips(amount, scale)
                verb = "cc # raise to" if idle else "cbr"
                yield f"p{seat + 1} {verb} {_typed(bets[seat], scale)}"
        if street == showing_street:
            for seat, shows in turned_up(ended).items():
                yield f"p{seat + 1} sm" + f" {holes[seat]}" * shows
        behind = {seat: chips - bets[seat] for seat, chips in behind.items()}
        bets = dict.fromkeys(behind, 0)
