"""Every set of a few cards, and which of them differ only by their suits."""
from libc.stdint cimport int32_t

import numpy as np

for _n in range(53):
    CHOOSE[_n][0] = 1
    for _k in range(1, 7):
        CHOOSE[_n][_k] = CHOOSE[_n - 1][_k - 1] + CHOOSE[_n - 1][_k] if _n else 0

cdef uint64_t CLUBS = 0x1111111111111ULL


def card_sets(int size):
    """Every set of this many cards in colex order, and the number of each one's model.

    Sets that a change of suits turns into each other have the same model, which is one of them.
    """
    if not 1 <= size <= 5:
        raise ValueError("expected one to five cards")
    all_cards = np.empty((CHOOSE[52][size], size), np.uint8)
    all_models = np.empty(CHOOSE[52][size], np.int32)
    cdef uint8_t[:, ::1] cards = all_cards
    cdef int32_t[::1] models = all_models
    cdef int[5] chosen = [0, 1, 2, 3, 4]
    cdef uint64_t[4] suits
    cdef uint64_t bits, model
    cdef int index, i, j, place
    with nogil:
        for index in range(cards.shape[0]):
            bits = model = 0
            for i in range(size):
                cards[index, i] = chosen[i]
                bits |= 1ULL << chosen[i]
            for i in range(4):
                suits[i] = bits >> i & CLUBS
            for i in range(4):
                place = 0
                for j in range(4):
                    place += suits[j] < suits[i] + (j < i)
                model |= suits[i] << place
            models[index] = subset_index(model)
            next_subset(chosen, size, 52)
    return all_cards, all_models
