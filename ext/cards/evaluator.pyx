"""Hand strengths from small tables, which are built at import."""
from libc.stdint cimport int8_t, int32_t, int64_t

ctypedef fused card_number:
    uint8_t
    int32_t
    int64_t


# ---- Building the tables ----

cdef inline uint16_t* rank_entry(uint32_t key) noexcept:
    return &RANK_STRENGTH[HIGH_OFFSET[key >> 17] + LOW_INDEX[key & 0x1FFFF]]


cdef uint32_t key_of(unsigned ranks) noexcept:
    return RANK_KEY[lowest_bit(ranks)] + key_of(ranks & (ranks - 1)) if ranks else 0


cdef tuple number_five_cards():
    """Give every five cards their strength, and return the lowest of each category."""
    cdef unsigned made, kickers
    cdef int copies, kicker_copies, size, ranks, count = 0
    # As bits, sets of ranks ascend in the order in which they beat each other.
    sets = [[ranks for ranks in range(8192) if popcount(ranks) == size] for size in range(6)]
    straights = [0x100F] + [31 << ranks for ranks in range(9)]
    loose = sorted(set(sets[5]) - set(straights))
    floors = []
    for made_sets, copies, kicker_sets, kicker_copies, suited in [
        (loose, 1, sets[0], 0, False),  # high card
        (sets[1], 2, sets[3], 1, False),  # one pair
        (sets[2], 2, sets[1], 1, False),  # two pair
        (sets[1], 3, sets[2], 1, False),  # three of a kind
        (straights, 1, sets[0], 0, False),  # straight
        (loose, 1, sets[0], 0, True),  # flush
        (sets[1], 3, sets[1], 2, False),  # full house
        (sets[1], 4, sets[1], 1, False),  # four of a kind
        (straights, 1, sets[0], 0, True),  # straight flush
    ]:
        floors.append(count + 1)
        for made in made_sets:
            for kickers in kicker_sets:
                if made & kickers:
                    continue
                count += 1
                if suited:
                    FLUSH_STRENGTH[made] = count
                else:
                    rank_entry(copies * key_of(made) + kicker_copies * key_of(kickers))[0] = count
    return tuple(floors)


cdef void fill_ranks(int8_t* counts, int lowest, int to_add, uint32_t key) noexcept:
    """Give each multiset of six or seven ranks the best strength of those with one fewer."""
    cdef int rank
    if not to_add:
        for rank in range(13):
            if counts[rank]:
                rank_entry(key)[0] = max(rank_strength(key), rank_strength(key - RANK_KEY[rank]))
        return
    for rank in range(lowest, 13):
        if counts[rank] < 4:
            counts[rank] += 1
            fill_ranks(counts, rank, to_add - 1, key + RANK_KEY[rank])
            counts[rank] -= 1


cdef int digit_sum(int number) noexcept:
    cdef int total = 0
    while number:
        total += number % 5
        number //= 5
    return total


cdef void build_index() noexcept:
    """Number the low halves by size, so that those that fit beside a high half come first."""
    cdef int[30] up_to = [0] * 30
    cdef int key, size, offset = 0
    for key in range(78125):
        up_to[digit_sum(key) + 1] += 1
    for size in range(1, 30):
        up_to[size] += up_to[size - 1]
    for key in range(78125):
        size = digit_sum(key)
        if size <= 7:
            LOW_INDEX[key] = up_to[size]
            up_to[size] += 1
    for key in range(15625):
        size = digit_sum(key)
        if size <= 7:
            HIGH_OFFSET[key] = offset
            offset += up_to[7 - size]


cdef tuple build_tables():
    cdef int8_t[13] counts = [0] * 13
    cdef int rank, card, ranks
    for rank in range(13):
        RANK_KEY[rank] = 1 if rank == 0 else 1 << 17 if rank == 7 else 5 * RANK_KEY[rank - 1]
    for card in range(52):
        CARD[card].key = RANK_KEY[card >> 2] + (1ULL << (32 + 4 * (card & 3)))
        CARD[card].mask = 1ULL << (16 * (card & 3) + (card >> 2))
    build_index()
    floors = number_five_cards()
    fill_ranks(counts, 0, 6, 0)
    fill_ranks(counts, 0, 7, 0)
    for ranks in range(8192):
        if popcount(ranks) > 5:
            for rank in range(13):
                FLUSH_STRENGTH[ranks] = max(
                    FLUSH_STRENGTH[ranks], FLUSH_STRENGTH[ranks & ~(1 << rank)]
                )
    return floors


# The lowest strength of each category.
CATEGORY_FLOORS = build_tables()


# ---- Input from Python ----

cdef int read_cards(object cards, uint8_t* out, int most, uint64_t* used) except -1:
    cdef int count = 0, card
    for card in cards:
        if count == most:
            raise ValueError(f"more than {most} cards")
        if not 0 <= card < 52 or used[0] & CARD[card].mask:
            raise ValueError(f"card {card} is out of range or repeated")
        used[0] |= CARD[card].mask
        out[count] = card
        count += 1
    return count


cdef inline Py_ssize_t evaluate_rows(
    const card_number* cards, Py_ssize_t rows, int size, uint16_t* out
) noexcept nogil:
    cdef Py_ssize_t row
    cdef Cards held
    cdef uint64_t card, distinct
    cdef int i
    for row in range(rows):
        held.key = held.mask = distinct = 0
        for i in range(size):
            card = <uint64_t>cards[row * size + i]
            if card >= 52:
                return row
            held = joined(held, CARD[card])
            distinct |= CARD[card].mask
        if distinct != held.mask:
            return row
        out[row] = strength(held)
    return rows


def fill_strengths(const card_number[:, ::1] cards, uint16_t[::1] out):
    """Evaluate rows of cards up to the first bad one, and return how many were evaluated."""
    cdef Py_ssize_t rows = cards.shape[0], size = cards.shape[1], done
    if not 5 <= size <= 7 or out.shape[0] != rows:
        raise ValueError("expected rows of 5 to 7 cards, and one result for each")
    if rows == 0:
        return 0
    with nogil:
        # A constant size lets the compiler unroll the row.
        if size == 7:
            done = evaluate_rows(&cards[0, 0], rows, 7, &out[0])
        elif size == 6:
            done = evaluate_rows(&cards[0, 0], rows, 6, &out[0])
        else:
            done = evaluate_rows(&cards[0, 0], rows, 5, &out[0])
    return done
