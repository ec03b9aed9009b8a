"""One hand, street by street. Its interface is explained in hand.pxd."""
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from oddslib._ext.betting cimport (
    CALL,
    FOLD,
    check_chips,
    next_round,
    open_round,
    post_ante,
    post_blind,
    read_stakes,
    several,
    split_pots,
    start_betting,
    take_action,
    to_call,
)
from oddslib._ext.evaluator cimport (
    CARD,
    Cards,
    cards_of,
    lowest_bit,
    pair_strength,
    read_cards,
)
from oddslib._ext.rng cimport Rng, draw_cards
from oddslib._ext.strategy cimport Discarder, Player, Strategy, View

# The streets, as data: the size of the board, and the most cards that a player may bet with.
BOARD_SIZE[:] = [0, 3, 4, 5]
cdef int[4] MOST_HELD = [4, 3, 2, 2]
cdef uint8_t[52] NEW_DECK = list(range(52))


cdef Setup read_setup(object setup) except *:
    cdef Setup read
    cdef int seat
    stakes, read.hole_size, antes, blinds, read.dead_antes, read.face_up = setup
    read.stakes, read.seats = read_stakes(stakes), len(blinds)
    if read.hole_size not in (2, 5) or not 2 <= read.seats <= (10 if read.hole_size == 2 else 8):
        raise ValueError("the number of seats or cards is out of range")
    read.first_to_act = 1
    for seat in range(read.seats):
        read.antes[seat], read.blinds[seat] = check_chips(antes[seat]), check_chips(blinds[seat])
    # Left of the last of the largest blinds. With two players, the button.
    for seat in range(read.seats if read.seats > 2 else 0):
        if read.blinds[seat] >= read.blinds[read.first_to_act - 1]:
            read.first_to_act = seat + 1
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
    if hand.views[lowest_bit(hand.betting.live)].card_count > MOST_HELD[hand.street]:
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
            if (hand.betting.live & ~hand.conceded) >> seat & 1:
                hand.strengths[seat] = pair_strength(board, cards[0], cards[1])
        split_pots(&hand.betting, hand.strengths, hand.won)
    else:
        hand.won[lowest_bit(hand.betting.live)] = hand.betting.pot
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


cdef int start_hand(
    Hand* hand, const Setup* setup, const Deal* deal, const int64_t* stacks, int64_t dead
) except -1 nogil:
    cdef View* view
    cdef int seat
    if hand.actions:
        with gil:
            (<list>hand.actions).clear()
    hand.deal, hand.face_up = deal[0], setup.face_up
    hand.street = hand.over = hand.to_discard = hand.entered = hand.raised = 0
    start_betting(&hand.betting, &setup.stakes, setup.seats, stacks, dead)
    for seat in range(setup.seats):
        if setup.antes[seat]:
            post_ante(&hand.betting, seat, setup.antes[seat], setup.dead_antes)
        if setup.blinds[seat]:
            post_blind(&hand.betting, seat, setup.blinds[seat])
        hand.won[seat] = 0
        view = &hand.views[seat]
        view.betting, view.rng, view.actions = &hand.betting, hand.choices, hand.actions
        view.seat, view.card_count, view.shrinkage = seat, setup.hole_size, setup.hole_size > 2
        view.discarded = view.face_up = 0
        memcpy(view.cards, deal.hole[seat], 5)
    deal_street(hand)
    open_round(&hand.betting, setup.first_to_act)
    deal_on(hand)
    return 0


cdef int record(const Hand* hand, int64_t action) except -1 with gil:
    cdef int64_t owed = to_call(&hand.betting)
    if action == FOLD:
        kind, action = "fold", 0
    elif action == CALL:
        kind, action = "call" if owed else "check", owed
    else:
        kind = "raise" if hand.betting.price else "bet"
    (<list>hand.actions).append((hand.street, hand.betting.to_act, kind, action))
    return 0


cdef int play_action(Hand* hand, int64_t action) except -1 nogil:
    if hand.actions:
        record(hand, action)
    if hand.street == 0:
        hand.raised |= (action > CALL) << hand.betting.to_act
        hand.entered |= (action + (to_call(&hand.betting) > 0) > CALL) << hand.betting.to_act
    take_action(&hand.betting, action)
    deal_on(hand)
    return 0


cdef void play_discard(Hand* hand, int seat, int index) noexcept nogil:
    cdef View* view = &hand.views[seat]
    cdef uint8_t card = view.cards[index]
    cdef uint64_t shown = 0
    cdef int i
    view.card_count -= 1
    for i in range(index, view.card_count):
        view.cards[i] = view.cards[i + 1]
    view.cards[view.card_count] = card
    view.discarded |= CARD[card].mask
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
