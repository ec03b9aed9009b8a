"""The betting engine. Its interface is explained in betting.pxd."""
from libc.stdint cimport INT64_MAX

from oddslib._ext.cards.evaluator cimport lowest_bit, popcount

LIMITS = ("fixed", "pot", "no")
# Sums of this many chips from ten seats stay exact, as integers and as doubles.
MAX_CHIPS = 10**14
# So far below any price that a seat which has not acted may always raise.
cdef int64_t NOT_YET = -(1LL << 60)


cdef int64_t check_chips(object amount) except -1:
    if not 0 <= amount <= MAX_CHIPS:
        raise ValueError("an amount is out of range")
    return amount


cdef Stakes read_stakes(object stakes) except *:
    cdef Stakes read
    limit, read.min_bet, read.big_bet, read.max_raises, read.cap_per_hand = stakes[:5]
    read.rake, read.rake_cap, read.scale = stakes[5:] or (0, 0, 1)
    if not (0 <= read.rake < 1 and read.rake_cap >= 0 and read.scale >= 1):
        raise ValueError("the rake or the scale is out of range")
    read.limit = LIMITS.index(limit)
    if not (1 <= read.min_bet <= MAX_CHIPS and 1 <= read.big_bet <= 2 * MAX_CHIPS):
        raise ValueError("a bet size is out of range")
    return read


cdef void clear_round(Betting* b) noexcept nogil:
    cdef int seat
    for seat in range(b.seats):
        b.bet[seat] = 0
        b.acted_at[seat] = NOT_YET
    b.price = b.full_bet = b.round_raises = b.pending = 0
    b.to_act = b.aggressor = -1
    b.full_raise = b.stakes.min_bet
    if b.stakes.limit == FIXED_LIMIT and b.round >= 2:
        b.full_raise = b.stakes.big_bet


cdef void start_betting(
    Betting* b, const Stakes* stakes, int seats, const int64_t* stacks, int64_t dead
) noexcept nogil:
    cdef int seat
    b.stakes, b.seats = stakes[0], seats
    b.round = b.live = b.hand_raises = b.action_count = 0
    b.pot = b.dead = dead
    for seat in range(seats):
        b.stack[seat] = stacks[seat]
        b.paid[seat] = b.aggression[seat] = 0
        b.live |= (stacks[seat] > 0) << seat
    b.able = b.live
    clear_round(b)


cdef inline int64_t take_chips(Betting* b, int seat, int64_t amount) noexcept nogil:
    if amount >= b.stack[seat]:
        amount = b.stack[seat]
        b.able &= ~(1U << seat)
    b.stack[seat] -= amount
    b.pot += amount
    return amount


cdef inline void put_in(Betting* b, int seat, int64_t amount) noexcept nogil:
    amount = take_chips(b, seat, amount)
    b.bet[seat] += amount
    b.paid[seat] += amount


cdef void post_ante(Betting* b, int seat, int64_t amount, bint dead) noexcept nogil:
    if dead:
        b.dead += take_chips(b, seat, amount)
    else:
        b.paid[seat] += take_chips(b, seat, amount)


cdef void post_blind(Betting* b, int seat, int64_t amount) noexcept nogil:
    put_in(b, seat, amount)
    # A short blind does not lower the price.
    b.price = b.full_bet = max(b.price, amount)


cdef int64_t highest_other_bet(const Betting* b, int seat) noexcept nogil:
    cdef int64_t highest = 0
    cdef int other
    for other in range(b.seats):
        if other != seat:
            highest = max(highest, b.bet[other])
    return highest


cdef void return_uncalled(Betting* b) noexcept nogil:
    cdef int seat, top = 0
    cdef int64_t highest = 0, second = 0
    for seat in range(b.seats):
        top = seat if b.bet[seat] > highest else top
        second = max(second, min(highest, b.bet[seat]))
        highest = max(highest, b.bet[seat])
    cdef int64_t excess = highest - second
    if excess:
        b.stack[top] += excess
        b.bet[top] -= excess
        b.paid[top] -= excess
        b.pot -= excess
        b.able |= b.live & 1U << top


cdef void pass_turn(Betting* b, int first_seat) noexcept nogil:
    cdef unsigned ahead
    cdef int last
    if not several(b.live):
        b.pending = 0
    elif b.pending and not several(b.able):
        # The only player with chips has nothing to decide once no bet is above theirs.
        last = lowest_bit(b.able)
        if b.bet[last] >= highest_other_bet(b, last):
            b.pending = 0
    if b.pending:
        ahead = b.pending >> first_seat << first_seat
        b.to_act = lowest_bit(ahead if ahead else b.pending)
    else:
        b.to_act = -1
        if b.price:
            return_uncalled(b)


cdef void open_round(Betting* b, int first_seat) noexcept nogil:
    b.pending = b.able
    pass_turn(b, first_seat)


cdef void next_round(Betting* b) noexcept nogil:
    b.round += 1
    clear_round(b)
    open_round(b, 0)


cdef inline bint is_full(const Betting* b, int64_t increase) noexcept nogil:
    """Whether the price rose by enough to count as a raise: half a bet in fixed limit."""
    return increase * (2 if b.stakes.limit == FIXED_LIMIT else 1) >= b.full_raise


cdef bint raise_range(const Betting* b, int64_t* least, int64_t* most) noexcept nogil:
    cdef int seat = b.to_act
    cdef int64_t all_in = b.bet[seat] + b.stack[seat]
    if all_in <= b.price or not several(b.able):
        return False
    if not is_full(b, b.price - b.acted_at[seat]):
        return False
    if b.stakes.limit == FIXED_LIMIT:
        if b.full_bet and (
            b.hand_raises if b.stakes.cap_per_hand else b.round_raises
        ) >= b.stakes.max_raises:
            return False
        least[0] = most[0] = min(b.full_bet + b.full_raise, all_in)
        return True
    least[0] = min(b.price + b.full_raise, all_in)
    most[0] = all_in
    if b.stakes.limit == POT_LIMIT:
        most[0] = max(least[0], min(all_in, 2 * b.price - b.bet[seat] + b.pot))
    return True


cdef bint is_legal(const Betting* b, int64_t action) noexcept nogil:
    cdef int64_t least, most
    if b.to_act < 0:
        return False
    if action == FOLD or action == CALL:
        return True
    return raise_range(b, &least, &most) and least <= action <= most


cdef void take_action(Betting* b, int64_t action) noexcept nogil:
    cdef int seat = b.to_act
    cdef int64_t increase
    if action == FOLD:
        b.live &= ~(1U << seat)
        b.able &= ~(1U << seat)
    elif action == CALL:
        put_in(b, seat, b.price - b.bet[seat])
    else:
        put_in(b, seat, action - b.bet[seat])
        increase = action - (b.full_bet if b.stakes.limit == FIXED_LIMIT else b.price)
        if is_full(b, increase):
            if b.full_bet:
                b.round_raises += 1
                b.hand_raises += 1
            b.full_bet = action
            b.full_raise = max(b.full_raise, increase)
        b.price = action
        b.aggressor = seat
        b.aggression[seat] += 1
        b.pending = b.able
    b.acted_at[seat] = b.price
    b.action_count += 1
    b.pending &= ~(1U << seat)
    pass_turn(b, seat + 1)


cdef void split_pots(const Betting* b, const int* strengths, int64_t* won) noexcept nogil:
    cdef unsigned eligible = b.live, above, winners
    cdef int64_t floor = 0, level, odd, share, pot = b.dead, paid_out = 0
    cdef int seat, best
    while eligible:
        level, best, winners, above = INT64_MAX, -1, 0, 0
        for seat in range(b.seats):
            if eligible >> seat & 1:
                level = min(level, b.paid[seat])
                if strengths[seat] > best:
                    best, winners = strengths[seat], 0
                winners |= (strengths[seat] == best) << seat
        for seat in range(b.seats):
            above |= (b.paid[seat] > level) << seat
        eligible &= above
        if not eligible:
            # The last pot also takes what folded players paid above it.
            level = INT64_MAX
        for seat in range(b.seats):
            pot += max(min(b.paid[seat], level) - floor, 0)
        if b.stakes.rake:
            paid_out += pot
            pot -= rake_of(&b.stakes, paid_out) - rake_of(&b.stakes, paid_out - pot)
        share, odd = pot, 0
        if several(winners):
            share, odd = pot // popcount(winners), pot % popcount(winners)
        while winners:
            won[lowest_bit(winners)] += share + (odd > 0)
            winners &= winners - 1
            odd -= 1
        floor, pot = level, 0
