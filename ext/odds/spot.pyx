"""An equity question in the form that the kernels read."""
from libc.stdlib cimport free, malloc

from oddslib._ext.cards.evaluator cimport CARD, cards_of, popcount, read_cards


cdef class Spot:
    """Each seat's weighted combos, the board and the dead cards.

    `ranges` has one (cards, weights) pair per seat: a uint8 array with a row of two cards for each
    combo, the higher first, and a float array.
    """

    def __cinit__(self, ranges, board, dead):
        cdef uint8_t[52] dead_cards
        self.arguments = (tuple(ranges), tuple(board), tuple(dead))
        ranges, board, dead = self.arguments
        self.board_size = read_cards(board, self.board_cards, 5, &self.gone)
        self.board = cards_of(self.board_cards, self.board_size)
        read_cards(dead, dead_cards, 52, &self.gone)
        if not 2 <= len(ranges) <= MAX_SEATS:
            raise ValueError("a spot has 2 to 10 seats")
        if popcount(self.gone) + 2 * len(ranges) + 5 - self.board_size > 52:
            raise ValueError("too few cards are left")
        for cards, weights in ranges:
            add_seat(self, cards, weights)

    def __dealloc__(self):
        for seat in range(MAX_SEATS):
            free(self.combos[seat])

    def __reduce__(self):
        return Spot, self.arguments


cdef int add_seat(Spot spot, const uint8_t[:, ::1] cards, const double[::1] weights) except -1:
    cdef Py_ssize_t size = cards.shape[0], i
    cdef Combo* combo
    cdef uint64_t[52] partners = [0] * 52
    if not 1 <= size <= COMBOS or cards.shape[1] != 2 or weights.shape[0] != size:
        raise ValueError("a seat has 1 to 1326 combos, and a weight for each")
    spot.combos[spot.seats] = <Combo*>malloc(size * sizeof(Combo))
    if spot.combos[spot.seats] == NULL:
        raise MemoryError
    for i in range(size):
        combo = &spot.combos[spot.seats][i]
        combo.high, combo.low, combo.weight = cards[i, 0], cards[i, 1], weights[i]
        if not combo.low < combo.high < 52 or not 0 < combo.weight <= 1:
            raise ValueError("a combo has bad cards or a bad weight")
        combo.mask = CARD[combo.high].mask | CARD[combo.low].mask
        if combo.mask & spot.gone or partners[combo.high] & CARD[combo.low].mask:
            raise ValueError("a combo is repeated, or holds a board or dead card")
        partners[combo.high] |= CARD[combo.low].mask
    spot.sizes[spot.seats] = size
    spot.seats += 1
    return 0
