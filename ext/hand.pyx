"""One hand, street by street. Its interface is explained in hand.pxd."""
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from oddslib._ext.betting cimport next_round, open_round, several, split_pots, take_action
from oddslib._ext.evaluator cimport (
    MAX_SEATS,
    Cards,
    cards_of,
    lowest_bit,
    pair_strength,
    read_cards,
)
from oddslib._ext.rng cimport Rng, random_below
from oddslib._ext.strategy cimport Strategy, View

cdef enum:
    RIVER = 3

# The size of the board on each street.
cdef int[4] BOARD_SIZE = [0, 3, 4, 5]
cdef uint8_t[52] NEW_DECK = list(range(52))


cdef void shuffle(Deal* deal, int seats, int hole_size, Rng* rng) noexcept nogil:
    # Burning a card that nobody sees changes no chance, so none is burned.
    cdef uint8_t[52] deck
    cdef uint8_t* dealt = deal.board
    cdef int seat, i, at, left = 52, count = 5
    memcpy(deck, NEW_DECK, 52)
    for seat in range(seats + 1):
        for i in range(count):
            at = random_below(rng, left)
            left -= 1
            dealt[i], deck[at] = deck[at], deck[left]
        if seat < seats:
            dealt, count = deal.hole[seat], hole_size


cdef Deal read_deal(object holes, object board, int seats, int hole_size) except *:
    cdef Deal deal
    cdef uint64_t used = 0
    cdef int seat
    memset(&deal, 0, sizeof(deal))
    if read_cards(board, deal.board, 5, &used) != 5:
        raise ValueError("the board needs five cards")
    for seat in range(seats):
        if read_cards(holes[seat], deal.hole[seat], hole_size, &used) != hole_size:
            raise ValueError(f"a hand needs {hole_size} cards")
    return deal


cdef void show_board(Hand* hand) noexcept nogil:
    cdef View* view
    cdef int seat, i
    for seat in range(hand.betting.seats):
        view = &hand.views[seat]
        for i in range(view.board_size, BOARD_SIZE[hand.street]):
            view.board[i] = hand.deal.board[i]
        view.board_size = BOARD_SIZE[hand.street]
        view.assessed = False


cdef void pay_winners(Hand* hand) noexcept nogil:
    cdef int[MAX_SEATS] strengths
    cdef Cards board
    cdef const uint8_t* cards
    cdef int seat
    if several(hand.betting.live):
        board = cards_of(hand.deal.board, 5)
        for seat in range(hand.betting.seats):
            if hand.betting.live >> seat & 1:
                cards = hand.views[seat].cards
                strengths[seat] = pair_strength(board, cards[0], cards[1])
        split_pots(&hand.betting, strengths, hand.won)
    else:
        hand.won[lowest_bit(hand.betting.live)] = hand.betting.pot
    for seat in range(hand.betting.seats):
        hand.betting.stack[seat] += hand.won[seat]
    hand.over = True


cdef void deal_on(Hand* hand) noexcept nogil:
    while hand.betting.to_act < 0:
        if hand.street == RIVER or not several(hand.betting.live):
            pay_winners(hand)
            return
        hand.street += 1
        show_board(hand)
        next_round(&hand.betting)


cdef void start_hand(Hand* hand, int first_to_act, Rng* choices) noexcept nogil:
    cdef View* view
    cdef int seat
    hand.street = hand.over = 0
    for seat in range(hand.betting.seats):
        hand.won[seat] = 0
        view = &hand.views[seat]
        view.betting, view.rng, view.seat = &hand.betting, choices, seat
        view.card_count = 2
        view.board_size = view.discarded = view.assessed = 0
        memcpy(view.cards, hand.deal.hole[seat], 5)
    open_round(&hand.betting, first_to_act)
    deal_on(hand)


cdef void play_action(Hand* hand, int64_t action) noexcept nogil:
    take_action(&hand.betting, action)
    deal_on(hand)


cdef int play_out(Hand* hand, void** strategies) except -1 nogil:
    cdef int seat
    while not hand.over:
        seat = hand.betting.to_act
        play_action(hand, (<Strategy>strategies[seat]).act(&hand.views[seat]))
    return 0
