"""The solved policies at the table: discarding by them, and judging hands by them."""
cimport cython
from libc.stdint cimport uint8_t, uint64_t

from oddslib._ext.assessment cimport Assessment, Assessor, Note
from oddslib._ext.evaluator cimport popcount
from oddslib._ext.policy cimport (
    TOP_SCORE,
    Policy,
    Pool,
    flop_choice,
    lane_of,
    pick,
    set_flop,
    turn_choice,
)
from oddslib._ext.strategy cimport FAILED, Discarder, View
from oddslib._ext.subsets cimport bits_of, members, subset_index


@cython.final
cdef class SkilledDiscarder(Discarder):
    """`policies` are for two players still in the hand, three, and so on. The last serves more."""

    cdef list owned
    cdef void* policies[9]
    cdef Pool pool

    def __cinit__(self, policies):
        cdef Policy policy
        self.owned = list(policies)
        if not self.owned or None in self.owned:
            raise ValueError("expected at least one policy")
        for players in range(2, 9):
            policy = self.owned[min(players - 2, len(self.owned) - 1)]
            self.policies[players] = <void*>policy

    cdef int choose(self, const View* view) except FAILED nogil:
        cdef void* policy = self.policies[popcount(view.betting.live)]
        cdef uint64_t cards = bits_of(view.cards, view.card_count)
        cdef uint8_t[5] held
        cdef unsigned choice
        cdef int index = 0, thrown
        if members(cards, held) == 5:
            choice = (<Policy>policy).deal[subset_index(cards)]
        else:
            set_flop(&self.pool, view.board)
            (<Policy>policy).fill_pool(&self.pool, cards)
            if view.card_count == 4:
                choice = flop_choice(&self.pool, 0, 1, 2, 3)
            else:
                choice = turn_choice(&self.pool, 0, 1, 2, lane_of(view.board[3]))
        thrown = held[pick(choice, view.rng)]
        while view.cards[index] != thrown:
            index += 1
        return index


cdef inline double against_skilled(double made) noexcept nogil:
    """A river hand's share against a skilled player, from its share against a random hand.

    The curve is fitted to heads-up play. A skilled hand is like the best of several random ones.
    """
    cdef double square = made * made
    cdef double eighth = square * square * square * square
    return 0.7 * square + 0.3 * eighth


@cython.final
cdef class SkilledAssessor(Assessor):
    """Judges Shrinkage cards against one opponent who follows `policy`."""

    cdef Policy policy
    cdef Pool pool

    def __cinit__(self, percentiles, Policy policy not None):
        self.policy = policy

    cdef Assessment work_out(self, const View* view, const Note* seen) noexcept nogil:
        cdef uint64_t cards = bits_of(view.cards, view.card_count)
        cdef Assessment best = Assessment(0, 0)
        if view.board_size == 5 or not view.shrinkage:
            best = Assessor.work_out(self, view, seen)
            best.made = against_skilled(best.made)
        elif not view.board_size:
            best.made = self.policy.keep_ranks[subset_index(cards)] / 255.0
        else:
            set_flop(&self.pool, view.board)
            self.policy.fill_pool(&self.pool, cards)
            # A score is a share at showdown, so it already counts the draws.
            if view.board_size == 3:
                best.made = self.pool.totals[0] / (46.0 * TOP_SCORE)
            else:
                best.made = self.pool.rows[0].lanes[lane_of(view.board[3])] / <double>TOP_SCORE
            best.draw = 0.5 * self.best_draw(view, seen)
        return best
