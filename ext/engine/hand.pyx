"""One hand, street by street. Its interface is explained in hand.pxd."""
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from oddslib._ext.cards.evaluator cimport (
    Cards,
    cards_of,
    lowest_bit,
    pair_strength,
    read_cards,
)
from oddslib._ext.engine.betting cimport (
    CALL,
    check_chips,
    next_round,
    open_round,
    post_ante,
    post_blind,
    rake_of,
    read_stakes,
    several,
    split_pots,
    start_betting,
    take_action,
    to_call,
)
from oddslib._ext.engine.games cimport BOARD_SIZE, read_game
from oddslib._ext.engine.history cimport HistoryBuffer, record_action
from oddslib._ext.engine.strategy cimport Discarder, Strategy, throw_card
from oddslib._ext.montecarlo.rng cimport draw_cards

cdef uint8_t[52] NEW_DECK = list(range(52))


cdef object prepare_hand(Hand* hand, Rng* choices):
    cdef HistoryBuffer buffer = HistoryBuffer()
    memset(hand, 0, sizeof(Hand))
    hand.choices, hand.history = choices, &buffer.history
    return buffer


cdef void copy_hand(Hand* copy, const Hand* hand) noexcept nogil:
    cdef int seat
    copy[0] = hand[0]
    for seat in range(copy.betting.seats):
        copy.views[seat].betting = &copy.betting


cdef Setup read_setup(object setup) except *:
    cdef Setup read
    cdef int seat
    stakes, game, antes, blinds, read.dead_antes, read.face_up, dead_blinds, first = setup
    read.stakes, read.game, read.seats = read_stakes(stakes), read_game(game), len(blinds)
    if not 2 <= read.seats <= read.game.most_seats:
        raise ValueError("the number of seats is out of range")
    read.first_to_act = 1
    for seat in range(read.seats):
        read.antes[seat], read.blinds[seat] = check_chips(antes[seat]), check_chips(blinds[seat])
        read.dead_blinds[seat] = check_chips(dead_blinds[seat]) if dead_blinds else 0
    # Left of the last of the largest blinds. With two players, the button.
    for seat in range(read.seats if read.seats > 2 else 0):
        if read.blinds[seat] >= read.blinds[read.first_to_act - 1]:
            read.first_to_act = seat + 1
    if first is not None:
        if not 0 <= first < read.seats:
            raise ValueError("the first to act is out of range")
        read.first_to_act = first or read.seats
    return read


cdef void shuffle(Deal* deal, uint8_t* deck, int seats, int hole_size, Rng* rng) noexcept nogil:
    # Burning a card that nobody sees changes no chance, so none is burned.
    cdef int seat
    memcpy(deck, NEW_DECK, 52)
    draw_cards(deal.board, 5, deck, 52, rng)
    for seat in range(seats):
        draw_cards(deal.hole[seat], hole_size, deck, 47 - seat * hole_size, rng)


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


cdef void deal_street(Hand* hand) noexcept nogil:
    cdef View* view
    cdef int seat, size = BOARD_SIZE[hand.street]
    cdef uint64_t shown = 0
    memcpy(&shown, hand.deal.board, 5)
    shown &= (1ULL << 8 * size) - 1
    for seat in range(hand.betting.seats):
        view = &hand.views[seat]
        memcpy(view.board, &shown, 5)
        view.board_size = size
    hand.pot_at[hand.street], hand.live_at[hand.street] = hand.betting.pot, hand.betting.live
    if hand.street == 1:
        hand.able_at_flop = hand.betting.able
    view = &hand.views[lowest_bit(hand.betting.live)]
    if view.card_count > view.game.held[hand.street]:
        hand.to_discard = hand.betting.live


cdef void pay_winners(Hand* hand) noexcept nogil:
    cdef Cards board
    cdef const uint8_t* cards
    cdef int seat
    if several(hand.betting.live):
        board = cards_of(hand.deal.board, 5)
        for seat in range(hand.betting.seats):
            cards = hand.views[seat].cards
            hand.strengths[seat] = 0
            if hand.betting.live >> seat & 1:
                hand.strengths[seat] = pair_strength(board, cards[0], cards[1])
        split_pots(&hand.betting, hand.strengths, hand.won)
    else:
        seat = lowest_bit(hand.betting.live)
        hand.won[seat] = hand.betting.pot
        if hand.street and hand.betting.stakes.rake:
            hand.won[seat] -= rake_of(&hand.betting.stakes, hand.betting.pot)
    for seat in range(hand.betting.seats):
        hand.betting.stack[seat] += hand.won[seat]
    hand.over = True


cdef void deal_on(Hand* hand) noexcept nogil:
    while hand.betting.to_act < 0 and not hand.to_discard:
        if hand.street == RIVER or not several(hand.betting.live):
            pay_winners(hand)
            return
        hand.street += 1
        deal_street(hand)
        next_round(&hand.betting)


cdef void post_forced_bets(
    Betting* b, const Setup* setup, const int64_t* stacks, int64_t dead
) noexcept nogil:
    cdef int seat
    start_betting(b, &setup.stakes, setup.seats, stacks, dead)
    for seat in range(setup.seats):
        if setup.antes[seat]:
            post_ante(b, seat, setup.antes[seat], setup.dead_antes)
        if setup.blinds[seat]:
            post_blind(b, seat, setup.blinds[seat])
        if setup.dead_blinds[seat]:
            post_ante(b, seat, setup.dead_blinds[seat], True)
    open_round(b, setup.first_to_act)


cdef int start_hand(
    Hand* hand, const Setup* setup, const Deal* deal, const int64_t* stacks, int64_t dead
) except -1 nogil:
    cdef View* view
    cdef int seat
    hand.deal, hand.face_up = deal[0], setup.face_up
    hand.street = hand.over = hand.to_discard = hand.entered = hand.raised = 0
    post_forced_bets(&hand.betting, setup, stacks, dead)
    for seat in range(setup.seats):
        hand.won[seat] = 0
        view = &hand.views[seat]
        view.betting, view.rng, view.history = &hand.betting, hand.choices, hand.history
        view.seat, view.card_count, view.game = seat, setup.game.hole_size, setup.game
        view.discarded = view.face_up = 0
        memcpy(view.cards, deal.hole[seat], 5)
    deal_street(hand)
    deal_on(hand)
    return 0


cdef int play_action(Hand* hand, int64_t action) except -1 nogil:
    record_action(hand.history, &hand.betting, action)
    if hand.street == 0:
        hand.raised |= (action > CALL) << hand.betting.to_act
        hand.entered |= (action + (to_call(&hand.betting) > 0) > CALL) << hand.betting.to_act
    take_action(&hand.betting, action)
    deal_on(hand)
    return 0


cdef void play_discard(Hand* hand, int seat, int index) noexcept nogil:
    cdef uint64_t shown = 0
    cdef int i
    throw_card(&hand.views[seat], index)
    hand.to_discard &= ~(1U << seat)
    # All discard at once, so nothing is shown until the last has chosen.
    if hand.face_up and not hand.to_discard:
        for i in range(hand.betting.seats):
            shown |= hand.views[i].discarded
        for i in range(hand.betting.seats):
            hand.views[i].face_up = shown & ~hand.views[i].discarded
    deal_on(hand)


cdef int play_step(Hand* hand, const Player* players) except -1 nogil:
    cdef int seat = hand.betting.to_act
    if not hand.to_discard:
        return play_action(hand, (<Strategy>players[seat].strategy).act(&hand.views[seat]))
    seat = lowest_bit(hand.to_discard)
    play_discard(hand, seat, (<Discarder>players[seat].discarder).choose(&hand.views[seat]))
    return 0


cdef int play_out(Hand* hand, const Player* players) except -1 nogil:
    while not hand.over:
        play_step(hand, players)
    return 0
