"""The luck of the board between two hands. Its interface is explained in board_luck.pxd."""
from libc.stdint cimport int16_t, uint8_t
from libc.string cimport memcpy, memset

from oddslib._ext.cards.evaluator cimport Cards, cards_of, joined, pair_strength
from oddslib._ext.engine.games cimport BOARD_SIZE, RIVER, Game
from oddslib._ext.engine.hand cimport Deal
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards

# More cards have so many pairs that their luck would cost more than it saves.
cdef int MOST_HELD = 3


cdef void finish_boards(
    Cards* boards, const uint8_t* board, int shown, const uint8_t* stock, int left, Rng* rng
) noexcept nogil:
    cdef Cards so_far = cards_of(board, shown)
    cdef uint8_t[52] deck
    cdef uint8_t[5] drawn
    cdef int i
    memcpy(deck, stock, left)
    memcpy(&deck[left], board + shown, 5 - shown)
    for i in range(RUNOUTS):
        draw_cards(drawn, 5 - shown, deck, left + 5 - shown, rng)
        boards[i] = joined(so_far, cards_of(drawn, 5 - shown))


cdef void best_pairs(
    int16_t* strengths, const Cards* boards, const uint8_t* cards, int held
) noexcept nogil:
    cdef int first, second, i
    for second in range(held):
        for first in range(second):
            for i in range(RUNOUTS):
                strengths[i] = max(
                    strengths[i], pair_strength(boards[i], cards[first], cards[second])
                )


cdef void run_out(
    Runouts* runouts, const Game* game, const Deal* deal, int hands, const uint8_t* stock, Rng* rng
) noexcept nogil:
    cdef Cards[RIVER + 1][RUNOUTS] boards
    cdef int street, hand, held, left = 47 - hands * game.hole_size
    memset(runouts, 0, hands * sizeof(Runouts))
    for street in range(RIVER, -1, -1):
        held = game.held[street]
        if held > MOST_HELD:
            break
        finish_boards(boards[street], deal.board, BOARD_SIZE[street], stock, left, rng)
        for hand in range(hands if street < RIVER else 0):
            best_pairs(runouts[hand].before[street], boards[street], deal.hole[hand], held)
            best_pairs(runouts[hand].after[street], boards[street + 1], deal.hole[hand], held)


cdef inline int half_pots(const int16_t* own, const int16_t* other) noexcept nogil:
    cdef int16_t halves = 0
    cdef int i
    for i in range(RUNOUTS):
        halves += (own[i] > other[i]) + (own[i] >= other[i])
    return halves


cdef float luck_after(int street, const Runouts* own, const Runouts* other) noexcept nogil:
    cdef int halves = half_pots(own.after[street], other.after[street])
    halves -= half_pots(own.before[street], other.before[street])
    return halves * (<float>0.5 / RUNOUTS)
