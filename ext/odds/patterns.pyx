"""Counting boards by rank pattern. The method is explained in patterns.pxd."""
from libc.string cimport memcmp

from oddslib._ext.cards.evaluator cimport (
    FLUSH_STRENGTH,
    RANK_KEY,
    lowest_bit,
    popcount,
    rank_count,
    rank_strength,
    suit_count,
    suit_ranks,
)
from oddslib._ext.cards.hand_classes cimport CATEGORY


cdef void number_patterns() noexcept:
    """Number the patterns by size, each as a smaller one plus a rank at or above its top."""
    cdef int[2380] parent, top
    cdef int pattern, rank, count = 1
    top[0] = 0
    for pattern in range(2380):
        for rank in range(13):
            if rank < top[pattern]:
                WITH_RANK[pattern][rank] = WITH_RANK[WITH_RANK[parent[pattern]][rank]][top[pattern]]
                continue
            WITH_RANK[pattern][rank] = count
            if count < 2380:
                parent[count], top[count] = pattern, rank
            count += 1


number_patterns()


cdef inline int group_of(Patterns* p, unsigned winners, int best) noexcept nogil:
    if p.seats == 1:
        winners = 1 << CATEGORY[best]
    if not p.group_after[winners]:
        p.winners[p.groups] = winners
        p.boards[p.groups] = 0
        p.groups += 1
        p.group_after[winners] = p.groups
    return p.group_after[winners] - 1


cdef inline void judge(Patterns* p, int pattern, uint32_t key, int64_t boards) noexcept nogil:
    cdef int seat, value, group, best = 0
    cdef unsigned winners = 0
    for seat in range(p.seats):
        value = rank_strength(p.keys[seat] + key)
        winners = (winners & -(value <= best)) | (value >= best) << seat
        best = max(best, value)
    group = group_of(p, winners, best)
    p.outcomes[pattern].best = best
    p.outcomes[pattern].group = group
    p.boards[group] += boards


cdef void walk_ranks(
    Patterns* p, int to_come, int lowest, int copies, int pattern, uint32_t key, int64_t boards
) noexcept nogil:
    """Add ranks in ascending order. The pattern so far ends in `copies` of rank `lowest`."""
    cdef int rank, grown
    cdef int64_t ways
    for rank in range(lowest, 13):
        if p.left[rank] > copies:
            ways = boards * (p.left[rank] - copies)
            if copies:
                ways //= copies + 1
            grown = WITH_RANK[pattern][rank]
            if to_come == 1:
                judge(p, grown, key + RANK_KEY[rank], ways)
            else:
                walk_ranks(p, to_come - 1, rank, copies + 1, grown, key + RANK_KEY[rank], ways)
        copies = 0


cdef void count_by_ranks(Patterns* p) noexcept nogil:
    cdef int group
    for group in range(p.groups):
        p.group_after[p.winners[group]] = 0
    p.groups = 0
    if p.to_come:
        walk_ranks(p, p.to_come, 0, 0, 0, 0, 1)
    else:
        judge(p, 0, 0, 1)


cdef struct Suit:
    const unsigned* suited
    int times
    int off_suit[13]  # cards of each rank in the deck, in the other suits


cdef inline int overturn(Patterns* p, int pattern, int flush, int boards) noexcept nogil:
    """Take boards from their winners by rank if the flush is better, and say how many."""
    cdef Outcome outcome = p.outcomes[pattern]
    # Patterns with no boards were never judged, and may hold any group.
    boards *= flush >= outcome.best
    p.boards[outcome.group] -= boards
    return boards


cdef void award_flush(
    Patterns* p, const Suit* suit, unsigned dealt, int pattern, int to_come
) noexcept nogil:
    """Correct the boards with just these cards of the suit. At most two others remain."""
    cdef int seat, value, group, first, second, grown, flush = 0, moved = 0
    cdef unsigned winners = 0
    cdef const int* off = &suit.off_suit[0]
    cdef int ways, times = suit.times
    for seat in range(p.seats):
        value = FLUSH_STRENGTH[suit.suited[seat] | dealt]
        winners = (winners & -(value <= flush)) | (value >= flush) << seat
        flush = max(flush, value)
    group = group_of(p, winners, flush)
    if to_come == 0:
        moved = overturn(p, pattern, flush, times)
    else:
        for first in range(13):
            grown, ways = WITH_RANK[pattern][first], times * off[first]
            if to_come == 1:
                moved += overturn(p, grown, flush, ways)
            elif ways:
                moved += overturn(p, WITH_RANK[grown][first], flush, ways * (off[first] - 1) // 2)
                for second in range(first + 1, 13):
                    moved += overturn(p, WITH_RANK[grown][second], flush, ways * off[second])
    p.boards[group] += moved


cdef void walk_suit(
    Patterns* p, const Suit* suit, unsigned in_deck, unsigned dealt, int pattern, int to_come,
    int needed,
) noexcept nogil:
    cdef int rank
    if needed <= 0:
        award_flush(p, suit, dealt, pattern, to_come)
    while to_come and in_deck:
        rank = lowest_bit(in_deck)
        in_deck &= in_deck - 1
        walk_suit(
            p, suit, in_deck, dealt | 1 << rank, WITH_RANK[pattern][rank], to_come - 1, needed - 1
        )


cdef void correct_for_suit(
    Patterns* p, const unsigned* suited, unsigned in_deck, int times
) noexcept nogil:
    cdef Suit suit
    cdef int seat, rank, needed = 5
    for seat in range(p.seats):
        needed = min(needed, 5 - popcount(suited[seat]))
    if needed > p.to_come:
        return
    suit.suited, suit.times = suited, times
    for rank in range(13):
        suit.off_suit[rank] = p.left[rank] - (in_deck >> rank & 1)
    walk_suit(p, &suit, in_deck, 0, 0, p.to_come, needed)


cdef void count_boards(Patterns* p, const Cards* hands, Cards board, uint64_t gone) noexcept nogil:
    # For each suit: each seat's ranks in it, and then those in the deck.
    cdef unsigned[4][MAX_SEATS + 1] suited
    cdef int[4] times = [0, 0, 0, 0]
    cdef int seat, rank, suit, twin, seats = p.seats
    p.to_come = 5 - popcount(board.mask)
    for seat in range(seats):
        p.keys[seat] = <uint32_t>(board.key + hands[seat].key)
    for rank in range(13):
        p.left[rank] = 4 - rank_count(gone, rank)
    count_by_ranks(p)
    for suit in range(4):
        if suit_count(board, suit) + p.to_come < 3:
            continue
        for seat in range(seats):
            suited[suit][seat] = suit_ranks(board.mask | hands[seat].mask, suit)
        suited[suit][seats], twin = suit_ranks(~gone, suit), 0
        # Suits that look alike share one correction.
        while twin < suit and (
            not times[twin] or memcmp(suited[twin], suited[suit], (seats + 1) * sizeof(unsigned))
        ):
            twin += 1
        times[twin] += 1
    for suit in range(4):
        if times[suit]:
            correct_for_suit(p, suited[suit], suited[suit][seats], times[suit])
