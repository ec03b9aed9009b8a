"""One hand, played a decision at a time from Python."""
cimport cython
from libc.stdint cimport int64_t, uint64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS, lowest_bit
from oddslib._ext.engine.betting cimport check_chips, is_legal, several
from oddslib._ext.engine.hand cimport (
    Deal,
    Hand,
    Setup,
    copy_hand,
    play_action,
    play_discard,
    play_out,
    play_step,
    prepare_hand,
    read_deal,
    read_setup,
    start_hand,
)
from oddslib._ext.engine.games cimport BOARD_SIZE
from oddslib._ext.engine.history cimport BETS, FOLDS, Action, code_of
from oddslib._ext.engine.strategy cimport Player, View, read_player
from oddslib._ext.montecarlo.rng cimport Rng, seed_rng
from oddslib._ext.strategies.seat_view cimport snapshot

# What a step of a hand's record can do.
VERBS = ("fold", "call", "raise", "board", "hole", "discard", "show", "muck")
cdef int BOARD = VERBS.index("board"), DISCARD = VERBS.index("discard")


@cython.final
cdef class Stepper:
    cdef Hand hand
    cdef Rng choices
    cdef object history
    cdef tuple arguments

    def __cinit__(self, setup, stacks, holes, board, uint64_t seed=0):
        cdef Setup rules = read_setup(setup)
        cdef Deal deal = read_deal(holes, board, rules.seats, rules.game.hole_size)
        cdef int64_t[MAX_SEATS] chips
        cdef int seat
        self.history = prepare_hand(&self.hand, &self.choices)
        for seat in range(rules.seats):
            chips[seat] = check_chips(stacks[seat])
            if not chips[seat]:
                raise ValueError("every seat needs chips")
        seed_rng(&self.choices, seed)
        start_hand(&self.hand, &rules, &deal, chips, 0)
        self.arguments = (setup, stacks, holes, board, seed)

    def __reduce__(self):
        discards = [self.discards(seat) for seat in range(self.hand.betting.seats)]
        return Stepper, self.arguments, (self.action_codes, discards, self.choices.state)

    def __setstate__(self, state):
        """Play the same decisions again."""
        codes, discards = list(state[0]), [list(thrown) for thrown in state[1]]
        while codes if self.to_discard is None else discards[self.to_discard]:
            if self.to_discard is None:
                self.act(codes.pop(0))
            else:
                self.discard(self.held(self.to_discard).index(discards[self.to_discard].pop(0)))
        self.choices.state = state[2]

    @property
    def setup(self):
        return self.arguments[0]

    @property
    def action_codes(self):
        """The betting so far, as `act` takes it."""
        cdef int count = self.hand.betting.action_count
        return [code_of(&self.hand.history.actions[i]) for i in range(count)]

    def record(self):
        """The steps after the deal as a history has them, each seat's cards, and the board."""
        cdef const Hand* hand = &self.hand
        cdef const Action* actions = hand.history.actions
        cdef const View* view
        cdef int street, seat, verb, at = 0, seats = hand.betting.seats
        cdef list steps = []
        for street in range(hand.street + 1):
            if street:
                steps.append((BOARD, 0, BOARD_SIZE[street] - BOARD_SIZE[street - 1], 0, ""))
            for seat in range(seats):
                view = &hand.views[seat]
                if view.game.hole_size - view.card_count > street:
                    steps.append((DISCARD, seat, 1, 0, ""))
            while at < hand.betting.action_count and actions[at].street == street:
                verb = (actions[at].kind != FOLDS) + (actions[at].kind >= BETS)
                steps.append((verb, actions[at].seat, actions[at].amount, 0, ""))
                at += 1
        holes = [tuple(view.cards[: view.card_count]) for view in hand.views[:seats]]
        return steps, holes, tuple(hand.deal.board[: BOARD_SIZE[hand.street]])

    def held(self, seat):
        cdef const View* view = &self.hand.views[<int>range(self.hand.betting.seats)[seat]]
        return [view.cards[i] for i in range(view.card_count)]

    def discards(self, seat):
        """The cards that a seat has thrown, in order."""
        cdef const View* view = &self.hand.views[<int>range(self.hand.betting.seats)[seat]]
        return [view.cards[i] for i in reversed(range(view.card_count, view.game.hole_size))]

    @property
    def over(self):
        return self.hand.over

    @property
    def to_act(self):
        idle = self.hand.over or self.hand.to_discard
        return None if idle else self.hand.betting.to_act

    @property
    def to_discard(self):
        return lowest_bit(self.hand.to_discard) if self.hand.to_discard else None

    @property
    def won(self):
        return [self.hand.won[seat] for seat in range(self.hand.betting.seats)]

    def view(self, seat):
        seat = range(self.hand.betting.seats)[seat]
        return snapshot(&self.hand.views[<int>seat], seat == self.to_act)

    def act(self, int64_t action):
        """Fold with -1, check or call with 0, or raise to an amount."""
        if self.to_act is None or not is_legal(&self.hand.betting, action):
            raise ValueError("the action is not legal")
        play_action(&self.hand, action)

    def discard(self, int index):
        seat = self.to_discard
        if seat is None or not 0 <= index < self.hand.views[<int>seat].card_count:
            raise ValueError("the discard is not legal")
        play_discard(&self.hand, seat, index)

    def step(self, players, bint to_end=False):
        """Let a (Strategy, Discarder) pair for each seat make the next decision, or all of them."""
        cdef Player[MAX_SEATS] seated
        cdef int seat
        cdef Hand before
        owned = [players[seat] for seat in range(self.hand.betting.seats)]
        for seat in range(self.hand.betting.seats):
            seated[seat] = read_player(owned[seat])
        if self.hand.over:
            raise ValueError("the hand is over")
        # The players decide on a copy, so that one that reaches back to this hand does no harm.
        copy_hand(&before, &self.hand)
        if to_end:
            play_out(&before, seated)
        else:
            play_step(&before, seated)
        copy_hand(&self.hand, &before)

    def showdown(self):
        """(seat, whether it shows) in the order of showing. Empty if there is no showdown."""
        cdef const Hand* hand = &self.hand
        cdef int seat, other, seats = hand.betting.seats, first = 0
        if not hand.over or not several(hand.betting.live):
            return []
        # After an all-in, the final round is the last one that had any betting.
        cdef const Action* actions = hand.history.actions
        cdef int at, count = hand.betting.action_count
        for at in range(count):
            if actions[at].street == actions[count - 1].street and actions[at].kind >= BETS:
                first = actions[at].seat
        order = []
        for seat in [*range(first, seats), *range(first)]:
            if hand.betting.live >> seat & 1:
                # A hand is mucked only if it is beaten for every pot that it could win.
                beaten = False
                for other, shown in order:
                    beaten |= (
                        shown
                        and hand.strengths[other] > hand.strengths[seat]
                        and hand.betting.paid[other] >= hand.betting.paid[seat]
                    )
                order.append((seat, not beaten))
        return order
