"""How good a player's cards are."""

from oddslib._ext.cards.evaluator cimport (
    CARD,
    RANK_KEY,
    WEAKEST_STRAIGHT,
    joined,
    popcount,
    rank_count,
    rank_strength,
    strength,
    suit_ranks,
    suit_with,
)
from oddslib._ext.cards.strength_counts cimport count_strengths, half_pots
from oddslib._ext.montecarlo.rng cimport mixed_bits


cdef double chance_to_hit(Cards hole, Cards board, uint64_t gone, int board_size) noexcept nogil:
    """The chance of making a straight or better by the river, with a hole card playing."""
    cdef Cards held = joined(hole, board)
    cdef int rank, value, outs = 0, suit = suit_with(held, 4)
    cdef unsigned flush_outs = 0
    cdef double miss
    if board_size == 5 or strength(held) >= WEAKEST_STRAIGHT:
        return 0
    if suit >= 0 and suit_ranks(hole.mask, suit):
        flush_outs = suit_ranks(~gone, suit)
    for rank in range(13):
        value = 4 - rank_count(gone, rank)
        if (
            value
            and rank_strength(<unsigned>held.key + RANK_KEY[rank]) >= WEAKEST_STRAIGHT
            and (
                board_size == 3
                or rank_strength(<unsigned>board.key + RANK_KEY[rank]) < WEAKEST_STRAIGHT
            )
        ):
            outs += value
        else:
            outs += flush_outs >> rank & 1
    miss = 1 - <double>outs / (52 - popcount(gone))
    return 1 - (miss * miss if board_size == 3 else miss)


cdef class Assessor:
    """`percentiles[a, b]` is the share of starting hands that the cards a and b rank above."""

    def __cinit__(self, const double[:, ::1] percentiles not None, *others):
        cdef int a, b
        if percentiles.shape[0] != 52 or percentiles.shape[1] != 52:
            raise ValueError("expected a percentile for each two cards")
        for a in range(52):
            for b in range(52):
                self.percentiles[a][b] = percentiles[a, b]

    cdef Assessment assess(self, const View* view) noexcept nogil:
        cdef uint64_t held = cards_of(view.cards, view.card_count).mask
        cdef uint64_t board = cards_of(view.board, view.board_size).mask
        cdef uint64_t gone = held | board | view.discarded | view.face_up
        cdef Note* note = &self.notes[mixed_bits(gone + 3 * held) >> (64 - NOTE_BITS)]
        if note.held != held or note.board != board or note.gone != gone:
            note.held, note.board, note.gone = held, board, gone
            note.assessment = self.work_out(view, note)
        return note.assessment

    cdef Assessment work_out(self, const View* view, const Note* seen) noexcept nogil:
        """Judge the first two cards against one random hand."""
        cdef Cards board = cards_of(view.board, view.board_size)
        cdef StrengthCounts tally
        if not view.board_size:
            return Assessment(self.percentiles[view.cards[0]][view.cards[1]], 0)
        count_strengths(&tally, board, seen.gone)
        cdef int halves = half_pots(&tally, strength(joined(cards_of(view.cards, 2), board)))
        return Assessment(0.5 * halves / tally.combos, self.best_draw(view, seen))

    cdef double best_draw(self, const View* view, const Note* seen) noexcept nogil:
        cdef Cards hole, board = cards_of(view.board, view.board_size)
        cdef double best = 0
        cdef int i, j
        for i in range(view.card_count):
            for j in range(i):
                hole = joined(CARD[view.cards[i]], CARD[view.cards[j]])
                best = max(best, chance_to_hit(hole, board, seen.gone, view.board_size))
        return best
