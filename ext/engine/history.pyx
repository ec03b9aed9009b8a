"""The betting so far in a hand. Its interface is explained in history.pxd."""
cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy

from oddslib._ext.engine.games import STREETS

KINDS = ("fold", "check", "call", "bet", "raise")


@cython.final
cdef class HistoryBuffer:
    def __dealloc__(self):
        free(self.history.actions)


cdef int grow_history(History* history, int least) except -1 nogil:
    cdef size_t capacity = 2 * <size_t>least + 32
    cdef void* grown = NULL
    if capacity < 1U << 30:
        grown = realloc(history.actions, capacity * sizeof(Action))
    if grown == NULL:
        with gil:
            raise MemoryError("the hand has too many actions")
    history.actions, history.capacity = <Action*>grown, capacity
    return 0


cdef int copy_history(History* copy, const History* history, int count) except -1 nogil:
    if count > copy.capacity:
        grow_history(copy, count)
    if count:
        copy.start = history.start
        memcpy(copy.actions, history.actions, count * sizeof(Action))
    return 0


cdef tuple actions_in_words(const History* history, int count):
    cdef Action action
    words = []
    for action in history.actions[:count]:
        words.append((STREETS[action.street], action.seat, KINDS[action.kind], action.amount))
    return tuple(words)
