"""Sets of Omaha hands, as tables with an entry for every hand in colex order, and as lists."""
cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, read_cards
from oddslib._ext.cards.subsets cimport CHOOSE, subset_index

# ---- Matching patterns ----


cdef void mark(
    const uint64_t* slots, int left, uint64_t allowed, uint64_t held, uint8_t* table
) noexcept nogil:
    """Slots that are alike take ascending cards, so that no set is reached twice through them."""
    cdef uint64_t card, following
    allowed &= slots[0] & ~held
    while allowed:
        card = 1ULL << lowest_bit(allowed)
        allowed ^= card
        if left == 1:
            table[subset_index(held | card)] = 1
        else:
            following = allowed if slots[1] == slots[0] else ~0ULL
            mark(slots + 1, left - 1, following, held | card, table)


cdef void add_a_card(const uint8_t* sets, uint8_t* larger, int size, int deck) noexcept nogil:
    """Mark the sets that are one card more than a marked set of `size` of the lowest cards."""
    cdef int top, i, below
    cdef uint8_t* with_top
    cdef uint8_t marked = sets[0]
    if not size:
        for i in range(deck):
            larger[i] |= marked
        return
    for top in range(size, deck):
        with_top, below = larger + CHOOSE[top][size + 1], CHOOSE[top][size]
        for i in range(below):
            with_top[i] |= sets[i]
        add_a_card(sets + below, with_top, size - 1, top)


def matching_hands(const uint64_t[:, ::1] patterns not None, int hand_size):
    """Which hands fit one of the patterns, by having a different card for each of its slots.

    A pattern is a row of slots, and bit n of a slot allows card n.
    """
    cdef int size = patterns.shape[1]
    cdef Py_ssize_t row
    cdef uint8_t[::1] table, larger
    if not 1 <= size <= hand_size <= 6 or (np.asarray(patterns) >> np.uint64(52)).any():
        raise ValueError("expected up to six cards, and one slot or more of cards below 52")
    table = np.zeros(CHOOSE[52][size], np.uint8)
    with nogil:
        for row in range(patterns.shape[0]):
            mark(&patterns[row, 0], size, ~0ULL, 0, &table[0])
    for size in range(size, hand_size):
        larger = np.zeros(CHOOSE[52][size + 1], np.uint8)
        with nogil:
            add_a_card(&table[0], &larger[0], size, 52)
        table = larger
    return np.asarray(table).view(bool)


# ---- Listing hands ----

cdef struct Listing:
    const uint8_t* levels
    uint64_t gone
    # Where the next hand of each level goes. With no `hands`, they are only counted.
    Py_ssize_t places[MAX_WEIGHTS + 1]
    uint64_t* hands


cdef void list_hands(
    Listing* listing, int left, int deck, Py_ssize_t index, uint64_t held
) noexcept nogil:
    cdef int card, level
    for card in range(left - 1, deck):
        if left > 1:
            if not CARD[card].mask & listing.gone:
                list_hands(
                    listing, left - 1, card, index + CHOOSE[card][left], held | CARD[card].mask
                )
            continue
        level = listing.levels[index + card] if listing.levels else 1
        if level and not CARD[card].mask & listing.gone:
            if listing.hands:
                listing.hands[listing.places[level]] = held | CARD[card].mask
            listing.places[level] += 1


@cython.final
cdef class HandList:
    """The hands of a range that hold no card that is gone. There may be none.

    `levels` has an entry for every hand: 0 leaves it out, and n gives it the nth of `weights`.
    None stands for a table of ones.
    """

    def __cinit__(self, const uint8_t[::1] levels, weights, int hand_size, gone):
        cdef Hands* hands = &self.hands
        cdef Listing listing
        cdef uint8_t[52] cards
        cdef int level
        weights, gone = tuple(map(float, weights)), tuple(gone)
        self.arguments = (None if levels is None else np.asarray(levels), weights, hand_size, gone)
        if not 4 <= hand_size <= 6 or not all([0 < weight <= 1 for weight in weights]):
            raise ValueError("expected hands of four to six cards, and weights from 0 to 1")
        if levels is not None and levels.shape[0] != CHOOSE[52][hand_size]:
            raise ValueError("expected a level for every hand")
        self.hand_size = hand_size
        memset(&listing, 0, sizeof(Listing))
        if levels is not None:
            listing.levels = &levels[0]
        read_cards(gone, cards, 52, &listing.gone)
        with nogil:
            list_hands(&listing, hand_size, 52, 0, 0)
        used = [level for level in range(1, MAX_WEIGHTS + 1) if listing.places[level]]
        if max(used, default=0) > len(weights):
            raise ValueError("a level has no weight")
        # Scaling keeps products of small weights from vanishing, and changes no answer.
        largest = max([weights[level - 1] for level in used], default=1)
        for level in used:
            hands.weights[hands.groups] = weights[level - 1] / largest
            listing.places[level], self.count = self.count, self.count + listing.places[level]
            hands.groups += 1
            hands.starts[hands.groups] = self.count
        self.memory = np.empty(self.count + 1, np.uint64)
        listing.hands = hands.masks = &self.memory[0]
        with nogil:
            list_hands(&listing, hand_size, 52, 0, 0)

    def __reduce__(self):
        return HandList, self.arguments

    def certain_cards(self):
        """The cards that every hand holds."""
        cdef uint64_t common = ~0ULL
        cdef Py_ssize_t i
        for i in range(self.count):
            common &= self.memory[i]
        return tuple([card for card in range(52) if common & CARD[card].mask])
