"""The movements of beer in Bar Limit. The interface is explained in bar_state.pxd."""

EXITS = ("won", "dry", "forced out", "withdrew")
# The fields of a Record.
FIELDS = (
    *("stack", "round_shots", "winner_shots", "assigned_shots", "hands", "exit", "tolerance"),
    *("pot", "alcohol_drunk", "alcohol_held", "shots_before", "alcohol_before"),
)
ALCOHOL_PER_SHOT = FULL_STRENGTH


cdef void look(const Bar* bar, int seat, Seen* seen) noexcept nogil:
    cdef int other = seat
    seen.seat, seen.opponent_count = seat, 0
    seen.tolerance = shots_drunk(&bar.records[seat]) + room(bar, seat)
    seen.carried = bar.carried
    while True:
        other = left_of(bar, other)
        seen.stacks[other] = bar.records[other].stack
        seen.drunk[other] = shots_drunk(&bar.records[other])
        if other == seat:
            return
        seen.opponents[seen.opponent_count] = other
        seen.opponent_count += 1


cdef void share_out_pot(Bar* bar, const Hand* hand, const int* order) noexcept nogil:
    cdef Record* record
    cdef int i
    cdef int64_t paid, alcohol, won = 0, given = 0
    bar.pot, bar.pot_alcohol = bar.carried, bar.carried_alcohol
    bar.carried = bar.carried_alcohol = 0
    for i in range(hand.betting.seats):
        record = &bar.records[order[i]]
        paid = record.stack + hand.won[i] - hand.betting.stack[i]
        alcohol = alcohol_in(paid, record.stack, record.alcohol_held)
        record.alcohol_held -= alcohol
        bar.pot += paid
        bar.pot_alcohol += alcohol
    for i in range(hand.betting.seats):
        record = &bar.records[order[i]]
        # Running totals leave nothing behind when they are rounded.
        won += hand.won[i]
        alcohol = alcohol_in(won, bar.pot, bar.pot_alcohol) - given
        given += alcohol
        record.alcohol_held += alcohol
        record.stack = hand.betting.stack[i]
        record.pot = max(record.pot, hand.betting.pot)


cdef int64_t take_winnings(Bar* bar, int seat, int64_t shots) noexcept nogil:
    cdef int64_t alcohol = alcohol_in(shots, bar.pot, bar.pot_alcohol)
    bar.records[seat].stack -= shots
    bar.records[seat].alcohol_held -= alcohol
    return alcohol


cdef void leave(Bar* bar, int seat, Exit how, int64_t* shots, int64_t* alcohol) noexcept nogil:
    cdef Record* record = &bar.records[seat]
    bar.playing &= ~(1U << seat)
    shots[0] += record.stack
    alcohol[0] += record.alcohol_held
    record.exit, record.stack, record.alcohol_held = how, 0, 0
