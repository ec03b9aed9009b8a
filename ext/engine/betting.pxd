# The betting engine for every game and limit. It knows nothing of cards, so all of its state is
# public. Seat 0 is left of the button, and the last seat has the button.
from libc.stdint cimport int64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS


cdef enum Limit:
    FIXED_LIMIT, POT_LIMIT, NO_LIMIT

# An action is one of these, or the amount that a bet or raise is to.
cdef enum:
    FOLD = -1
    CALL = 0


cdef struct Stakes:
    Limit limit
    int64_t min_bet
    int64_t big_bet  # fixed limit, in the last two rounds
    int max_raises  # fixed limit
    bint cap_per_hand  # whether `max_raises` counts over the hand and not the round
    double rake  # a share of the matched pot
    int64_t rake_cap
    int scale  # the chips in one unit of the amounts that people see


cdef struct Betting:
    Stakes stakes
    int seats, round
    int to_act  # -1 once the round is over
    int aggressor  # who bet or raised last in this round, or -1
    # Bit masks of seats: not folded; those of them with chips; those of them still to act.
    unsigned live, able, pending
    int64_t stack[MAX_SEATS]
    int64_t bet[MAX_SEATS]  # in this round
    int64_t paid[MAX_SEATS]  # in this hand; side pots are layered by it
    int64_t acted_at[MAX_SEATS]  # the price when the seat last acted in this round
    int aggression[MAX_SEATS]  # bets and raises in this hand
    int64_t dead  # in the main pot, and in nobody's `paid`
    int64_t pot  # everything, bets on the table included
    int64_t price  # the bet to match
    int64_t full_bet  # the last price that counted as a full bet or raise
    int64_t full_raise  # the size of the last full raise, and at least the least bet
    int round_raises, hand_raises
    int action_count  # in this hand


# Reads an engine.rules.Stakes, or raises ValueError.
cdef Stakes read_stakes(object stakes) except *
cdef int64_t check_chips(object amount) except -1

# A seat with no chips sits the hand out.
cdef void start_betting(
    Betting* b, const Stakes* stakes, int seats, const int64_t* stacks, int64_t dead
) noexcept nogil
# A dead ante goes to the main pot whole. Any other counts in the layers of the side pots.
cdef void post_ante(Betting* b, int seat, int64_t amount, bint dead) noexcept nogil
cdef void post_blind(Betting* b, int seat, int64_t amount) noexcept nogil
cdef void open_round(Betting* b, int first_seat) noexcept nogil
cdef void next_round(Betting* b) noexcept nogil

# These are about the seat to act. `raise_range` is false if it may not bet or raise.
cdef bint raise_range(const Betting* b, int64_t* least, int64_t* most) noexcept nogil
cdef bint is_legal(const Betting* b, int64_t action) noexcept nogil
cdef void take_action(Betting* b, int64_t action) noexcept nogil


cdef inline int64_t to_call(const Betting* b) noexcept nogil:
    return min(b.price - b.bet[b.to_act], b.stack[b.to_act])


cdef inline bint several(unsigned seats) noexcept nogil:
    return (seats & (seats - 1)) != 0


cdef inline int64_t rake_of(const Stakes* stakes, int64_t pot) noexcept nogil:
    """Of a hand that reached the flop, rounded down. The margin is for 0.29 * 100 and its like."""
    return min(<int64_t>(stakes.rake * pot + 1e-6), stakes.rake_cap)


# Adds each seat's pots to `won`, less the rake, given the strengths of the live hands. Moves no
# chips. The main pot is raked first.
cdef void split_pots(const Betting* b, const int* strengths, int64_t* won) noexcept nogil
