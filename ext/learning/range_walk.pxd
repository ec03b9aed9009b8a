# Self-play by CFR over whole ranges.
#
# A walk follows every action of one learning seat, for all of its hands at once. At an opponent's
# turn it follows the likely actions of that opponent's whole range, and one that stands for the
# rest.
#
# Before the flop no board is dealt, so there is next to no noise. A hand that sees a flop is worth
# its share at showdown, plus what such hands have been found to gain from the betting in such
# spots. Some lines go on over a pool's board, to measure that gain and learn the later streets.
#
# The menus are short. To learn the answers to other sizes, chance sometimes offers the player to
# act one more, which it may take or decline. Only the usual menu is saved.
cimport cython
from libc.stdint cimport int64_t, uint64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.learning.pools cimport HANDS, Pool, PoolDealer
from oddslib._ext.learning.range_table cimport RangeTable
from oddslib._ext.learning.range_values cimport Matchups, Range
from oddslib._ext.learning.regrets cimport Notes, Place
from oddslib._ext.montecarlo.rng cimport Rng
from oddslib._ext.strategies.situations cimport Menu
from oddslib._ext.strategies.summaries cimport MOST_OPTIONS, Past, pots_behind


# What a walk carries down a line.
cdef struct Path:
    Past past
    # An opponent's action is followed for sure if its chance times this is 1 or more.
    float effort
    # The chance of the opponents' play, and about that of the learning seat's.
    float weight, own

cdef struct Node:
    Menu menu
    Place place
    int width
    float held[HANDS]  # the range of the seat to act, by bucket
    const float* chances  # by action and bucket
    float frequencies[MOST_OPTIONS + 1]  # in the range of the seat to act
    # With an unusual size on offer, it is the last of the menu, and has a row of its own: for
    # declining it, and for taking it.
    bint has_offer
    Place offer
    const float* usual_chances
    const float* offer_chances
    float mixed[(MOST_OPTIONS + 1) * HANDS]


cdef inline float luck_slope(const Betting* b, int seat) noexcept nogil:
    """The better hand also wins the bets to come: this many pots for each of its share."""
    cdef float behind = pots_behind(b, seat)
    return 0.5 * behind / (behind + 3)


cdef void blur_families(float* sums) noexcept nogil


@cython.final
cdef class RangeWalk:
    cdef RangeTable table
    cdef Matchups matchups
    cdef PoolDealer dealer
    cdef Notes notes
    cdef Rng rng
    cdef int learner
    cdef Range* ranges[MAX_SEATS]
    # How often the opponents call before the flop whatever they hold.
    cdef float looseness
    cdef bint has_pool
    cdef int flops_walked

    cdef const Pool* pool(self, int seat) noexcept nogil
    cdef int size(self, int street) noexcept nogil
    cdef void by_bucket(self, const Betting* b, const float* vector, float* sums) noexcept nogil
    cdef const float* by_hand(self, const Betting* b, const float* row, float* out) noexcept nogil
    cdef void read_decision(self, const Betting* b, const Path* path, Node* node) noexcept nogil
    cdef void make_offer(
        self, const Betting* b, int size, int64_t action, float any_hand, Node* node
    ) noexcept nogil
    cdef void narrow(
        self, const Betting* b, const float* chances, float floor, float scale, Range* after
    ) noexcept nogil
    cdef void narrow_opponent(
        self, const Betting* b, const Node* node, int action, Range* after
    ) noexcept nogil
    cdef int follow(
        self, const Betting* b, Path path, int64_t action, Range* after, float* out
    ) except -1 nogil
    cdef int visit(self, const Betting* b, const Path* path, float* out) except -1 nogil
    cdef int deal_on(self, Betting b, const Path* path, float* out, float* share) except -1 nogil
    cdef int decide(self, const Betting* b, const Path* path, float* out) except -1 nogil
    cdef int try_actions(
        self, const Betting* b, const Path* path, const Node* node, float* out
    ) except -1 nogil
    cdef int learn(
        self,
        const Betting* b,
        const Path* path,
        const Node* node,
        bint of_offer,
        const float (*values)[HANDS],
        float* out,
    ) except -1 nogil
    cdef int meet_actions(
        self, const Betting* b, const Path* path, const Node* node, float* out
    ) except -1 nogil
    cdef int add_gains(
        self, const Betting* b, const Path* path, const float* share, float* out
    ) except -1 nogil
    cdef int walk_flop(
        self, const Betting* b, Path path, const float* expected, float* gains, float* weights
    ) except -1 nogil
