"""Hand strengths from small tables, which are built at import."""
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport qsort

ctypedef fused card_number:
    uint8_t
    int32_t
    int64_t


# ---- Building the tables ----

# A five-card class before it is numbered: its order, and the table entry that takes its number.
cdef struct HandClass:
    uint32_t order
    uint16_t* entry

cdef HandClass CLASSES[STRENGTHS]
cdef int class_count = 0


cdef void add_class(const int8_t* counts, bint flush, uint16_t* entry) noexcept:
    global class_count
    cdef int copies, rank, groups = 0, largest = 0, category, run
    cdef uint32_t order = 0, ranks = 0
    for copies in range(4, 0, -1):
        for rank in range(12, -1, -1):
            if counts[rank] == copies:
                order = order << 4 | rank
                ranks |= 1 << rank
                groups += 1
                largest = max(largest, copies)
    run = ranks >> lowest_bit(ranks) == 31 or ranks == 0x100F
    if run:
        order = 0 if ranks == 0x100F else ranks
        category = 8 if flush else 4
    elif groups == 5:
        category = 5 if flush else 0
    elif groups == 2:
        category = 3 + largest
    else:
        category = 1 if groups == 4 else largest
    CLASSES[class_count].order = category << 20 | order
    CLASSES[class_count].entry = entry
    class_count += 1


cdef int by_order(const void* a, const void* b) noexcept nogil:
    return <int>(<const HandClass*>a).order - <int>(<const HandClass*>b).order


cdef void fill_ranks(int8_t* counts, int rank, int to_add, uint32_t key, int size) noexcept:
    """Visit each multiset of `size` ranks. Past five, take the best with one card fewer."""
    cdef uint16_t* entry
    cdef int r
    if to_add:
        for r in range(rank, 13):
            if counts[r] < 4:
                counts[r] += 1
                fill_ranks(counts, r, to_add - 1, key + RANK_KEY[r], size)
                counts[r] -= 1
        return
    entry = &RANK_STRENGTH[HIGH_OFFSET[key >> 17] + LOW_INDEX[key & 0x1FFFF]]
    if size == 5:
        add_class(counts, False, entry)
        return
    for r in range(13):
        if counts[r]:
            entry[0] = max(entry[0], rank_strength(key - RANK_KEY[r]))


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


cdef void build_tables() noexcept:
    cdef int8_t[13] counts = [0] * 13
    cdef int8_t[13] suited
    cdef int rank, card, ranks, i
    for rank in range(13):
        RANK_KEY[rank] = 1 if rank == 0 else 1 << 17 if rank == 7 else 5 * RANK_KEY[rank - 1]
    for card in range(52):
        CARD[card].key = RANK_KEY[card >> 2] + (1ULL << (32 + 4 * (card & 3)))
        CARD[card].mask = 1ULL << (16 * (card & 3) + (card >> 2))
    build_index()

    fill_ranks(counts, 0, 5, 0, 5)
    for ranks in range(8192):
        if popcount(ranks) == 5:
            for rank in range(13):
                suited[rank] = ranks >> rank & 1
            add_class(suited, True, &FLUSH_STRENGTH[ranks])
    qsort(CLASSES, class_count, sizeof(HandClass), by_order)
    for i in range(class_count):
        CLASSES[i].entry[0] = i + 1

    fill_ranks(counts, 0, 6, 0, 6)
    fill_ranks(counts, 0, 7, 0, 7)
    for ranks in range(8192):
        if popcount(ranks) > 5:
            for rank in range(13):
                FLUSH_STRENGTH[ranks] = max(
                    FLUSH_STRENGTH[ranks], FLUSH_STRENGTH[ranks & ~(1 << rank)]
                )


build_tables()


# The lowest strength of each category.
CATEGORY_FLOORS = (1, 1278, 4138, 4996, WEAKEST_STRAIGHT, WEAKEST_FLUSH, 7141, 7297, 7453)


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
