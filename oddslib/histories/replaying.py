"""A record played through the engine, which checks each action and pays the pots."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import sub

from oddslib._ext.histories.playback import Playback
from oddslib.engine.amounts import MAX_CHIPS
from oddslib.engine.games import GAMES
from oddslib.errors import InputError, listed, quoted
from oddslib.histories.payments import recorded_result, site_result
from oddslib.histories.phh_actions import hand_size_error
from oddslib.histories.record import DISCARD, HOLE, Record, seats_in

# Stands in for an unknown stack: more than any history can bet.
DEEP_STACK = 10 * MAX_CHIPS
# Where its size matters, an unknown stack is taken to be this many big blinds.
USUAL_STACK = 100


@dataclass(slots=True)
class Outcome:
    """Amounts are in chips, seat by seat, and None where they are not known."""

    record: Record
    playback: Playback
    # "finished", "unfinished", "undecided" when a pot depends on cards that are not known, or
    # "mismatch" when a site's text and the engine disagree.
    status: str
    # What a site paid, or for PHH the engine's result before rake.
    net: Sequence[float] | None
    # The result that the history itself gives, and the fees that each player paid from pots.
    recorded_net: Sequence[float] | None = None
    rake: Sequence[float] | None = None
    # Who was given a pot, or None if nobody knows.
    winnings: Sequence[float] | None = None
    note: str = ""
    # For an all-in before the river: its street, and the expected result before fees and the
    # expected fees.
    all_in_street: str = ""
    expected_net: list[float] = field(default_factory=list)
    expected_rake: list[float] = field(default_factory=list)

    def add_note(self, sentence: str) -> None:
        self.note = f"{self.note} {sentence}".lstrip()

    @property
    def paid_net(self) -> Sequence[float] | None:
        """What was really paid where that is known, and else the engine's result."""
        return self.net if self.rake is None else self.recorded_net

    @property
    def expected_paid_net(self) -> Sequence[float] | None:
        """`paid_net`, with an all-in counted at its expected result."""
        if not self.all_in_street:
            return self.paid_net
        return list(map(sub, self.expected_net, self.expected_rake))

    @property
    def all_in_net(self) -> Sequence[float] | None:
        """`net` likewise, which is before fees for PHH."""
        if not self.all_in_street:
            return self.net
        return self.expected_paid_net if self.net is self.recorded_net else self.expected_net


def playing_stacks(record: Record) -> list[int]:
    most = record.cap or DEEP_STACK
    return [stack if stack and stack < most else most for stack in record.stacks]


def deepest_stake(record: Record) -> int:
    """The most chips that any seat can lose. An effective stack is a stack cut to this."""
    stacks = sorted([stack or USUAL_STACK * record.big_blind for stack in record.stacks])
    return min(stacks[-2], record.cap or DEEP_STACK)


def play(record: Record) -> Outcome:
    from_site = record.payments is not None
    playback = Playback(record.setup, playing_stacks(record), record.added, record.steps, from_site)
    if playback.refused >= 0:
        raise InputError(f"{record.place_of(playback.refused)}: {_expected(record, playback)}")
    conceded = _conceded(record, playback)
    if record.payments is not None:
        if not playback.over:
            raise InputError(f"the betting stops early. {_expected(record, playback)}")
        paid, fees, awarded, note = site_result(record, record.payments, playback, conceded)
        status = "mismatch" if note else "finished"
        return Outcome(record, playback, status, paid, paid, fees, awarded, note)
    status, won, net = _status(record, playback, conceded), None, None
    if status == "finished":
        won = playback.winnings(record.holes, record.boards, conceded)
        net = [chips - paid for chips, paid in zip(won, playback.put_in, strict=True)]
    recorded, rake, winnings = recorded_result(record, playback)
    return Outcome(record, playback, status, net, recorded, rake, winnings or won)


def _conceded(record: Record, playback: Playback) -> int:
    """The seats that give up at a showdown: by mucking, or by never being known when it matters."""
    live = playback.live
    if not live & (live - 1):
        return 0
    mucked = record.mucked | (live & ~playback.claimants)
    if (live & ~mucked).bit_count() == 1:
        return mucked
    return mucked | sum(1 << seat for seat in seats_in(live) if len(record.holes[seat]) < 2)


def _status(record: Record, playback: Playback, conceded: int) -> str:
    if not playback.over or playback.first_undealt() >= 0 or playback.first_to_discard() >= 0:
        return "unfinished"
    contenders, claimants = seats_in(playback.live), playback.claimants
    if len(contenders) == 1:
        return "finished"
    if claimants.bit_count() > 1:
        if playback.board_size < 5 or (not record.shown & claimants and conceded & claimants):
            return "unfinished"
        if len(record.boards[0]) < 5:
            return "undecided"
    # The engine would split a pot that all its contenders have given up.
    staked = playback.staked
    second = sorted(staked[seat] for seat in contenders)[-2]
    deepest = (seat for seat in contenders if staked[seat] >= second)
    return "undecided" if all(conceded >> seat & 1 for seat in deepest) else "finished"


def _expected(record: Record, playback: Playback) -> str:
    def name(seat: int) -> str:
        return quoted(record.players[seat]) if record.payments else f"p{seat + 1}"

    game, verb = GAMES[record.setup.game], record.steps[playback.refused][0] if record.steps else 0
    if playback.refused >= 0 and verb == HOLE:
        return str(hand_size_error(game))
    if (seat := playback.first_undealt()) >= 0:
        size, unknown = "five" if game.has_discards else "two", "??" * game.hole_size
        return f"Deal {name(seat)} {size} cards first, as {unknown} if they are unknown."
    if (seat := playback.first_to_discard()) >= 0:
        return f"{name(seat)} is to discard, with 'sd'."
    if verb == DISCARD:
        return "Nobody may discard now."
    if due := playback.board_due:
        how = "" if record.payments else ", with 'd db'"
        return f"The dealer is to deal {due} more to the board{how}."
    if playback.turn is None:
        return "The betting is over."
    seat, to_call, least, most, has_bet = playback.turn
    choices = ["fold", f"call {record.written(to_call)}" if to_call else "check"]
    if least:
        top = f" up to {record.written(most)}" if least < most <= MAX_CHIPS else " or more"
        size = f"{record.written(least)}{top * (least < most)}"
        choices.append(f"raise to {size}" if has_bet else f"bet {size}")
    turn = f"the turn of {name(seat)}" if record.payments else f"{name(seat)}'s turn"
    return f"It is {turn}, to {listed(choices)}."
