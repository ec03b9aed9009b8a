"""The interfaces for betting and discarding, and the simplest ways of doing each."""
from libc.stdint cimport int64_t

from oddslib._ext.betting cimport CALL, FOLD, raise_range, to_call
from oddslib._ext.evaluator cimport Cards, cards_of, pair_strength
from oddslib._ext.rng cimport random_below


cdef class Strategy:
    """Always checks or calls. Other strategies derive from it."""

    cdef int64_t act(self, const View* view) except FAILED nogil:
        return CALL


cdef int64_t random_action(const View* view) noexcept nogil:
    cdef int64_t least = 0, most = 0
    cdef bint may_raise = raise_range(view.betting, &least, &most)
    # A look-up, as a branch on a random number is mispredicted half the time.
    cdef int64_t[3] choices
    if most > least:
        least += random_below(view.rng, most - least + 1)
    choices[0], choices[1], choices[2] = CALL, least if may_raise else FOLD, FOLD
    return choices[random_below(view.rng, 1 + may_raise + (to_call(view.betting) > 0))]


cdef class RandomStrategy(Strategy):
    """Uniform over the kinds of action, then over the sizes. It never folds for nothing."""

    cdef int64_t act(self, const View* view) except FAILED nogil:
        return random_action(view)


cdef class Discarder:
    """Discards at random. Other ways derive from it."""

    cdef int choose(self, const View* view) except FAILED nogil:
        return random_below(view.rng, view.card_count)


cdef class GreedyDiscarder(Discarder):
    """Keeps the two cards that make the best hand now, and throws the lowest of the rest."""

    cdef int choose(self, const View* view) except FAILED nogil:
        cdef Cards board = cards_of(view.board, view.board_size)
        cdef int i, j, high, low, value, best = -1, kept = 0, lowest = -1
        for i in range(view.card_count):
            for j in range(i):
                high = max(view.cards[i], view.cards[j]) >> 2
                low = min(view.cards[i], view.cards[j]) >> 2
                value = 13 * high + low
                if view.board_size:
                    value += pair_strength(board, view.cards[i], view.cards[j]) << 8
                elif high == low:
                    value += 1 << 8
                if value > best:
                    best, kept = value, 1 << i | 1 << j
        for i in range(view.card_count):
            if not kept >> i & 1 and (lowest < 0 or view.cards[i] < view.cards[lowest]):
                lowest = i
        return lowest


cdef Player read_player(tuple pair) except *:
    cdef Player player
    strategy, discarder = pair
    if not isinstance(strategy, Strategy) or not isinstance(discarder, Discarder):
        raise TypeError("a player is a Strategy and a Discarder")
    player.strategy, player.discarder = <void*>strategy, <void*>discarder
    return player


cdef bint wants_actions(const Player* players, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        if (<Strategy>players[i].strategy).wants_actions:
            return True
        if (<Discarder>players[i].discarder).wants_actions:
            return True
    return False
