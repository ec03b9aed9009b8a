"""Exact equity for many spots in which every hand is known.

Cards come as uint8 arrays with one row per spot, and NO_CARD fills the places that are not used.
"""
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, MAX_SEATS, Cards, joined, popcount
from oddslib._ext.cards.omaha_hands cimport pop_card
from oddslib._ext.cards.vector_kernel cimport LANES_OUTCOMES, LANES_SEATS, lanes_spot, set_rule
from oddslib._ext.odds.omaha_exact cimport Showdowns
from oddslib._ext.odds.outcomes cimport WHOLE_POT, WORTH, WORTHS, outcome_count
from oddslib._ext.odds.patterns cimport Patterns, count_boards


cdef extern from "Python.h":
    const char* PyUnicode_AsUTF8AndSize(object text, Py_ssize_t* size) except NULL


cdef enum:
    UNUSED = 255
    # It marks text that is more than a plain list of cards.
    UNREAD = 254

NO_CARD, NOT_PLAIN = UNUSED, UNREAD

cdef struct KnownSpot:
    int seats, hand_size
    Cards hands[LANES_SEATS]
    int places[LANES_SEATS]  # of each hand in the spot's row
    Cards board
    uint64_t gone

# A seat's boards, by their outcome.
ctypedef int64_t Pots[LANES_OUTCOMES]


# ---- Reading text ----

cdef uint8_t RANK_OF[256]
cdef uint8_t SUIT_OF[256]
memset(RANK_OF, UNREAD, 256)
memset(SUIT_OF, UNREAD, 256)
for _number, _letter in enumerate("23456789TJQKA"):
    RANK_OF[ord(_letter)] = RANK_OF[ord(_letter.lower())] = _number
for _number, _letter in enumerate("CDHS"):
    SUIT_OF[ord(_letter)] = SUIT_OF[ord(_letter.lower())] = _number


cdef bint read_text(str text, uint8_t* cards, int room) noexcept:
    cdef Py_ssize_t size, at = 0
    cdef const uint8_t* letters
    cdef int count = 0
    try:
        letters = <const uint8_t*>PyUnicode_AsUTF8AndSize(text, &size)
    except UnicodeError:
        return False
    while at < size:
        if letters[at] == b" ":
            at += 1
            continue
        # The text ends in a zero, which is no suit.
        if count == room or RANK_OF[letters[at]] == UNREAD or SUIT_OF[letters[at + 1]] == UNREAD:
            return False
        cards[count] = 4 * RANK_OF[letters[at]] + SUIT_OF[letters[at + 1]]
        count += 1
        at += 2
    return True


def read_plain_cards(list cells not None, int width):
    """A row of up to `width` cards for each cell that is None or text such as "As Kd7h".

    The row of any other cell starts with NOT_PLAIN.
    """
    if not 1 <= width <= 52:
        raise ValueError("the width is out of range")
    result = np.full((len(cells), width), UNUSED, np.uint8)
    cdef uint8_t[:, ::1] cards = result
    cdef Py_ssize_t row
    for row in range(cards.shape[0]):
        cell = cells[row]
        if cell is not None and not (type(cell) is str and read_text(cell, &cards[row, 0], width)):
            cards[row, 0] = UNREAD
    return result


# ---- Checking spots ----

cdef inline int take(
    const uint8_t* cards, Py_ssize_t places, Cards* held, uint64_t* gone
) noexcept nogil:
    """Add up cards and return their number, or -1 if one is no card or is gone already."""
    cdef Py_ssize_t i
    cdef int count = 0
    held.key = held.mask = 0
    for i in range(places):
        if cards[i] == UNUSED:
            continue
        if cards[i] >= 52 or gone[0] & CARD[cards[i]].mask:
            return -1
        held[0] = joined(held[0], CARD[cards[i]])
        gone[0] |= CARD[cards[i]].mask
        count += 1
    return count


cdef class KnownSpots:
    """Hands (spots, seats, cards), boards (spots, up to 5) and dead cards (spots, any number).

    Room for two cards means hold'em, and for four to six Omaha, where a low needs five ranks up to
    `qualifier`. A seat with no cards is empty. A spot is sound if it has two hands or more of one
    size, a board of 0, 3, 4 or 5 cards, no card twice, and enough cards to complete the board.
    """

    cdef lanes_spot rule
    cdef const uint8_t[:, :, ::1] hands
    cdef const uint8_t[:, ::1] boards
    cdef const uint8_t[:, ::1] dead

    def __cinit__(
        self,
        const uint8_t[:, :, ::1] hands not None,
        const uint8_t[:, ::1] boards not None,
        const uint8_t[:, ::1] dead not None,
        int qualifier=0,
    ):
        set_rule(&self.rule, min(hands.shape[2], 7), qualifier)
        if hands.shape[1] > (MAX_SEATS if hands.shape[2] == 2 else LANES_SEATS):
            raise ValueError("there are too many seats")
        if boards.shape[1] > 5:
            raise ValueError("expected up to five board cards")
        if not hands.shape[0] == boards.shape[0] == dead.shape[0]:
            raise ValueError("expected a board and dead cards for each spot")
        self.hands, self.boards, self.dead = hands, boards, dead

    def sound(self):
        """Whether each spot is sound."""
        result = np.empty(self.hands.shape[0], np.uint8)
        cdef uint8_t[::1] out = result
        cdef KnownSpot spot
        cdef Py_ssize_t row
        with nogil:
            for row in range(out.shape[0]):
                out[row] = read_spot(self, row, &spot)
        return result.view(bool)

    def enumerate(self, build):
        """Each seat's worths (3 or 5, spots, seats), and each spot's number of boards.

        The worths are those of outcomes.pxd. Empty seats and unsound spots have NaN.
        """
        cdef Py_ssize_t rows = self.hands.shape[0], row
        shares = np.full((WORTHS if self.rule.low_ranks else 3, rows, self.hands.shape[1]), np.nan)
        counts = np.zeros(rows, np.int64)
        cdef double[:, :, ::1] out = shares
        cdef int64_t[::1] boards = counts
        cdef Showdowns omaha = Showdowns(build) if self.rule.hand_size > 2 else None
        cdef Pots[MAX_SEATS] holdem_pots
        cdef Pots* pots = holdem_pots
        cdef int64_t[WORTHS] sums
        cdef Patterns patterns
        cdef KnownSpot spot
        cdef int seat, i
        if omaha is None:
            memset(&patterns, 0, sizeof(patterns))
            memset(holdem_pots, 0, sizeof(holdem_pots))
        else:
            omaha.table, pots = self.rule, omaha.block.pots
        with nogil:
            for row in range(rows):
                if not read_spot(self, row, &spot):
                    continue
                if omaha is None:
                    count_holdem(&spot, &patterns, pots)
                else:
                    count_omaha(&spot, omaha)
                for seat in range(spot.seats):
                    boards[row] = take_sums(pots[seat], outcome_count(&self.rule, spot.seats), sums)
                    for i in range(out.shape[0]):
                        out[i, row, spot.places[seat]] = <double>sums[i] / (WHOLE_POT * boards[row])
        return shares, counts


cdef bint read_spot(KnownSpots spots, Py_ssize_t row, KnownSpot* spot) noexcept nogil:
    """Whether the spot is sound."""
    cdef int place, count, shown = 0, room = spots.rule.hand_size
    cdef Cards dead
    spot.seats = spot.hand_size = spot.gone = spot.board.key = spot.board.mask = 0
    for place in range(spots.hands.shape[1]):
        count = take(&spots.hands[row, place, 0], room, &spot.hands[spot.seats], &spot.gone)
        if count >= min(room, 4) and (count == spot.hand_size or not spot.seats):
            spot.places[spot.seats], spot.hand_size = place, count
            spot.seats += 1
        elif count:
            return False
    if spots.boards.shape[1]:
        shown = take(&spots.boards[row, 0], spots.boards.shape[1], &spot.board, &spot.gone)
    if spots.dead.shape[1]:
        if take(&spots.dead[row, 0], spots.dead.shape[1], &dead, &spot.gone) < 0:
            return False
    return spot.seats >= 2 and (shown == 0 or shown >= 3) and popcount(spot.gone) - shown <= 47


# ---- Counting boards ----

cdef void list_cards(uint64_t mask, uint8_t* cards) noexcept nogil:
    while mask:
        cards[0] = pop_card(&mask)
        cards += 1


cdef void count_omaha(const KnownSpot* spot, Showdowns showdowns) noexcept nogil:
    cdef lanes_spot* table = &showdowns.table
    cdef int seat
    table.known, table.hand_size = spot.seats, spot.hand_size
    table.board_size = popcount(spot.board.mask)
    list_cards(spot.board.mask, table.board)
    for seat in range(spot.seats):
        list_cards(spot.hands[seat].mask, &table.hole[seat * spot.hand_size])
    showdowns.play_every_board(spot.gone)


cdef inline int64_t take_sums(int64_t* pots, int outcomes, int64_t* sums) noexcept nogil:
    """Sum a seat's worths over its boards, and forget those. Returns their number."""
    cdef int64_t boards = 0
    cdef int outcome, i
    memset(sums, 0, WORTHS * sizeof(int64_t))
    for outcome in range(outcomes):
        if pots[outcome]:
            for i in range(WORTHS):
                sums[i] += pots[outcome] * WORTH[outcome][i]
            boards += pots[outcome]
            pots[outcome] = 0
    return boards


cdef void count_holdem(const KnownSpot* spot, Patterns* p, Pots* pots) noexcept nogil:
    cdef int group, seat, ways
    p.seats = spot.seats
    count_boards(p, spot.hands, spot.board, spot.gone)
    for group in range(p.groups):
        ways = popcount(p.winners[group])
        for seat in range(p.seats):
            pots[seat][ways * (p.winners[group] >> seat & 1)] += p.boards[group]
