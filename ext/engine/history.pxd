# The betting so far in a hand, which is public.
#
# The count of the actions is `Betting.action_count`, and not kept here. So copies of a hand can
# share one history while a tree is walked depth first: each writes over the last branch.
cimport cython
from libc.stdint cimport int64_t, uint8_t

from oddslib._ext.engine.betting cimport Betting


cdef enum Kind:
    FOLDS, CHECKS, CALLS, BETS, RAISES


cdef struct Action:
    uint8_t street, seat, kind
    int64_t amount  # the chips that a call adds, or the total that a bet or raise is to
    int64_t pot  # just before it


cdef struct History:
    Action* actions
    int capacity
    Betting start  # just before the first action


# It owns the memory of a history, which grows because no limit has no longest hand.
@cython.final
cdef class HistoryBuffer:
    cdef History history


cdef int grow_history(History* history, int least) except -1 nogil
cdef int copy_history(History* copy, const History* history, int count) except -1 nogil
# As (street, seat, kind, amount), with the street and the kind as words.
cdef tuple actions_in_words(const History* history, int count)


cdef inline Kind kind_of(const Betting* b, int64_t action) noexcept nogil:
    """What an action would be for the seat to act."""
    if action > 0:
        return RAISES if b.price else BETS
    if action < 0:
        return FOLDS
    return CALLS if b.price > b.bet[b.to_act] else CHECKS


cdef inline int64_t code_of(const Action* action) noexcept nogil:
    """As `take_action` took it."""
    return action.amount if action.kind >= BETS else -(action.kind == FOLDS)


cdef inline int record_action(History* history, const Betting* b, int64_t action) except -1 nogil:
    """Call this just before `take_action`."""
    if b.action_count >= history.capacity:
        grow_history(history, b.action_count + 1)
    if not b.action_count:
        history.start = b[0]
    cdef Action* entry = &history.actions[b.action_count]
    entry.street, entry.seat, entry.kind = b.round, b.to_act, kind_of(b, action)
    entry.pot = b.pot
    entry.amount = max(action, 0) if action else min(b.price - b.bet[b.to_act], b.stack[b.to_act])
    return 0
