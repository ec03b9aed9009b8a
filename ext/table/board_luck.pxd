# The luck of the board, which matches and playouts take out of their results.
#
# A seat's share at showdown is estimated by finishing the board in other ways. Its luck on a street
# is the pot times the change that the street's cards make to that share. The mean of that is zero
# whatever the players do, so taking it from their winnings adds no bias. Over an all-in the terms
# collapse, which scores the hand by its sampled equity.
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from oddslib._ext.cards.evaluator cimport MAX_SEATS, Cards, cards_of, joined, strength
from oddslib._ext.engine.games cimport RIVER
from oddslib._ext.engine.hand cimport Deal, Hand
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards


cdef enum:
    # More boards sharpen a share by less than they cost.
    BOARDS = 8


# Up to BOARDS ways to finish a board.
cdef struct Runouts:
    int count, seats
    int16_t strengths[MAX_SEATS][BOARDS]


# The runouts of one deal by street. They are dealt when first needed, and serve every rotation.
cdef struct DealLuck:
    const Deal* deal
    const uint8_t* spare
    Rng rng
    Runouts runouts[RIVER + 1]


cdef inline void draw_boards(
    Cards* boards, int count, int due, uint8_t* deck, int size, Rng* rng
) noexcept nogil:
    """The `due` cards of some boards, which share none of them while the deck lasts."""
    cdef uint8_t[5] drawn
    cdef int i, left = 0
    for i in range(count):
        left = size if left < due else left
        draw_cards(drawn, due, deck, left, rng)
        boards[i], left = cards_of(drawn, due), left - due


cdef inline void run_out(
    Runouts* runouts, const Cards* held, int seats, const Cards* boards, int count
) noexcept nogil:
    """`held` has each seat's cards with the board so far."""
    cdef int i, seat
    runouts.count, runouts.seats = count, seats
    for seat in range(seats):
        memset(runouts.strengths[seat], 0, BOARDS * sizeof(int16_t))
        for i in range(count):
            runouts.strengths[seat][i] = strength(joined(boards[i], held[seat]))


cdef inline void add_shares(
    const Runouts* runouts, unsigned live, double pot, double* totals
) noexcept nogil:
    """Add the live seats' shares of a pot on each board. The loops over boards become vectors."""
    cdef int16_t[BOARDS] best
    cdef int[MAX_SEATS] wins
    cdef int16_t count, mask
    cdef const int16_t* own
    cdef int i, seat, all_wins = 0, players = 0
    for i in range(BOARDS):
        best[i] = 1  # so that nobody wins on a board that was not dealt
    for seat in range(runouts.seats):
        own, mask = runouts.strengths[seat], -<int16_t>(live >> seat & 1)
        for i in range(BOARDS):
            best[i] = max(best[i], <int16_t>(own[i] & mask))
    for seat in range(runouts.seats):
        own, count = runouts.strengths[seat], 0
        for i in range(BOARDS):
            # Not `==`: GCC 12 gets the sign of that sum wrong when it vectorises it here.
            count += <uint16_t>(best[i] - own[i] - 1) >> 15
        wins[seat] = count * (live >> seat & 1)
        all_wins += wins[seat]
        players += live >> seat & 1
    # All who tie count as winning, which pays out too much. Taking that back evenly keeps the
    # estimate linear, and so unbiased, and is exact heads-up.
    cdef double excess = <double>(all_wins - runouts.count) / players
    for seat in range(runouts.seats):
        totals[seat] += pot * (wins[seat] - excess * (live >> seat & 1))


# For hold'em. `deck` starts with the cards that the deal left over, and lasts as long as it.
cdef void start_luck(
    DealLuck* luck, const Deal* deal, const uint8_t* deck, int seats, uint64_t seed
) noexcept nogil
# Takes the luck of a finished hand out of each seat's winnings.
cdef void remove_luck(DealLuck* luck, const Hand* hand, double* winnings) noexcept nogil
