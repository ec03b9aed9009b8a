# The scalar evaluator. A card is 4 * rank + suit; a strength is 1..7462, and higher wins.
# Callers pass distinct cards below 52, seven at most.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t


cdef extern from *:
    int popcount "__builtin_popcountll"(uint64_t) noexcept nogil
    int lowest_bit "__builtin_ctzll"(uint64_t) noexcept nogil
    void prefetch "__builtin_prefetch"(const void*) noexcept nogil


cdef enum:
    MAX_SEATS = 10
    STRENGTHS = 7463
    WEAKEST_STRAIGHT = 5854
    WEAKEST_FLUSH = 5864


# A set of cards. Two sets with no card in common combine by adding their fields.
cdef struct Cards:
    # Bits 0-16 count ranks 2 to 8 in base 5, and bits 17-31 ranks 9 to A.
    # Bits 32-47 count the suits, four bits each.
    uint64_t key
    # Sixteen bits a suit, one bit a rank.
    uint64_t mask


cdef Cards CARD[52]
cdef uint32_t RANK_KEY[13]
cdef uint16_t LOW_INDEX[78125]
cdef uint32_t HIGH_OFFSET[15625]
cdef uint16_t RANK_STRENGTH[76155]
# By the ranks held in one suit; 0 for fewer than five.
cdef uint16_t FLUSH_STRENGTH[8192]


cdef inline Cards joined(Cards a, Cards b) noexcept nogil:
    a.key += b.key
    a.mask += b.mask
    return a


cdef inline Cards cards_of(const uint8_t* cards, int count) noexcept nogil:
    cdef Cards held
    cdef int i
    held.key = held.mask = 0
    for i in range(count):
        held = joined(held, CARD[cards[i]])
    return held


cdef inline unsigned suit_ranks(uint64_t mask, int suit) noexcept nogil:
    return (mask >> (16 * suit)) & 0x1FFF


cdef inline int suit_count(Cards held, int suit) noexcept nogil:
    return (held.key >> (32 + 4 * suit)) & 15


cdef inline int rank_count(uint64_t mask, int rank) noexcept nogil:
    return (((mask >> rank) & 0x0001000100010001ULL) * 0x0001000100010001ULL) >> 48


cdef inline int suit_with(Cards held, int count) noexcept nogil:
    """The first suit with `count` cards or more, or -1."""
    cdef unsigned full = ((held.key >> 32) + 0x1111 * (8 - count)) & 0x8888
    return lowest_bit(full) >> 2 if full else -1


cdef inline int rank_strength(uint32_t key) noexcept nogil:
    """The strength of five to seven cards, flushes aside."""
    return RANK_STRENGTH[HIGH_OFFSET[key >> 17] + LOW_INDEX[key & 0x1FFFF]]


cdef inline int strength(Cards held) noexcept nogil:
    cdef int suit = suit_with(held, 5)
    if suit >= 0:
        return FLUSH_STRENGTH[suit_ranks(held.mask, suit)]
    return rank_strength(<uint32_t>held.key)


cdef inline int pair_strength(Cards board, int first, int second) noexcept nogil:
    return strength(joined(board, joined(CARD[first], CARD[second])))


# Copies cards from Python and adds them to `used`. Raises ValueError for a bad or repeated
# card, or for more than `most`. Returns their number.
cdef int read_cards(object cards, uint8_t* out, int most, uint64_t* used) except -1
