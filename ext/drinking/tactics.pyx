"""When a Bar Limit player sits out, assigns and leaves. The interface is in tactics.pxd."""
from libc.string cimport memset

TARGETS = ("leader", "drunkest", "spread", "self", "soberest", "strongest")
cdef enum:
    NO_GUESS = 1_000_000
# More shots than any table holds.
NEVER = NO_GUESS


cdef Tactics read_tactics(double assign_share, object target, object rules) except *:
    cdef Tactics read
    memset(&read, 0, sizeof(read))
    if not 0 <= assign_share <= 1:
        raise ValueError("a share is out of range")
    read.assign_share, read.target = assign_share, TARGETS.index(target)
    read.has_rules = rules is not None
    if read.has_rules:
        read.rules = dict(rules)
        if read.rules.heads_up_share > 1 or not all([abs(x) <= NEVER for x in rules.values()]):
            raise ValueError("a number in the tactics is out of range")
    return read


cdef inline int64_t room(const Rules* rules, const Seen* seen) noexcept nogil:
    return min(seen.tolerance, rules.stop_at) - seen.drunk[seen.seat]


cdef inline int64_t stamina(const Seen* seen, int seat, int64_t guess) noexcept nogil:
    """How many more shots an opponent is thought to last, if they stop at `guess`."""
    return min(seen.stacks[seat], max(guess - seen.drunk[seat], 1))


cdef int64_t lead(const Rules* rules, const Seen* seen, int64_t offer) noexcept nogil:
    """The player's stamina after drinking `offer`, less the greatest of any opponent."""
    cdef int64_t most = 0
    cdef int i
    for i in range(seen.opponent_count):
        most = max(most, stamina(seen, seen.opponents[i], rules.guess))
    return min(seen.stacks[seen.seat], room(rules, seen) - offer) - most


cdef WayToBet way_to_bet(const Rules* rules, const Seen* seen) noexcept nogil:
    cdef int64_t ahead = lead(rules, seen, 0)
    if ahead >= rules.sit_out and seen.carried < rules.play_for:
        return SITTING_OUT
    return GAMBLING if ahead <= rules.gamble else AS_USUAL


cdef bint leaves(const Rules* rules, const Seen* seen, int64_t offer) noexcept nogil:
    # Playing on costs at least the next round's shot.
    return room(rules, seen) < max(offer, 1) or lead(rules, seen, offer) <= rules.give_up


cdef int first_with_most(const Seen* seen, const int64_t* amounts) noexcept nogil:
    cdef int i, best = seen.opponents[0]
    for i in range(1, seen.opponent_count):
        if amounts[seen.opponents[i]] > amounts[best]:
            best = seen.opponents[i]
    return best


cdef inline int64_t share_of(double share, int64_t winnings) noexcept nogil:
    # The nudge makes 0.29 of 100 come to 29, as it does on paper.
    return <int64_t>(share * winnings + 1e-9)


cdef void choose_shots(
    const Tactics* tactics, const Seen* seen, int64_t winnings, int64_t* shots
) noexcept nogil:
    cdef const Rules* rules = &tactics.rules
    cdef int64_t stack = seen.stacks[seen.seat], most = min(winnings, stack - 1), needed
    cdef int64_t total = min(share_of(tactics.assign_share, winnings), most)
    cdef bint heads_up = seen.opponent_count == 1
    cdef int i, drunkest
    if not tactics.has_rules:
        hand_out(tactics.target, seen, NO_GUESS, total, shots)
        return
    drunkest = first_with_most(seen, seen.drunk)
    if seen.drunk[drunkest] + most >= (rules.finish if heads_up else rules.knockout):
        shots[drunkest] += most
        return
    if heads_up and rules.heads_up_share >= 0:
        total = min(share_of(rules.heads_up_share, winnings), most)
    needed = min(room(rules, seen), seen.stacks[first_with_most(seen, seen.stacks)])
    total = min(total, stack - needed - rules.keep)
    if room(rules, seen) - stack >= rules.odd and (stack - total) % 2 == 0:
        total -= 1
    if total <= 0 or seen.drunk[drunkest] < rules.wait:
        return
    for i in range(seen.opponent_count):
        if seen.opponents[i] == rules.pick_on:
            shots[rules.pick_on] += total
            return
    hand_out(tactics.target, seen, rules.guess, total, shots)


cdef void hand_out(
    Target target, const Seen* seen, int64_t guess, int64_t total, int64_t* shots
) noexcept nogil:
    cdef int64_t[MAX_SEATS] claims
    cdef int i, seat, count = seen.opponent_count
    if target == SELF:
        shots[seen.seat] += min(total, seen.tolerance - seen.drunk[seen.seat])
    elif target == SPREAD:
        for i in range(count):
            shots[seen.opponents[i]] += (total + count - 1 - i) // count
    elif target == LEADER:
        shots[first_with_most(seen, seen.stacks)] += total
    elif target == DRUNKEST:
        shots[first_with_most(seen, seen.drunk)] += total
    else:
        # These go one at a time, as each shot may change who is next.
        for _ in range(total):
            for i in range(count):
                seat = seen.opponents[i]
                claims[seat] = (
                    -seen.drunk[seat] - shots[seat]
                    if target == SOBEREST
                    else stamina(seen, seat, guess - shots[seat])
                )
            shots[first_with_most(seen, claims)] += 1
