"""The builds of the vector kernel, and the strengths of many hands on them."""
from libc.stdint cimport int32_t
from libc.string cimport memset

from math import comb

from oddslib._ext.cards.evaluator cimport CARD, FLUSH_STRENGTH, WEAKEST_FLUSH, popcount

from oddslib._ext.cards.evaluator import CATEGORY_FLOORS as _FLOORS


cdef extern from "lanes/lanes.h" nogil:
    enum:
        LANES_MAX_BUILDS

    int lanes_builds(const lanes_build** found)


ctypedef fused card_number:
    uint8_t
    int32_t
    int64_t


cdef const lanes_build* builds[LANES_MAX_BUILDS]
cdef int build_count = lanes_builds(builds)
BUILDS = tuple([builds[i].name.decode() for i in range(build_count)])


cdef const lanes_build* build_named(name) except NULL:
    return builds[<int>BUILDS.index(name)]


cdef int set_rule(lanes_spot* spot, int hand_size, int qualifier) except -1:
    if not (4 <= hand_size <= 6 and 0 <= qualifier <= 12 or hand_size == 2 and not qualifier):
        raise ValueError("expected hands of two cards, or of four to six with or without a low")
    spot.hand_size, spot.low_ranks = hand_size, (1 << qualifier) - 1
    return 0


cdef void set_gone(lanes_spot* spot, uint64_t gone) noexcept:
    cdef int card
    spot.gone_size = 0
    for card in range(52):
        if gone & CARD[card].mask:
            spot.gone[spot.gone_size] = card
            spot.gone_size += 1


cdef lanes_numbering NUMBERING
# By the kernel's key for a low, which is the complement of its ranks: how many lows beat it.
cdef uint16_t[1 << 13] BETTER_LOWS


cdef void number_keys(floors):
    cdef int[14] seen = [0] * 14
    cdef int ranks, size, place
    cdef int high_card, pair, two_pair, trips, straight, flush, full_house, quads, straight_flush
    cdef uint16_t* first = NUMBERING.by_major
    high_card, pair, two_pair, trips, straight, flush, full_house, quads, straight_flush = floors
    first[0] = high_card
    for ranks in range(1, 1 << 13):
        # Sets of ranks are numbered among those of their size, and five leave out the straights.
        size = popcount(ranks)
        place = FLUSH_STRENGTH[ranks] - WEAKEST_FLUSH if size == 5 else seen[size]
        BETTER_LOWS[0x1FFF - ranks] = seen[size]
        seen[size] += 1
        NUMBERING.by_minor[ranks] = place
        if size == 1:
            first[ranks] = pair + 220 * place
            first[2 << 13 | ranks] = trips + 66 * place
            first[3 << 13 | ranks] = straight + place
            first[5 << 13 | ranks] = full_house + 12 * place
            first[6 << 13 | ranks] = quads + 12 * place
            first[7 << 13 | ranks] = straight_flush + place
        elif size == 2:
            first[1 << 13 | ranks] = two_pair + 11 * place
        elif size == 5:
            first[4 << 13 | ranks] = flush + place


number_keys(_FLOORS)


def fill_in_blocks(const card_number[:, ::1] cards, uint16_t[::1] out, build):
    """Evaluate whole blocks of rows of seven cards, and return how many rows that covered.

    It stops before the block with the last row or a bad one.
    """
    cdef const lanes_build* lanes = build_named(build)
    cdef Py_ssize_t done = 0, i
    cdef uint8_t[7 * LANES_ROWS + 1] narrow
    cdef const card_number* given
    cdef const uint8_t* block = narrow
    cdef uint64_t every_bit = 0
    if cards is None or out is None or cards.shape[1] != 7 or out.shape[0] != cards.shape[0]:
        raise ValueError("expected rows of seven cards, and one result for each")
    narrow[7 * LANES_ROWS] = 0
    with nogil:
        while done + LANES_ROWS < cards.shape[0]:
            given = &cards[done, 0]
            if card_number is uint8_t:
                block = given
            else:
                for i in range(7 * LANES_ROWS):
                    narrow[i] = <uint8_t>given[i]
                    every_bit |= <uint64_t>given[i]
            if every_bit > 255 or not lanes.strengths(block, &NUMBERING, &out[done]):
                break
            done += LANES_ROWS
    return done


def fill_omaha_strengths(
    const card_number[:, ::1] cards, int hand_size, int qualifier, uint16_t[:, ::1] out, build
):
    """Evaluate rows of a hand and a board up to the first bad one, and return their number.

    A row of `out` gets the strength and, given a qualifier, that of the low, or 0 for none.
    """
    cdef const lanes_build* lanes = build_named(build)
    cdef lanes_spot spot
    cdef lanes_row[11] rows
    cdef lanes_row[2] found
    cdef Py_ssize_t done = 0, good = cards.shape[0]
    cdef uint64_t card, held, bad
    cdef int row, i, count, width = cards.shape[1]
    set_rule(&spot, hand_size, qualifier)
    spot.board_size = width - hand_size
    if cards is None or out is None or hand_size == 2 or not 3 <= spot.board_size <= 5:
        raise ValueError("expected rows of four to six cards and a board of three to five")
    if out.shape[0] != good or out.shape[1] != 1 + (qualifier > 0):
        raise ValueError("expected one result for each row and each half of the pot")
    cdef int lows = comb(qualifier, 5)
    with nogil:
        for i in range(width):
            memset(rows[i], 0, min(good + LANES, <Py_ssize_t>LANES_BLOCK) * sizeof(uint16_t))
        while done < good:
            count = min(good - done, <Py_ssize_t>LANES_BLOCK)
            for row in range(count):
                held = bad = 0
                for i in range(width):
                    card = <uint64_t>cards[done + row, i]
                    bad |= card >= 52
                    card = min(card, <uint64_t>51)
                    bad |= held & 1ULL << card
                    held |= 1ULL << card
                    rows[i][row] = card
                if bad:
                    good, count = done + row, row
                    break
            lanes.omaha_strengths(&spot, rows, count, &NUMBERING, found)
            for row in range(count):
                out[done + row, 0] = found[0][row]
                if qualifier:
                    out[done + row, 1] = (lows - BETTER_LOWS[found[1][row]]) * (found[1][row] > 0)
            done += count
    return good
