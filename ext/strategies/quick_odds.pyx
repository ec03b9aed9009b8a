"""Quick judgements of a seat's cards. The interface is explained in quick_odds.pxd."""
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from oddslib._ext.cards.evaluator cimport CARD, Cards, cards_of, pair_strength
from oddslib._ext.cards.strength_counts cimport (
    StrengthCounts,
    combos_below,
    count_strengths,
    half_pots,
)
from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.engine.games cimport BOARD_SIZE, RIVER
from oddslib._ext.engine.strategy cimport exact_cards_key, show_board, throw_card
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, seed_rng
from oddslib._ext.strategies.assessment cimport seen_by

cdef int WEAKEST_TRIPS = 4996


cdef int best_pair(const View* view, int* first, int* second) noexcept nogil:
    cdef Cards board = cards_of(view.board, view.board_size)
    cdef int i, j, high, low, value, best = -1
    for i in range(view.card_count):
        for j in range(i):
            high, low = max(view.cards[i], view.cards[j]), min(view.cards[i], view.cards[j])
            value = pair_strength(board, high, low) << 12 | 52 * high + low
            if value > best:
                best, first[0], second[0] = value, j, i
    return best >> 12


cdef double made_strength(const View* view) noexcept nogil:
    cdef StrengthCounts others
    cdef int first, second
    count_strengths(&others, cards_of(view.board, view.board_size), seen_by(view))
    return 0.5 * half_pots(&others, best_pair(view, &first, &second)) / others.combos


cdef bint holds_the_nuts(const View* view) noexcept nogil:
    cdef StrengthCounts others
    cdef int first, second, best = best_pair(view, &first, &second) if view.board_size else 0
    if best < WEAKEST_TRIPS:
        return False
    count_strengths(&others, cards_of(view.board, view.board_size), seen_by(view))
    return combos_below(&others, best + 1) == others.combos


cdef int discard_to_river(
    View* view, const uint8_t* board, int street, Discarder discarder
) except -1:
    for street in range(street, RIVER):
        if view.card_count > view.game.held[street]:
            show_board(view, board, BOARD_SIZE[street])
            throw_card(view, discarder.choose(view))
    return 0


cdef double sampled_equity(
    const View* view, int opponents, int trials, Discarder discarder
) except -1:
    cdef uint64_t seen = seen_by(view)
    cdef int hole = view.game.hole_size, shown = view.board_size, size = 0, card, own, sharing, i
    cdef double total = 0
    cdef uint8_t[52] deck
    cdef uint8_t[5] board
    cdef Betting betting = view.betting[0]
    cdef Cards whole
    cdef View mine, theirs
    cdef Rng rng
    for card in range(52):
        deck[size] = card
        size += not seen & CARD[card].mask
    # Face-up discards were once in the opponents' hands, so those hands need fewer new cards.
    cdef int street = max(shown - 2, 0), first = street if view.face_up else 0
    hole = view.game.held[street] if view.face_up else hole
    cdef bint enough_cards = opponents * hole + 5 - shown <= size
    if not (1 <= opponents < view.game.most_seats and enough_cards and trials > 0):
        raise ValueError("the opponents or the trials are out of range")
    # The same cards always get the same answer.
    seed_rng(&rng, exact_cards_key(view))
    betting.live = (2U << opponents) - 1
    memcpy(board, view.board, 5)
    mine = view[0]
    mine.betting, mine.rng = &betting, &rng
    theirs = mine
    cdef View start = mine
    for _ in range(trials):
        draw_cards(board + shown, 5 - shown, deck, size, &rng)
        whole = cards_of(board, 5)
        if view.game.has_discards:
            mine = start
            discard_to_river(&mine, board, street, discarder)
        own, sharing = pair_strength(whole, mine.cards[0], mine.cards[1]), 1
        for i in range(opponents):
            draw_cards(theirs.cards, hole, deck, size - 5 + shown - i * hole, &rng)
            if view.game.has_discards:
                theirs.card_count, theirs.discarded, theirs.face_up = hole, 0, 0
                discard_to_river(&theirs, board, first, discarder)
            card = pair_strength(whole, theirs.cards[0], theirs.cards[1])
            sharing += card == own
            if card > own:
                break
        else:
            total += 1.0 / sharing
    return total / trials
