# The players of a sampled Shrinkage pot: how each gets their cards, and how they discard.
#
# The deals stand for those of a dealer who starts again until every hand fits its seat. That would
# take too long, and dealing each seat a fitting hand from the cards left would favour the first.
# So the seats that hold only good hands keep them from deal to deal, and a Markov chain changes
# them by moves that leave every fitting deal as likely. Ranges are then dealt in turn, and a deal
# is weighted by how much of each range was left.
#
# Kernels add their deals up in batches, each long enough for the chain to forget the one before.
# A batch's row has weighted sums, then the sum of the squared weights, and last the weights' sum.
cimport cython
from libc.stdint cimport uint8_t, uint64_t

from oddslib._ext.cards.evaluator cimport Cards
from oddslib._ext.montecarlo.rng cimport Rng
from oddslib._ext.shrinkage.discard_policy cimport Policy, Pool


cdef enum:
    SEATS = 8
    # The most turn cards that a hand is played on at once.
    TURNS = 8


cdef struct Held:
    int size
    bint greedy  # or else it follows the policy
    uint8_t cards[5]  # ascending, where the policy is to choose between them


cdef struct Seat:
    Held hand  # its cards only if they are known
    bint known
    # Five cards must keep four whose `keep_ranks` reach this. A move tries `tries` new hands.
    int floor, tries
    # The combos of a range, as bits, and their weights.
    int combos
    uint64_t bits[1326]
    double weights[1326]


cdef struct Deal:
    Held hands[SEATS]
    uint8_t deck[52]
    int left  # how many of `deck` are not dealt
    # The chain: five cards for each of its seats, and then the other unseen cards.
    uint8_t chain[52]
    int below[SEATS]  # how far each of those hands is below its floor
    int unseen, sweeps


@cython.final
cdef class Dealer:
    cdef Policy policy
    cdef int size, drawn  # how many seats there are, and how many cards they take from the deck
    cdef uint64_t known  # the known hands' cards, as bits
    cdef int chained  # how many seats hold only good hands. They come first in `order`
    cdef bint choosy  # whether any seat has those or a range
    cdef Seat[SEATS] seats
    cdef int[SEATS] order

    # Comes before the first of some deals, and returns the number of batches to add them up in.
    # That is 0 if it finds no hands that fit.
    cdef int start(self, uint64_t unseen, int trials, Deal* deal, Rng* rng) noexcept nogil
    cdef int sweep(self, Deal* deal, Rng* rng) noexcept nogil
    # Deals from the `unseen` bits, up to the first discard, and returns the deal's weight.
    # At 0 the deal is unfinished.
    cdef double deal(self, uint64_t unseen, Deal* deal, Rng* rng) noexcept nogil


# The last two cards of a hand of four at most, on each of some turns. `pool` has the flop. It is
# filled unless it has the hand's cards, so one with the whole deck serves every deal on its flop.
cdef void last_pairs(
    Policy policy,
    Pool* pool,
    const uint8_t* flop,
    Held hand,
    const uint8_t* turns,
    int count,
    Cards* pairs,
    Rng* rng,
) noexcept nogil


cdef inline void throw_from(Held* hand, int thrown) noexcept nogil:
    cdef int i
    hand.size -= 1
    for i in range(4):
        hand.cards[i] = hand.cards[i + (i >= thrown)]


cdef inline double* batch_row(
    double[:, ::1] rows, int trial, int trials, double weight
) noexcept nogil:
    """The row of a deal's batch, with the deal's weight added to it."""
    cdef double* row = &rows[<uint64_t>trial * rows.shape[0] // trials, 0]
    row[rows.shape[1] - 2] += weight * weight
    row[rows.shape[1] - 1] += weight
    return row
