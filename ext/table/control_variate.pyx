"""A control variate for the board cards. The method is explained in control_variate.pxd."""
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from oddslib._ext.cards.evaluator cimport MAX_SEATS, Cards, cards_of, joined, strength
from oddslib._ext.engine.betting cimport FIXED_LIMIT, several
from oddslib._ext.engine.games cimport BOARD_SIZE, RIVER
from oddslib._ext.engine.hand cimport Deal, Hand
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, seed_rng


cdef void start_control_variate(
    ControlVariate* control, const Deal* deal, const uint8_t* deck, int seats, uint64_t seed
) noexcept nogil:
    control.deal, control.seats, control.dealt = deal, seats, 0
    memcpy(control.deck, deck, 52)
    seed_rng(&control.rng, seed)


cdef void deal_boards(ControlVariate* control, int street) noexcept nogil:
    cdef int shown = BOARD_SIZE[street], spare = 47 - 2 * control.seats, i, seat
    cdef Cards held, so_far = cards_of(control.deal.board, shown)
    cdef Cards[BOARDS] boards
    cdef int16_t* own
    cdef int16_t value
    cdef Rng rng = control.rng  # a local copy stays in registers
    cdef uint8_t[52] deck
    cdef uint8_t[5] rest
    memcpy(deck, control.deck, 52)
    for i in range(shown, 5):
        deck[spare + i - shown] = control.deal.board[i]
    for i in range(1 if street == RIVER else BOARDS):
        draw_cards(rest, 5 - shown, deck, spare + 5 - shown, &rng)
        boards[i] = cards_of(rest, 5 - shown)
    for seat in range(control.seats):
        own = control.strengths[street][seat]
        held = joined(so_far, cards_of(control.deal.hole[seat], 2))
        if street == RIVER:
            value = strength(held)
            for i in range(BOARDS):
                own[i] = value
        else:
            for i in range(BOARDS):
                own[i] = strength(joined(boards[i], held))
    control.rng = rng
    control.dealt |= 1 << street


cdef void add_shares(
    ControlVariate* control, int street, unsigned live, double pot, double* totals
) noexcept nogil:
    """Add the live seats' estimated shares of a pot. The loops over boards become vectors."""
    cdef int16_t[BOARDS] best
    cdef int[MAX_SEATS] wins
    cdef int16_t count, mask
    cdef const int16_t* own
    cdef int i, seat, all_wins = 0, players = 0
    if not control.dealt >> street & 1:
        deal_boards(control, street)
    for i in range(BOARDS):
        best[i] = 0
    for seat in range(control.seats):
        own, mask = control.strengths[street][seat], -<int16_t>(live >> seat & 1)
        for i in range(BOARDS):
            best[i] = max(best[i], <int16_t>(own[i] & mask))
    for seat in range(control.seats):
        own, count = control.strengths[street][seat], 0
        for i in range(BOARDS):
            # Not `==`: GCC 12 gets the sign of that sum wrong when it vectorises it here.
            count += <uint16_t>(best[i] - own[i] - 1) >> 15
        wins[seat] = count * (live >> seat & 1)
        all_wins += wins[seat]
        players += live >> seat & 1
    pot /= <double>BOARDS
    # All who tie count as winning, which pays out too much. Taking that back evenly keeps the
    # estimate linear, and so unbiased, and is exact heads-up.
    cdef double excess = <double>(all_wins - BOARDS) / players
    for seat in range(control.seats):
        totals[seat] += pot * (wins[seat] - excess * (live >> seat & 1))


cdef void apply_control_variate(
    ControlVariate* control, const Hand* hand, int first, double* winnings
) noexcept nogil:
    cdef int street
    cdef double pot
    # The flop's luck is the dearest to estimate, and in fixed limit rides on a small pot. Whether
    # to leave it in is known before the flop is, so that adds no bias.
    if hand.betting.stakes.limit == FIXED_LIMIT and hand.street and several(hand.able_at_flop):
        first = max(first, 1)
    for street in range(first, hand.street):
        pot = hand.pot_at[street + 1]
        if street > first and hand.live_at[street] == hand.live_at[street + 1]:
            pot -= hand.pot_at[street]
        elif street > first:
            add_shares(control, street, hand.live_at[street], -hand.pot_at[street], winnings)
        if pot:
            add_shares(control, street, hand.live_at[street + 1], pot, winnings)
    street = hand.street
    if street > first:
        add_shares(control, street, hand.live_at[street], -hand.pot_at[street], winnings)
