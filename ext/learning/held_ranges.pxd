# The hands that a seat may hold on one street, as a local best response follows them.
#
# Each hand has two weights. The response chooses by `believed`, which rests on public cards alone,
# and is scored by `real`. Where the hands are a sample, no hand has both, so that nothing is scored
# on the hands that chose it. The first hand is the one that was really dealt. With it among them, a
# weighted mean over the sample has no bias.
from libc.stdint cimport uint8_t, uint64_t

from oddslib._ext.engine.strategy cimport Discarder, Strategy, View
from oddslib._ext.montecarlo.rng cimport Rng


cdef enum:
    MOST_HELD = 2048
    MOST_OWN = 256

# The parts of a row of a contest. Each has a number for each of the responder's hands: the weight
# of the opponent's hands that can be dealt beside it, or that times its share at showdown.
cdef enum:
    BELIEVED, REAL, BELIEVED_SHARE, REAL_SHARE, PARTS


cdef struct Held:
    int size
    uint8_t hands[MOST_HELD][5]  # as `View.cards`
    uint64_t bits[MOST_HELD]  # of the cards that were dealt
    double believed[MOST_HELD]
    double real[MOST_HELD]
    # Hands that the strategy plays alike form a group, and one of them is asked for all.
    int groups
    int group_of[MOST_HELD]
    int example[MOST_HELD]


cdef void add_hand(
    Held* held, const uint8_t* cards, int count, double believed, double real
) noexcept nogil
# Every combo of hold'em, or else samples of the two sizes. `unseen` are other seats' cards.
cdef void fill_range(
    Held* held, const uint8_t* dealt, int count, uint64_t board, uint64_t unseen,
    int believed, int real, Rng* rng,
) noexcept nogil
# Takes a range to the view's street, with each group's weights times its `reach`. Hands make their
# discards there, and the first throws the card `thrown` unless that is negative.
cdef int move_on(
    const Held* held, const double* reach, Held* moved, View* view, Discarder discarder, int thrown
) except -1 nogil
# With no strategy, every hand is a group.
cdef int group_hands(Held* held, View* view, Strategy strategy) except -1 nogil
# A row for each of their groups. Before the river, shares are believed only, and only if `judged`.
cdef void fill_contest(
    double* rows, const Held* own, const Held* theirs, const View* view, bint judged
) noexcept nogil
# Fills `deck` with the cards that are not `gone`, and returns their number.
cdef int fill_deck(uint8_t* deck, uint64_t gone) noexcept nogil
