"""A hand as a player writes it down: their own cards, and "raise 6, call, Kh8h7d, check"."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from oddslib._ext.engine.games import STREETS
from oddslib.cards.combos import COMBO_INDEX, avoiding
from oddslib.cards.notation import card_text, check_disjoint, parse_cards
from oddslib.cards.ranges import combo_weights
from oddslib.decisions.spots import Spot, spot_in
from oddslib.engine.amounts import Size
from oddslib.engine.games import GAMES
from oddslib.engine.positions import read_seat
from oddslib.engine.rules import Rules
from oddslib.errors import InputError, about, counted, is_list, quoted
from oddslib.montecarlo.intervals import Floats
from oddslib.table.hands import read_face_up
from oddslib.table.lines import PlayedLine


def typed_spot(
    hand: Any,
    line: Any,
    stacks: Sequence[float],
    rules: Rules,
    seat: Any,
    sizes: Iterable[Size],
    face_up: Any,
) -> Spot:
    """The cards belong to whoever is to decide when the line ends."""
    game = GAMES[rules.game]
    with about("hand"):
        cards = parse_cards(hand, "the hand")
        if len(cards) != game.hole_size:
            advice = ", and put your discards in the line" if game.has_discards else ""
            raise InputError(
                f"The hand {quoted(hand)} has {counted(len(cards), 'card')}. In {game.title}, give "
                f"the {game.hole_size} that you were dealt{advice}."
            )
    table = PlayedLine(line, stacks, rules, cards, sizes=sizes)
    seat = table.deciding_seat(seat)
    discards = [table.thrown if each == seat else () for each in range(len(stacks))]
    spot = replace(spot_in(table.hand, seat), cards=tuple(table.held), discards=discards)
    return spot if face_up is None or face_up is False else _with_face_up(spot, face_up)


def _by_seat(given: Mapping[Any, Any], spot: Spot, argument: str) -> dict[int, Any]:
    with about(argument):
        found = {read_seat(key, spot.positions): value for key, value in given.items()}
    if len(found) < len(given):
        raise InputError(f"{argument} names a seat twice.", argument=argument)
    return found


def _named(given: Any, argument: str, example: str) -> Mapping[Any, Any]:
    """A mapping, from one or from texts such as "UTG=77+"."""
    if isinstance(given, Mapping):
        return given
    texts = list(given) if is_list(given) else [given]
    pairs = [text.split("=", 1) for text in texts if isinstance(text, str) and "=" in text]
    if len(named := dict(pairs)) != len(texts):
        raise InputError(
            f"Give {argument} once for each position, as in {example}, not {quoted(given)}.",
            argument=argument,
        )
    return named


def _with_face_up(spot: Spot, given: Any) -> Spot:
    seats, own = len(spot.folded), spot.discards[spot.seat]
    if isinstance(given, Mapping) or "=" in str(given):
        named = _by_seat(_named(given, "face_up", "BTN=2s9d"), spot, "face_up")
        given = [named.get(seat) for seat in range(seats)]
    shown = read_face_up(given, spot.setup.game, seats)
    shown[spot.seat] = shown[spot.seat] or own
    folds = {seat: STREETS.index(when) for when, seat, kind, _ in spot.actions if kind == "fold"}
    for seat, cards in enumerate(shown):
        due = min(folds.get(seat, len(own)) + 1, len(own))
        if len(cards) != due or (seat == spot.seat and cards != own):
            thrown = card_text(own) if own and seat == spot.seat else counted(due, "card")
            raise InputError(
                f"{spot.positions[seat]} has thrown {thrown}, but face_up has "
                f"{card_text(cards) or 'none'} for that seat.",
                argument="face_up",
            )
    with about("face_up"):
        thrown_by = {f"the discards of {p}": c for p, c in zip(spot.positions, shown, strict=True)}
        check_disjoint({"the hand": spot.cards, "the board": spot.board, **thrown_by})
    return replace(spot, setup=spot.setup._replace(face_up=True), discards=shown)


def given_ranges(spot: Spot, given: Any) -> dict[int, Floats]:
    """By seat, the weights over COMBOS."""
    named, ranges = _named({} if given is None else given, "ranges", "UTG=77+,AQs+"), {}
    for seat, hands in _by_seat(named, spot, "ranges").items():
        with about("ranges"):
            weights, position = combo_weights(hands), spot.positions[seat]
            if spot.has_discards and (len(spot.cards) > 2 or spot.folded[seat]):
                raise InputError(
                    "In Shrinkage a range is the last two cards of a player who is still in, so it "
                    "can be given only after the discard on the turn."
                )
            gone = set(spot.seen) - set(spot.cards if seat == spot.seat else ())
            if not weights @ avoiding(gone):
                raise InputError(
                    f"The range {quoted(hands)} leaves {position} no hand, as each has a card that "
                    "is on the board or in your hand. Widen it."
                )
        ranges[seat] = weights / weights.max()
        if seat == spot.seat and not weights[COMBO_INDEX[spot.cards]]:
            # A solved opponent would be sure that the seat cannot hold it, and pay it off.
            ranges[seat][COMBO_INDEX[spot.cards]] = 1
    return ranges
