# Exact showdown counts for given hands, over every way to complete the board.
#
# Boards are counted by rank pattern as if nobody could make a flush. Then, for each suit, the
# boards that give somebody that flush are put right. The first count depends only on the hands'
# ranks, and each correction only on which of those ranks are held in the suit, so deals that
# agree in those respects share the work.
from libc.stdint cimport int16_t, int64_t, uint16_t, uint32_t, uint64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS, Cards


cdef enum:
    # Multisets of up to five ranks.
    PATTERNS = 8568

# The pattern that a rank turns a pattern of up to four ranks into. Pattern 0 is empty.
cdef uint16_t WITH_RANK[2380][13]


cdef struct Outcome:
    uint16_t best  # the winning strength, flushes aside
    uint16_t group  # who holds it, as an index into `winners`


cdef struct Patterns:
    # Set by the caller.
    int seats, to_come
    uint32_t keys[MAX_SEATS]  # the rank key of each seat's cards with the board so far
    int left[13]  # cards of each rank in the deck
    # The result: `boards[g]` boards are won by the seats in the bit mask `winners[g]`.
    # A seat alone has no rival, so its mask has the bit of its hand's category instead.
    int groups
    uint16_t winners[1 << MAX_SEATS]
    int64_t boards[1 << MAX_SEATS]
    # Working state, zero before the first use.
    int16_t group_after[1 << MAX_SEATS]  # by mask: 1 + its group, or 0
    Outcome outcomes[PATTERNS]


cdef void count_by_ranks(Patterns* patterns) noexcept nogil

# Adds to the result the change that one suit makes to `count_by_ranks`, which comes first.
# `suited` has each seat's ranks in the suit, the board's included; `in_deck` those still to deal.
# It stands for `times` suits that are alike.
cdef void correct_for_suit(
    Patterns* patterns, const unsigned* suited, unsigned in_deck, int times
) noexcept nogil

# The whole count for known hands. It sets every field but `seats`. `gone` has all the cards that
# cannot come.
cdef void count_boards(
    Patterns* patterns, const Cards* hands, Cards board, uint64_t gone
) noexcept nogil
