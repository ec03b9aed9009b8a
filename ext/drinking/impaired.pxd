# Players who are not at their best. The table sets the chances as the night goes on, and
# asks them only to act, so they give no probabilities of their own.
cimport cython

from oddslib._ext.engine.strategy cimport Discarder, Player, Strategy


@cython.final
cdef class ImpairedStrategy(Strategy):
    cdef Strategy sober
    cdef bint watches  # whether it takes in the cards that are face up
    cdef double mistakes  # the chance of a random action


@cython.final
cdef class ImpairedDiscarder(Discarder):
    cdef Discarder sober
    cdef bint watches
    cdef double mistakes


# Reads a (Strategy, Discarder) tuple and wraps both. `owner` keeps the wrappers alive.
cdef Player read_impaired(tuple pair, bint watches, list owner) except *


cdef inline void set_bet_mistakes(const Player* player, double chance) noexcept nogil:
    (<ImpairedStrategy>player.strategy).mistakes = chance


cdef inline void set_discard_mistakes(const Player* player, double chance) noexcept nogil:
    (<ImpairedDiscarder>player.discarder).mistakes = chance
