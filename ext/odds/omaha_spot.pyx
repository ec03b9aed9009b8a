"""An Omaha question in the form that the kernels read."""
cimport cython
from libc.stdint cimport uint8_t

from oddslib._ext.cards.evaluator cimport read_cards
from oddslib._ext.cards.omaha_hands cimport HandList
from oddslib._ext.cards.vector_kernel cimport set_gone, set_rule


@cython.final
cdef class OmahaSpot:
    """Each seat is its cards, a HandList, or None for a random hand.

    The kernels take the ranges from the shortest to the longest.
    """

    def __cinit__(self, seats, int hand_size, int qualifier, board, dead):
        cdef uint8_t[52] dead_cards
        cdef lanes_spot* table = &self.table
        cdef HandList hands
        cdef uint8_t* hole
        seats, board, dead = tuple(seats), tuple(board), tuple(dead)
        self.arguments = (seats, hand_size, qualifier, board, dead)
        set_rule(table, hand_size, qualifier)
        table.board_size = read_cards(board, table.board, 5, &self.gone)
        if hand_size == 2 or len(seats) < 2 or table.board_size in (1, 2):
            raise ValueError("expected two Omaha hands or more, and a board of 0, 3, 4 or 5 cards")
        if read_cards(dead, dead_cards, 52, &self.gone) + hand_size * len(seats) + 5 > 52:
            raise ValueError("too few cards are left")
        known, drawn, random = [], [], []
        for place, seat in enumerate(seats):
            if isinstance(seat, HandList):
                drawn.append((seat.count, place))
            elif seat is None:
                random.append(place)
            else:
                hole = &table.hole[len(known) * hand_size]
                if read_cards(seat, hole, hand_size, &self.gone) < hand_size:
                    raise ValueError("a hand has too few cards")
                known.append(place)
        drawn = [place for _, place in sorted(drawn)]
        for place in drawn:
            hands = seats[place]
            if hands.hand_size != hand_size or not hands.count:
                raise ValueError("a range is empty, or has hands of another size")
            self.ranges[table.drawn] = &hands.hands
            table.drawn += 1
        table.known, table.random, self.places = len(known), len(random), known + drawn + random
        set_gone(table, self.gone)

    def __reduce__(self):
        return OmahaSpot, self.arguments
