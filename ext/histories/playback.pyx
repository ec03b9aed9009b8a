"""A recorded hand played through the betting engine, which checks each step and pays the pots."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

from oddslib._ext.cards.evaluator cimport (
    MAX_SEATS,
    Cards,
    cards_of,
    lowest_bit,
    pair_strength,
    read_cards,
)
from oddslib._ext.engine.betting cimport (
    CALL,
    FOLD,
    Betting,
    check_chips,
    next_round,
    raise_range,
    several,
    split_pots,
    take_action,
    to_call,
)
from oddslib._ext.engine.games cimport BOARD_SIZE, RIVER
from oddslib._ext.engine.hand cimport Setup, post_forced_bets, read_setup
from oddslib._ext.histories.moves cimport (
    BET_WORD,
    CALL_WORD,
    CHECK_WORD,
    FLOP_WORD,
    FOLD_WORD,
    RAISE_WORD,
    Move,
    Moves,
)

# In the order of VERBS in ext/table/stepper.pyx.
cdef enum:
    FOLDS, CALLS, RAISES, BOARD, HOLE, DISCARDS, SHOWS, MUCKS
    MAX_RUNS = 3

# By the betting before the flop. The last but one includes further raises.
POT_TYPES = ("walk", "limped", "raised", "3-bet", "4-bet", "bomb")


@cython.final
cdef class Playback(Moves):
    """Plays `steps`, each of which starts with (index in VERBS, seat, amount or card count).

    It stops at the first step that cannot be taken, whose index is `refused`. With `lenient`, for
    a site's text, the hole cards need no steps, and a bet that is out of turn or of an illegal
    size is taken all the same: `irregular` is the index of the first. Both are -1 otherwise.
    `added` chips join the main pot. Sets of seats are bit masks.
    """

    cdef Setup setup
    cdef Betting betting
    cdef bint lenient
    cdef int dealt[MAX_SEATS]
    cdef int held[MAX_SEATS]
    cdef int64_t stacks[MAX_SEATS]
    cdef int64_t returns[MAX_SEATS]

    cdef readonly bint over
    cdef readonly int refused, irregular, board_size
    cdef readonly bint is_bomb_pot
    # The street on which the last bet or check was made.
    cdef readonly int last_street
    # The seats that have neither folded nor mucked, now and as each street of the board was dealt.
    cdef readonly unsigned claimants
    cdef readonly list claimants_by_street
    # The decisions as (index of the step, seat, the engine's code for a bet or 0 for a discard).
    cdef readonly list decisions

    def __cinit__(self, setup, stacks, added, list steps not None, bint lenient):
        cdef Betting* b = &self.betting
        cdef int seat, verb, index
        cdef tuple step
        self.setup, self.lenient = read_setup(setup), lenient
        for seat in range(self.setup.seats):
            self.stacks[seat] = check_chips(stacks[seat])
            if not self.stacks[seat]:
                raise ValueError("every seat needs chips")
            self.dealt[seat] = self.held[seat] = self.setup.game.hole_size if lenient else 0
        post_forced_bets(b, &self.setup, self.stacks, check_chips(added))
        for seat in range(b.seats):
            # A blind that nobody has the chips to call has already gone back in part.
            after_ante = max(self.stacks[seat] - self.setup.antes[seat], 0)
            self.returns[seat] = min(self.setup.blinds[seat], after_ante) - b.bet[seat]
        self.claimants, self.claimants_by_street, self.decisions = b.live, [b.live], []
        self.seats, self.refused, self.irregular = b.seats, -1, -1
        self.deal_on()
        for index in range(len(steps)):
            step = steps[index]
            if step is None or len(step) < 3:
                raise ValueError("a step needs a verb, a seat and an amount")
            verb, seat = step[0], step[1]
            if not (0 <= verb <= MUCKS and 0 <= seat < b.seats):
                raise ValueError("a verb or a seat is out of range")
            if not self.take(index, verb, seat, check_chips(step[2])):
                self.refused = index
                return
        if self.over and several(b.live):
            self.showed_down = b.live

    cdef void note_bets(self, int sign) noexcept:
        """Called with 1 before a move and -1 after it, this finds the bets that went back."""
        cdef int seat
        for seat in range(self.betting.seats):
            self.returns[seat] += sign * self.betting.bet[seat]

    cdef void deal_on(self) noexcept:
        cdef Betting* b = &self.betting
        while b.to_act < 0:
            if b.round == RIVER or not several(b.live):
                self.over = True
                return
            next_round(b)

    cdef bint must_discard(self, int seat) noexcept:
        cdef int street = max(self.board_size - 2, 0)
        if not (self.betting.live >> seat & 1 and several(self.betting.live)):
            return False
        return self.held[seat] > self.setup.game.held[street]

    cpdef int first_undealt(self) noexcept:
        """The first seat that still lacks hole cards, or -1."""
        cdef int seat
        for seat in range(self.betting.seats):
            if self.dealt[seat] < self.setup.game.hole_size:
                return seat
        return -1

    cpdef int first_to_discard(self) noexcept:
        cdef int seat
        for seat in range(self.betting.seats if self.setup.game.has_discards else 0):
            if self.must_discard(seat):
                return seat
        return -1

    cdef int take(self, int index, int verb, int seat, int64_t amount) except -1:
        cdef Betting* b = &self.betting
        cdef unsigned bit = 1U << seat
        if verb == HOLE:
            if amount > self.setup.game.hole_size - self.dealt[seat]:
                return False
            self.dealt[seat] += amount
            self.held[seat] += amount
            return True
        if self.first_undealt() >= 0:
            return False
        if verb == DISCARDS:
            if amount != 1 or not self.must_discard(seat):
                return False
            self.held[seat] -= 1
            self.decisions.append((index, seat, 0))
            return True
        if self.first_to_discard() >= 0:
            return False
        if verb == BOARD:
            return self.deal_board(amount)
        if self.lenient and verb == FOLDS and seat != b.to_act and self.board_size < 5:
            return self.fold_out_of_turn(seat)
        if not self.over:
            return (
                verb <= RAISES
                and self.board_size == BOARD_SIZE[b.round]
                and self.bet(index, verb, seat, amount)
            )
        if verb == MUCKS or (verb == FOLDS and self.lenient):
            if several(self.claimants):
                self.claimants &= ~bit
            return True
        # Some records have the one player with chips left act, which the engine skips.
        if verb == CALLS or (verb == RAISES and self.lenient):
            return several(self.claimants) and self.claimants & bit != 0 and b.stack[seat] > 0
        return verb == SHOWS

    cdef bint fold_out_of_turn(self, int seat) noexcept:
        """A site folds a player who has left or sits out, even one who is all-in."""
        cdef Betting* b = &self.betting
        cdef int waiting = b.to_act
        if not (b.live >> seat & 1 and several(b.live)):
            return False
        self.claimants &= ~(1U << seat)
        b.to_act = seat
        self.note_bets(1)
        take_action(b, FOLD)
        self.note_bets(-1)
        if b.to_act >= 0:
            b.to_act = waiting
        self.deal_on()
        return True

    cdef int deal_board(self, int64_t count) except -1:
        cdef int street
        if self.lenient and not (self.betting.round or self.betting.price or self.decisions):
            # A bomb pot has antes in place of the first round of betting.
            self.is_bomb_pot = True
            while not (self.over or self.betting.round):
                take_action(&self.betting, CALL)
                self.deal_on()
        if count > BOARD_SIZE[self.betting.round] - self.board_size:
            # A site may show the cards that would have come.
            return self.lenient and not several(self.betting.live)
        for street in range(1, RIVER + 1):
            if self.board_size < BOARD_SIZE[street] <= self.board_size + count:
                self.claimants_by_street.append(self.claimants)
                self.add(Move(FLOP_WORD + street - 1, street, 0, False, False, 0))
        self.board_size += count
        self.saw_flop |= self.betting.live
        return True

    cdef bint covers_all(self, int seat, int64_t amount) noexcept:
        cdef const Betting* b = &self.betting
        cdef int other
        for other in range(b.seats):
            if other != seat and b.live >> other & 1 and b.bet[other] + b.stack[other] > amount:
                return False
        return True

    cdef int bet(self, int index, int verb, int seat, int64_t amount) except -1:
        cdef Betting* b = &self.betting
        cdef int64_t least = 0, most = 0, action = FOLD if verb == FOLDS else CALL
        cdef bint regular = True
        if seat != b.to_act:
            if not (self.lenient and b.pending >> seat & 1):
                return False
            b.to_act, regular = seat, False
        cdef bint may_raise = raise_range(b, &least, &most)
        if verb == RAISES:
            action = amount
            if not b.price < amount <= b.bet[seat] + b.stack[seat]:
                return False
            if self.lenient and not several(b.able):
                # A raise that nobody can answer equals a call.
                action = CALL
            elif may_raise and amount < least and self.covers_all(seat, amount):
                # The least raise wins and loses the same, because the rest of it goes back.
                action = least
            elif not (may_raise and least <= amount <= most):
                if not self.lenient:
                    return False
                regular = False
        if not regular and self.irregular < 0:
            self.irregular = index
        cdef int word = (
            FOLD_WORD if action == FOLD
            else (RAISE_WORD if b.price else BET_WORD) if action > CALL
            else CALL_WORD if to_call(b)
            else CHECK_WORD
        )
        self.add(Move(word, b.round, seat, to_call(b) > 0, may_raise, action))
        self.decisions.append((index, seat, action))
        self.last_street = b.round
        if action == FOLD:
            self.claimants &= ~(1U << seat)
        else:
            self.returns[seat] += action - b.bet[seat] if action else to_call(b)
        self.note_bets(1)
        take_action(b, action)
        self.note_bets(-1)
        self.deal_on()
        return True

    @property
    def live(self):
        """The seats that have not folded."""
        return self.betting.live

    @property
    def pot_type(self):
        cdef Move move
        # A blind who is all-in, or a player who has posted, can see a flop that nobody entered.
        cdef int raises = 0, is_contested = self.board_size > 0
        for move in self.moves[: self.count]:
            is_contested |= move.word >= CALL_WORD
            raises += move.word >= BET_WORD and not move.street
        return "bomb" if self.is_bomb_pot else POT_TYPES[is_contested + min(raises, 3)]

    @property
    def board_due(self):
        return BOARD_SIZE[self.betting.round] - self.board_size

    @property
    def turn(self):
        """(seat, to call, least raise, most, whether there is a bet). No raise is 0 and 0."""
        cdef int64_t least, most
        if self.over:
            return None
        if not raise_range(&self.betting, &least, &most):
            least = most = 0
        return self.betting.to_act, to_call(&self.betting), least, most, self.betting.price > 0

    @property
    def put_in(self):
        """Each seat's chips in the pot."""
        return [self.stacks[seat] - self.betting.stack[seat] for seat in range(self.betting.seats)]

    @property
    def staked(self):
        """The part of `put_in` that is not dead, by which the side pots are layered."""
        return [self.betting.paid[seat] for seat in range(self.betting.seats)]

    @property
    def returned(self):
        """Each seat's uncalled bets."""
        return [self.returns[seat] for seat in range(self.betting.seats)]

    def winnings(self, holes, boards, unsigned conceded):
        """What each seat takes from the pots, which the boards share equally.

        A hand that lacks cards beats only those that are `conceded`.
        """
        cdef const Betting* b = &self.betting
        cdef int64_t[MAX_SEATS] won
        cdef int[MAX_SEATS] strengths
        cdef uint8_t[5] shared
        cdef uint8_t[2] own
        cdef uint64_t used
        cdef Cards board
        cdef bint whole
        cdef int seat, runs = len(boards)
        if not 1 <= runs <= MAX_RUNS:
            raise ValueError("the number of boards is out of range")
        memset(won, 0, sizeof(won))
        if not several(b.live):
            won[lowest_bit(b.live)] = b.pot
            return [won[seat] for seat in range(b.seats)]
        for cards in boards:
            used = 0
            whole = read_cards(cards, shared, 5, &used) == 5
            board = cards_of(shared, 5 * whole)
            for seat in range(b.seats):
                strengths[seat] = (b.live & ~conceded) >> seat & 1
                if strengths[seat] and whole and len(holes[seat]) == 2:
                    if read_cards(holes[seat], own, 2, &used) == 2:
                        strengths[seat] = 1 + pair_strength(board, own[0], own[1])
            split_pots(b, strengths, won)
        return [won[seat] // runs for seat in range(b.seats)]
