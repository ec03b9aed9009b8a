# Quick judgements of a seat's cards, for strategies. They read only its view.
from oddslib._ext.engine.strategy cimport Discarder, View


# After the flop: the two cards held that make the best hand now, as indexes. Returns its strength.
cdef int best_pair(const View* view, int* first, int* second) noexcept nogil
# After the flop: the share of two unseen cards that the best pair beats, with ties as halves.
cdef double made_strength(const View* view) noexcept nogil
# Whether no two other cards beat any two of those held, on the board as it stands.
cdef bint holds_the_nuts(const View* view) noexcept nogil
# The sampled pot share at showdown against random hands. All of them discard as `discarder` does.
cdef double sampled_equity(
    const View* view, int opponents, int trials, Discarder discarder
) except -1
