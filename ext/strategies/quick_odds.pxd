# Quick judgements of a seat's cards, for people who write strategies. They read only its view.
from oddslib._ext.engine.strategy cimport Discarder, View


# The two cards held that make the best hand now, as indexes.
cdef void best_pair(const View* view, int* first, int* second) noexcept nogil
# After the flop: the share of two unseen cards that the best pair beats, with ties as halves.
cdef double made_strength(const View* view) noexcept nogil
# The sampled pot share at showdown against random hands. All of them discard as `discarder` does.
cdef double sampled_equity(
    const View* view, int opponents, int trials, Discarder discarder
) except -1
