"""The Independent Chip Model. Its interface is explained in icm.pxd."""
from libc.string cimport memset

from oddslib._ext.cards.evaluator cimport MAX_SEATS, lowest_bit, popcount


cdef void add_top_places(
    int players, const int* seat_of, const double* stacks, const double* prizes, double* values
) noexcept nogil:
    """A sum over the sets of players who hold the top places, whose order does not matter."""
    cdef double[1 << MAX_SEATS] chance
    cdef unsigned placed, rest, everyone = (1U << players) - 1
    cdef int player, place, paid = players
    cdef double chips, per_chip, step
    while paid and not prizes[paid - 1]:
        paid -= 1
    memset(chance, 0, sizeof(double) << players)
    chance[0] = 1
    for placed in range(everyone):
        if not chance[placed]:
            continue
        place, chips, rest = popcount(placed), 0, everyone & ~placed
        while rest:
            chips += stacks[seat_of[lowest_bit(rest)]]
            rest &= rest - 1
        per_chip, rest = chance[placed] / chips, everyone & ~placed
        while rest:
            player = lowest_bit(rest)
            step = per_chip * stacks[seat_of[player]]
            values[seat_of[player]] += step * prizes[place]
            if place + 1 < paid:
                chance[placed | 1U << player] += step
            rest &= rest - 1


cdef void expected_prizes(
    int seats, const double* stacks, const double* before, const double* prizes, double* values
) noexcept nogil:
    cdef int[MAX_SEATS] seat_of
    cdef int seat, other, above, tied, place, players = 0
    for seat in range(seats):
        values[seat] = 0
        if stacks[seat]:
            seat_of[players] = seat
            players += 1
            continue
        above = tied = 0
        for other in range(seats):
            above += stacks[other] > 0 or before[other] > before[seat]
            tied += stacks[other] == 0 and before[other] == before[seat]
        for place in range(above, above + tied):
            values[seat] += prizes[place] / tied
    add_top_places(players, seat_of, stacks, prizes, values)


cdef int read_amounts(object amounts, double* out) except -1:
    cdef int i, count = len(amounts)
    if count > MAX_SEATS:
        raise ValueError("there are too many amounts")
    for i in range(MAX_SEATS):
        out[i] = amounts[i] if i < count else 0
        if not (out[i] == 0 or 1e-100 <= out[i] <= 1e100):
            raise ValueError("an amount is out of range")
    return count


def icm_values(stacks, prizes):
    """Each stack's expected prize."""
    cdef double[MAX_SEATS] chips, paid, values
    cdef int seat, seats = read_amounts(stacks, chips)
    if read_amounts(prizes, paid) > seats:
        raise ValueError("there are more prizes than stacks")
    expected_prizes(seats, chips, chips, paid, values)
    return [values[seat] for seat in range(seats)]
