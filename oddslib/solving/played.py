"""What a line of play implies, if the players follow a strategy."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.combos import COMBO_NAMES, avoiding
from oddslib.cards.notation import parse_cards
from oddslib.cards.ranges import Range
from oddslib.engine.actions import CALL, action_in_words
from oddslib.engine.amounts import MAX_CHIPS, amount_text
from oddslib.engine.games import GAMES
from oddslib.engine.positions import position_names
from oddslib.engine.rules import Rules, checked_seats
from oddslib.errors import InputError, is_list, one_each, quoted
from oddslib.options import Option
from oddslib.strategies.custom import Strategy, gives_probabilities
from oddslib.strategies.ranges import Carried, Hands, carried, combo_hands, dealt_hands
from oddslib.strategies.registry import label, read_strategy
from oddslib.strategies.seating import (
    Entry,
    Player,
    check_entries,
    runs_python,
    seat_players,
)
from oddslib.table.hands import Hand
from oddslib.table.lines import PlayedLine

USUAL_STRATEGY, _USUAL_STACK = "expert", 100
# Below this share of a range, an action tells more of a strategy's noise than of its player.
_SELDOM = 0.002
_STILL_TO_DISCARD = "Shrinkage players still have a card to discard on the flop, so add the turn"
# How many hands stand for a range that is sampled: for a compiled strategy, and for one in Python.
USUAL_TRIALS = (400_000, 50_000)

Stacks = Annotated[
    float | Sequence[float] | None,
    Option(
        "The chips at the start of the hand: one for all, or one each from the button's left. "
        "Default: 100 big blinds.",
        many=True,
        or_one=True,
    ),
]


def played_line(line: Any, players: Any, stacks: Any, rules: Rules, argument: str) -> PlayedLine:
    if stacks is None:
        stacks = min(_USUAL_STACK * rules.blinds[1], MAX_CHIPS)
    each = list(stacks) if is_list(stacks) else [stacks]
    seats = checked_seats(rules, max(len(each), 2) if players is None else players)
    each = one_each("stacks", each[0] if len(each) == 1 else each, seats)
    return PlayedLine(line, each, rules, argument=argument)


def choice_at(view: SeatView, code: int) -> str:
    """As "call" or "raise 5"."""
    done = action_in_words(view, code)
    if code <= CALL:
        return str(done)
    return f"{'raise' if view.to_call or any(view.bets) else 'bet'} {amount_text(done)}"


def possible_hands(view: SeatView, count: int, seed: int) -> Hands:
    """Every combo that the board leaves, or in Shrinkage `count` dealt hands."""
    board = parse_cards(view.board)
    if GAMES[view.game].has_discards:
        return dealt_hands(count, board, seed)
    return combo_hands(np.flatnonzero(avoiding(board)))


@dataclass(frozen=True)
class PlayedRange:
    """A seat's hands, by how likely a strategy was to play them as that seat has."""

    entry: Entry
    hand: Hand
    seat: int

    @property
    def view(self) -> SeatView:
        return self.hand.view(self.seat)

    @property
    def is_exact(self) -> bool:
        only_acts = isinstance(self.entry, Strategy) and not gives_probabilities(self.entry)
        return not (only_acts or GAMES[self.view.game].has_discards)

    def player(self) -> Player:
        return seat_players([self.entry] * len(self.view.stacks), self.view.game)[0][0]

    def carried(self, player: Player, count: int, seed: int) -> Carried:
        """Every combo, or else a sample of `count` hands."""
        hands = possible_hands(self.view, count, seed)
        if not (self.is_exact or GAMES[self.view.game].has_discards):
            hands = np.resize(np.random.default_rng(seed).permutation(hands), (count, 5))
        return carried(player, self.view, self.seat, hands)

    def notes(self, found: Carried, sizes: bool = True) -> Iterator[str]:
        """Where the play does not fit the strategy. Without `sizes`, any size fits."""
        name, position = label(self.entry), position_names(len(self.view.stacks))[self.seat]
        for view, done, read_as, share, _, larger, _ in found.readings:
            when = "before the flop" if view.street == "preflop" else f"on the {view.street}"
            play = f"{position}'s {choice_at(view, done)} {when}"
            if read_as is None:
                yield f"“{name}” makes no play like {play}, so that was taken to tell nothing."
            elif read_as != done and sizes and not larger:
                yield f"{play} was read as {choice_at(view, read_as)}, which “{name}” uses."
            elif share < _SELDOM:
                yield f"“{name}” seldom makes {play}, so the range after it is unreliable."


def _after_play(entry: Entry, given: Mapping[str, Any]) -> Hand | None:
    play, stacks, blinds, ante = (given[name] for name in ("play", "stacks", "blinds", "ante"))
    rules = Rules(
        given["game"], given["limit"], Rules.blinds if blinds is None else blinds, ante=ante
    )
    if play is None:
        used = {"stacks": stacks is not None, "blinds": blinds is not None, "ante": rules.ante}
        used["strategy"] = label(entry) != USUAL_STRATEGY
        for name in filter(used.get, used):
            raise InputError(f"{name} is for the play. Give play, or leave it out.", argument=name)
        if GAMES[rules.game].has_discards and len(parse_cards(given["board"], "the board")) == 3:
            raise InputError(f"{_STILL_TO_DISCARD}.", argument="board")
        return None
    check_entries([entry], rules.game, rules.limit)
    hand = played_line(play, given["players"], stacks, rules, "play").hand
    if not hand.board or any(street == hand.street for street, *_ in hand.actions):
        problem = "End it with the flop, turn or river to solve from. What follows goes in line"
    elif (left := hand.view(0).folded.count(False)) != 2:
        problem = f"It leaves {left} players in the pot, and a spot has two"
    elif len(hand.cards[hand.to_act or 0]) > 2:
        problem = _STILL_TO_DISCARD
    else:
        return hand
    raise InputError(f"There is no spot after {quoted(play)}. {problem}.", argument="play")


class Start(NamedTuple):
    """How a spot starts. What the user gave is not yet checked."""

    ranges: Any
    board: Any
    pot: Any
    stack: Any
    bet: Any
    players: Any
    decimals: bool = False
    positions: tuple[str, ...] = ()


def start_of(ranges: Any, given: Mapping[str, Any]) -> Start:
    """From the play, if there is one."""
    board, pot, stack, bet = (given[name] for name in ("board", "pot", "stack", "bet"))
    entry = read_strategy(given["strategy"])
    if (hand := _after_play(entry, given)) is None:
        if ranges is None:
            raise InputError(
                "Give two ranges, or the play that led to the spot.", argument="ranges"
            )
        players = 2 if given["players"] is None else given["players"]
        return Start(ranges, board, pot, stack, bet, players)
    for name, value in {"board": board, "pot": pot, "stack": stack}.items():
        if value is not None:
            hint = " For the chips at the start of the hand, give stacks." * (name == "stack")
            raise InputError(f"The play gives the {name}, so leave that out.{hint}", argument=name)
    view = hand.view(0)
    seats = [seat for seat, folded in enumerate(view.folded) if not folded]
    if ranges is None:
        ranges = [_range_of(PlayedRange(entry, hand, seat)) for seat in seats]
    shorter = min(view.stacks[seat] for seat in seats)
    bet = view.big_blind if bet is None else bet
    names = position_names(len(view.stacks))
    positions = tuple(names[seat] for seat in seats)
    return Start(ranges, view.board, view.pot, shorter, bet, len(names), view._scale > 1, positions)


def _range_of(played: PlayedRange) -> Range:
    found = played.carried(played.player(), USUAL_TRIALS[runs_python([played.entry])], 0)
    for note in played.notes(found, sizes=False):
        warnings.warn(note, stacklevel=1)
    weights = found.by_combo()
    weights /= 1 if played.is_exact else weights.max()
    name = position_names(len(played.view.stacks))[played.seat]
    return Range({COMBO_NAMES[at]: min(weights[at], 1) for at in np.flatnonzero(weights)}, name)
