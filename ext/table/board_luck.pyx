"""The luck of the board. The method is explained in board_luck.pxd."""
from libc.string cimport memcpy

from oddslib._ext.engine.betting cimport FIXED_LIMIT, several
from oddslib._ext.engine.games cimport BOARD_SIZE
from oddslib._ext.montecarlo.rng cimport seed_rng


cdef void start_luck(
    DealLuck* luck, const Deal* deal, const uint8_t* deck, int seats, uint64_t seed
) noexcept nogil:
    cdef int street
    luck.deal, luck.spare = deal, deck
    seed_rng(&luck.rng, seed)
    for street in range(RIVER + 1):
        luck.runouts[street].count, luck.runouts[street].seats = 0, seats


cdef inline void deal_street(DealLuck* luck, int street, int count) noexcept nogil:
    cdef Runouts* runouts = &luck.runouts[street]
    cdef int shown = BOARD_SIZE[street], spare = 47 - 2 * runouts.seats, i
    cdef Cards so_far = cards_of(luck.deal.board, shown)
    cdef Cards[MAX_SEATS] held
    cdef Cards[BOARDS] boards
    cdef uint8_t[52] deck
    cdef Rng rng = luck.rng  # a local copy stays in registers
    memcpy(deck, luck.spare, 52)
    for i in range(shown, 5):
        deck[spare + i - shown] = luck.deal.board[i]
    draw_boards(boards, count, 5 - shown, deck, spare + 5 - shown, &rng)
    luck.rng = rng
    for i in range(runouts.seats):
        held[i] = joined(so_far, cards_of(luck.deal.hole[i], 2))
    run_out(runouts, held, runouts.seats, boards, count)


cdef void add_pot(
    DealLuck* luck, int street, unsigned live, double pot, double* totals
) noexcept nogil:
    # With a constant count, the compiler unrolls the loops over boards.
    if not luck.runouts[street].count and street == RIVER:
        deal_street(luck, RIVER, 1)
    elif not luck.runouts[street].count:
        deal_street(luck, street, BOARDS)
    pot *= 1 if street == RIVER else 1.0 / <double>BOARDS
    add_shares(&luck.runouts[street], live, pot, totals)


cdef void remove_luck(DealLuck* luck, const Hand* hand, double* winnings) noexcept nogil:
    cdef int street, first = 0
    cdef double pot
    # The flop's luck is the dearest to estimate, and in fixed limit rides on a small pot. Whether
    # to leave it in is known before the flop is, so that adds no bias.
    if hand.betting.stakes.limit == FIXED_LIMIT and hand.street and several(hand.able_at_flop):
        first = 1
    for street in range(first, hand.street):
        pot = hand.pot_at[street + 1]
        if street > first and hand.live_at[street] == hand.live_at[street + 1]:
            pot -= hand.pot_at[street]
        elif street > first:
            add_pot(luck, street, hand.live_at[street], -hand.pot_at[street], winnings)
        if pot:
            add_pot(luck, street, hand.live_at[street + 1], pot, winnings)
    street = hand.street
    if street > first:
        add_pot(luck, street, hand.live_at[street], -hand.pot_at[street], winnings)
