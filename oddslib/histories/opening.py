"""A recorded hand as a `Hand`, stopped at one of its decisions."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from html import escape
from itertools import groupby, islice, takewhile
from typing import Any

import numpy as np

from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.notation import CARD_NAMES, Cards, CardsLike, card_text, parse_cards
from oddslib.engine.amounts import MAX_CHIPS
from oddslib.engine.games import GAMES
from oddslib.engine.rules import MAX_RAISES, Rules, Setup
from oddslib.errors import InputError, PathLike, counted, optional_text, quoted, whole_number
from oddslib.files import checked_encoding
from oddslib.histories.batches import hand_id_of, placed
from oddslib.histories.record import BOARD, DISCARD, RAISE, Record
from oddslib.histories.replaying import USUAL_STACK, Outcome, play, playing_stacks
from oddslib.histories.sources import Reader, find_sources
from oddslib.montecarlo.options import checked_seed
from oddslib.table.hands import Hand


class RecordedHand(Hand):
    """A `Hand` from a history, which `load_hand` returns. It shows unknown cards as "??".

    The engine holds random cards in their place, so `view` refuses such a seat, and a showdown
    that needs them is one of many that could have been.

    Attributes
    ----------
    players
        Each seat's name.
    chip
        One chip in the history's money, such as 0.01.
    played
        What the player did here, as the history words it. None at the end of the record.
    """

    players: tuple[str, ...]
    chip: float
    played: str | None
    _stand_ins: frozenset[str]
    _recorded_positions: Sequence[str]
    _recorded_discards: Sequence[Sequence[int | None]]
    # The record's next decision: after how many of the engine's actions, whose, and its code.
    _next: tuple[int, int, int | None] | None = None

    def view(self, seat: int) -> SeatView:
        view = super().view(seat)
        if not self._stand_ins.isdisjoint(view.cards + view.discarded):
            raise InputError(
                f"The history does not give the cards of {quoted(self.players[seat])} in seat "
                f"{seat}. To try some, pass cards= to load_hand."
            )
        return view

    @property
    def cards(self) -> tuple[tuple[str, ...], ...]:
        """The cards that each seat holds, with "??" for one that the history does not give."""
        held = (self._stepper.view(seat).cards for seat in range(len(self.players)))
        return tuple(tuple("??" if c in self._stand_ins else c for c in cards) for cards in held)

    @property
    def _positions(self) -> Sequence[str]:
        """A table may have no small blind. One with two has the usual names, which are unique."""
        names = self._recorded_positions
        return super()._positions if names.count("SB") > 1 else names

    @property
    def _shows_stand_ins(self) -> bool:
        return any("??" in self.cards[seat] for seat, _ in self.showdown)

    def _seat_notes(self) -> list[str]:
        if self._shows_stand_ins:
            return [
                f"wins {won:,} with random cards dealt" * (won > 0) for won in self._stepper.won
            ]
        return super()._seat_notes()

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>" if self._stand_ins else super()._repr_html_()


def load_hand(
    path: PathLike,
    hand: str | int | None = None,
    *,
    decision: int | None = 0,
    player: str | None = None,
    cards: CardsLike = None,
    encoding: str | None = None,
    seed: int | None = None,
) -> RecordedHand:
    """Open a hand from a history as a `Hand`, just before one of its decisions.

    Its amounts are whole chips, which are cents in a cash game. An unknown stack is taken as 100
    big blinds. See docs/hand-histories.md.

    Parameters
    ----------
    path
        A file, a folder or a zip file, as for `replay`.
    hand
        Its `hand_id` in `replay`, or the number or heading alone. A file of one hand needs none.
    decision
        Which bet or discard to stop before, counting from 0, or from -1 at the end. None plays
        the whole record.
    player
        Count only this player's decisions.
    cards
        The cards that the player to act was dealt, where the history does not give them.
    encoding
        As for `replay`.
    seed
        Fixes the cards that the history does not give.

    Examples
    --------
    >>> import oddslib as ol, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = ol.simulate(["caller", "caller"], hands=3, out=f"{folder}/three.phhs", seed=1)
    ...     hand = load_hand(folder, 2, decision=-1)
    >>> hand.street, hand.to_act, hand.played
    ('river', 1, 'p2 cc')
    """
    return open_hand(
        find_hand(path, hand, checked_encoding(encoding)), decision, player, cards, seed
    )


def open_hand(
    outcome: Outcome, decision: Any, player: Any, cards: CardsLike = None, seed: int | None = 0
) -> RecordedHand:
    record, decisions = outcome.record, outcome.playback.decisions
    stop = _stop(outcome, decision, optional_text("player", player))
    dealt = record.dealt
    if cards is not None:
        if stop == len(decisions):
            raise InputError("Nobody is to act, so leave out cards.", argument="cards")
        seat = decisions[stop][1]
        dealt[seat] = _supposed(parse_cards(cards), dealt[seat], GAMES[record.setup.game].hole_size)
    opened = _started(outcome, dealt, checked_seed(seed))
    reached = sum(1 for _ in islice(_followed(opened, outcome), stop + 1)) - 1
    if reached < stop:
        raise InputError(
            f"The engine's rules do not allow {record.place_of(decisions[reached][0])}, so the "
            "hand can be opened only before it.",
            argument="decision",
        )
    if len(opened.board) > len(record.boards[0]) or opened._shows_stand_ins:
        raise InputError(
            "By then the hand depends on cards that the history does not give. Choose an earlier "
            "decision.",
            argument="decision",
        )
    return opened


def decisions_in(outcome: Outcome) -> Iterator[RecordedHand]:
    """One hand, before each decision and at the end, as far as the record and the rules allow."""
    if not outcome.record.double_board:
        steps = _followed(_started(outcome, outcome.record.dealt, 0), outcome)
        known = len(outcome.record.boards[0])
        yield from takewhile(lambda hand: len(hand.board) <= known or hand.is_over, steps)


def _followed(opened: RecordedHand, outcome: Outcome) -> Iterator[RecordedHand]:
    """Before each decision and at the end. It stops at an action that the engine refuses."""
    record = outcome.record
    for step, seat, action in outcome.playback.decisions:
        code = None if record.steps[step][0] == DISCARD else action
        opened.played, opened._next = record.steps[step][-1], (len(opened.actions), seat, code)
        yield opened
        try:
            if code is None:
                _discard(opened, record)
            elif seat == opened.to_act:
                opened._stepper.act(code)
            else:
                return
        except (ValueError, IndexError):
            return
    opened.played = opened._next = None
    yield opened


def find_hand(path: PathLike, hand: object, encoding: str | None = None) -> Outcome:
    matches, identities = [], set()
    with closing(Reader(encoding)) as reader:
        for source in find_sources(path):
            for entry in reader.entries(source):
                names = (hand_id_of(source, entry), entry.key, entry.label)
                wanted = hand is None or str(hand) in [str(n) for n in names if n is not None]
                if wanted and not (entry.identity and entry.identity in identities):
                    matches.append((source, entry))
                    identities.add(entry.identity)
                if len(matches) > 1:
                    one, other = (quoted(hand_id_of(*match)) for match in matches)
                    raise InputError(
                        f"There is more than one such hand. Give a hand_id, as {one} or {other}.",
                        argument="hand",
                    )
    if not matches:
        raise InputError(
            f"There is no hand {quoted(hand)} in {quoted(str(path))}. replay lists each hand_id.",
            argument="hand",
        )
    ((source, entry),) = matches
    try:
        return play(entry.read())
    except InputError as error:
        raise placed(source, entry, error) from None


def _stop(outcome: Outcome, decision: Any, player: str | None) -> int:
    """How many of the record's decisions come before the one that is asked for."""
    players, decisions = outcome.record.players, outcome.playback.decisions
    if player is not None and player not in players:
        raise InputError(
            f"{quoted(player)} is not in the hand. Its players are {quoted(list(players))}.",
            argument="player",
        )
    if decision is None:
        return len(decisions)
    own = [at for at, (_, seat, _) in enumerate(decisions) if player in (None, players[seat])]
    if not own:
        raise InputError(
            "There is no decision to stop at. Pass decision=None.", argument="decision"
        )
    return own[whole_number("decision", decision, -len(own), len(own) - 1)]


def _supposed(given: Cards, known: Cards, size: int) -> Cards:
    if len(given) != size or not set(known) <= set(given):
        with_known = f", with {card_text(known)} among them" if known else ""
        raise InputError(f"Give {counted(size, 'card')}{with_known}.", argument="cards")
    return given


def _started(outcome: Outcome, dealt: list[Cards], seed: int) -> RecordedHand:
    record, playback = outcome.record, outcome.playback
    setup, board, size = record.setup, record.boards[0], GAMES[record.setup.game].hole_size
    used = {*sum(dealt, ()), *board}
    spare = (
        card for card in np.random.default_rng(seed).permutation(52).tolist() if card not in used
    )
    holes = [(*held, *(next(spare) for _ in range(size - len(held)))) for held in dealt]
    most_bet = max(map(sum, zip(playback.put_in, playback.returned, strict=True)))
    deep = min(max(USUAL_STACK * record.big_blind, 2 * most_bet), MAX_CHIPS)
    stacks = [
        chips if stack else deep
        for stack, chips in zip(record.stacks, playing_stacks(record), strict=True)
    ]
    small = setup.blinds[1 - record.big_blind_seat] if record.big_blind_seat < 2 else 0
    blinds = min(small, record.big_blind), record.big_blind
    rules = Rules(setup.game, setup.stakes.limit, blinds)
    # A cash drop reaches the pot as a dead blind of the deepest stack, which is given it first.
    deepest = stacks.index(max(stacks))
    stacks[deepest] += record.added
    setup = _playable_setup(record, deepest)
    opened = RecordedHand._from_setup(rules, setup, stacks, holes, board, seed)
    opened.players, opened.chip = tuple(record.players), 1 / record.scale
    opened._recorded_positions, opened._recorded_discards = record.positions, record.discards
    opened._stand_ins = frozenset(CARD_NAMES[card] for card in sum(holes, ()) if card not in used)
    while playback.is_bomb_pot and opened.street == "preflop" and not opened.is_over:
        opened.call()
    return opened


def _playable_setup(record: Record, payer: int) -> Setup:
    """Raises get the usual cap, unless the hand shows that its table allowed more."""
    dead_blinds = list(record.setup.dead_blinds or [0] * len(record.players))
    dead_blinds[payer] += record.added
    rounds = groupby((step[0] for step in record.steps), BOARD.__eq__)
    # After the flop, the first of these is a bet and not a raise.
    raises = [list(verbs).count(RAISE) - (at > 0) for at, (_, verbs) in enumerate(rounds)]
    stakes = record.setup.stakes._replace(max_raises=max([MAX_RAISES, *raises]))
    return record.setup._replace(stakes=stakes, dead_blinds=dead_blinds)


def _discard(hand: RecordedHand, record: Record) -> None:
    """The engine takes a street's discards in the order of the seats, whatever the record's."""
    seat = hand.to_discard or 0
    held, card = hand._stepper.held(seat), record.discards[seat][len(hand._stepper.discards(seat))]
    unknown = [each for each in held if CARD_NAMES[each] in hand._stand_ins]
    hand._stepper.discard(held.index(unknown[0] if card is None else card))
