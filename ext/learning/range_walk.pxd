# Self-play by CFR over whole ranges.
#
# A walk follows every action of one learning seat, for all of its hands at once. At an opponent's
# turn it follows the likely actions of that opponent's whole range, and one that stands for the
# rest.
#
# Before the flop no board is dealt, so there is next to no noise. A hand that sees a flop is worth
# its share at showdown, plus what such hands have been found to gain from the betting in such
# spots. Walks from the flop on, over a pool's board, measure that gain while they learn to play the
# spot.
#
# The menus are short. To learn the answers to other sizes, a walk sometimes makes a side trip, in
# which the player to act may choose between an unusual size and the value of playing as usual. The
# answer must then leave no hand better off for using it. Side trips change no value above them.
cimport cython
from libc.stdint cimport int64_t, uint64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.learning.pools cimport HANDS, Pool, PoolDealer
from oddslib._ext.learning.range_table cimport Notes, RangeTable
from oddslib._ext.learning.range_values cimport Matchups, Range
from oddslib._ext.learning.regrets cimport Place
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
    bint aside

cdef struct Node:
    Menu menu
    Place place
    int width
    const float* chances  # by action and bucket
    float frequencies[MOST_OPTIONS]  # in the range of the seat to act


cdef inline float luck_slope(const Betting* b, int seat) noexcept nogil:
    """The better hand also wins the bets to come: this many pots for each of its share."""
    cdef float behind = pots_behind(b, seat)
    return 0.5 * behind / (behind + 3)


cdef float total_of(const float* weights) noexcept nogil


@cython.final
cdef class RangeWalk:
    cdef RangeTable table
    cdef Matchups matchups
    cdef PoolDealer dealer
    cdef Notes notes
    cdef const Pool* pool
    cdef Rng rng
    cdef int learner
    cdef int river_trips  # more side trips at each decision on the river, where they are short
    cdef Range* ranges[MAX_SEATS]

    cdef int size(self, int street) noexcept nogil
    cdef void by_bucket(self, int street, const float* vector, float* sums) noexcept nogil
    cdef const float* by_hand(self, int street, const float* row, float* out) noexcept nogil
    cdef void read_node(
        self, const Betting* b, uint64_t key, int actions, const float* held, Node* node
    ) noexcept nogil
    cdef void read_decision(
        self, const Betting* b, const Path* path, const float* held, Node* node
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
        self, const Betting* b, const Path* path, const Node* node, const float* held, float* out
    ) except -1 nogil
    cdef int learn(
        self,
        const Betting* b,
        const Path* path,
        const Node* node,
        int actions,
        const float* held,
        const float (*values)[HANDS],
        float* out,
    ) except -1 nogil
    cdef int meet_actions(
        self, const Betting* b, const Path* path, const Node* node, float* out
    ) except -1 nogil
    cdef int64_t draw_unusual(
        self, const Betting* b, const Node* usual, const float* held, Node* node
    ) noexcept nogil
    cdef float narrow_unusual(
        self, const Betting* b, const Node* usual, const Node* node, int64_t action, Range* after
    ) noexcept nogil
    cdef int side_trip(
        self, const Betting* b, Path path, const Node* usual, const float* held, const float* value
    ) except -1 nogil
    cdef void add_gains(
        self, const Betting* b, const Path* path, const float* share, float* out
    ) noexcept nogil
