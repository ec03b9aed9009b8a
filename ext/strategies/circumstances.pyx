"""The features of a decision. They are explained in circumstances.pxd."""
from libc.math cimport sqrt
from libc.string cimport memset

from oddslib._ext.cards.evaluator cimport (
    Cards,
    cards_of,
    joined,
    popcount,
    suit_count,
    suit_ranks,
    suit_with,
)
from oddslib._ext.cards.hand_classes cimport TOP_PAIR, TWO_PAIR, UNDERPAIR, made_hand
from oddslib._ext.engine.betting cimport FIXED_LIMIT, Betting, raise_range, to_call
from oddslib._ext.engine.history cimport BETS, CALLS, CHECKS, Action
from oddslib._ext.strategies.assessment cimport Assessment, ranks_of

cdef double[SIZES - 1] SHARES = [0.25, 0.4, 0.55, 0.75, 1.0, 1.5, 3.0]
cdef double[SIZES] LOG_SHARES = [-1.39, -0.92, -0.6, -0.29, 0, 0.41, 0.41, 0.41]
# A bet of this share of the stack commits the rest.
cdef double COMMITTED = 0.7
# Real bets are seldom outside these shares of the pot.
cdef double SMALLEST = 0.25, LARGEST = 1.5
# Before the flop, the share of hands that calls a push is about this over its big blinds,
# and half of that for a deep push.
cdef double PUSH_CALLERS = 4.5, DEEP_PUSH = 110
# Few real calls before the flop are of more big blinds than this, however large the pot.
cdef double DEEP_CALL = 30
# For a whole stack, ace-king plays as well as this share of the best hands.
cdef double ACE_KING = 0.015
# Until Shrinkage's last discard, hands run so close that this many times more can call a push.
cdef double CLOSE_RUNNING = 2.5
cdef enum:
    TEN = 8
    ACE = 12


# What the betting so far comes to, for the seat to act.
cdef struct Story:
    # Who raised first and last before the flop, and last bet on the street before this, or -1.
    int opener, raiser, bettor_before
    int preflop_raises, callers, checks
    # After the flop, on earlier streets.
    int own_bets, other_bets
    bint entered, checked
    int64_t flop_pot


cdef inline double soft_log(double x) noexcept nogil:
    cdef double root = sqrt(sqrt(sqrt(x)))
    return 4 * (root - 1 / root)


cdef inline double clipped(double x, double least, double most) noexcept nogil:
    return min(max(x, least), most)


cdef Story story_of(const View* view) noexcept nogil:
    cdef const Betting* b = view.betting
    cdef Story story = Story(-1, -1, -1, 0, 0, 0, 0, 0, False, False, 0)
    cdef const Action* action
    cdef unsigned limpers = 0
    cdef int i
    for i in range(b.action_count):
        action = &view.history.actions[i]
        if action.street and not story.flop_pot:
            story.flop_pot = action.pot
        if action.kind == CALLS and not story.preflop_raises and action.seat >= 2:
            limpers |= 1U << action.seat
        if action.kind >= BETS:
            story.callers = 0
            if action.street == b.round - 1:
                story.bettor_before = action.seat
            if not action.street:
                story.opener = story.opener if story.preflop_raises else action.seat
                story.raiser, story.preflop_raises = action.seat, story.preflop_raises + 1
                # A limp and then a reraise is as strong as one raise more.
                story.preflop_raises += limpers >> action.seat & 1
            elif action.street < b.round:
                story.own_bets += action.seat == view.seat
                story.other_bets += action.seat != view.seat
        if action.street == b.round:
            story.callers += action.kind == CALLS
            story.checks += action.kind == CHECKS
            story.checked |= action.seat == view.seat and action.kind == CHECKS
            story.entered |= action.seat == view.seat and action.kind >= CALLS
    story.flop_pot = story.flop_pot or b.pot
    return story


cdef double rank_among_hands(const View* view, double made) noexcept nogil:
    """On Shrinkage's flop and turn, `made` is a share at showdown, which spreads less."""
    cdef double above = 1 - made
    if not view.game.has_discards or view.board_size not in (3, 4):
        return made
    if view.board_size == 3:
        made, above = made * sqrt(made), above * sqrt(above)
    else:
        made, above = made * sqrt(sqrt(made)), above * sqrt(sqrt(above))
    return made / (made + above)


cdef void starting_features(float* x, const View* view) noexcept nogil:
    cdef int high = max(view.cards[0], view.cards[1]) >> 2
    cdef int low = min(view.cards[0], view.cards[1]) >> 2
    cdef bint suited = (view.cards[0] & 3) == (view.cards[1] & 3)
    x[0], x[1], x[2], x[3] = high / 4.0 - 2, low / 4.0 - 1, suited, high == low
    x[4] = (high == low) * (low / 6.0 - 1)
    x[5] = (high > low) * max(1.25 - 0.25 * (high - low), 0.0)
    x[6], x[7], x[8] = x[5] * suited, high == ACE, high == ACE and suited
    x[9], x[10] = low >= TEN, high == ACE and low == ACE - 1


cdef void table_features(float* x, const View* view, const Story* story) noexcept nogil:
    cdef const Betting* b = view.betting
    cdef double blind = b.stakes.min_bet
    cdef int behind = popcount(b.pending) - 1, raises = story.preflop_raises
    x[0], x[1], x[2] = view.game.has_discards, b.stakes.limit == FIXED_LIMIT, b.seats == 2
    x[3], x[4] = behind / 3.0, 2.0 / (1 + behind)
    x[6], x[7], x[8] = raises >= 1, raises >= 2, raises >= 3
    if raises >= 2:
        # Everyone's range in a reraised pot follows from how late it was opened.
        x[5] = 0.75 * (min(b.seats - 1 - story.opener, 5) if story.opener >= 2 else 0) - 1
    x[9], x[10], x[11] = min(story.callers, 3), story.entered, b.aggression[view.seat] > 0
    x[12] = not story.entered and b.bet[view.seat] > 0
    x[13] = soft_log(clipped(b.price / blind, 1, 100))
    x[14] = not to_call(b)
    if raises:
        # A raise from the blinds is the last, and has no seats left between it and the button.
        x[15] = (b.seats - 1 - story.raiser) / 3.0 if story.raiser >= 2 else 0
        x[16], x[17] = view.seat > story.raiser, story.raiser < 2


cdef void holding_features(float* x, const View* view, Cards board, Assessor judge) noexcept nogil:
    """What a hold'em hand has besides its strength and its draws."""
    cdef int first = view.cards[0], second = view.cards[1], made = made_hand(first, second, board)
    cdef unsigned ranks = ranks_of(board)
    cdef Cards hole = cards_of(view.cards, 2)
    cdef int suit = suit_with(joined(hole, board), 3 + (view.board_size > 3))
    x[0], x[1] = 2 * judge.percentiles[first][second] - 1, first >> 2 == second >> 2
    x[2], x[3], x[4] = made <= TWO_PAIR, made <= TOP_PAIR, made <= UNDERPAIR
    x[5] = 0.5 * (<int>(1U << (first >> 2) > ranks) + <int>(1U << (second >> 2) > ranks))
    # A draw to a flush, a backdoor draw on the flop, or on the river a missed draw or a blocker.
    x[6] = suit >= 0 and suit_ranks(hole.mask, suit) != 0


cdef void board_features(float* x, const View* view, Cards board) noexcept nogil:
    cdef unsigned ranks = ranks_of(board), wheeled = ranks << 1 | ranks >> ACE
    cdef int i, top = 0, run = 0, last = view.board[view.board_size - 1]
    for i in range(view.board_size):
        top = max(top, view.board[i] >> 2)
    for i in range(10):
        run = max(run, popcount(wheeled >> i & 31))
    x[0], x[1], x[2] = top / 3.0 - 3.3, popcount(ranks) < view.board_size, run - 2.5
    x[3] = <int>(suit_with(board, 3) >= 0) + <int>(suit_with(board, 4) >= 0)
    x[4] = view.board_size > 3 and (last >> 2 == top or suit_count(board, last & 3) >= 3)


cdef void betting_features(float* x, const View* view, const Story* story) noexcept nogil:
    cdef const Betting* b = view.betting
    cdef int seat = view.seat, before = story.bettor_before
    x[0], x[1], x[2] = b.round == 1, b.round == 3, soft_log(popcount(b.live) - 1)
    x[3], x[4], x[5] = min(story.preflop_raises, 3) - 1, story.raiser == seat, seat < 2
    x[6], x[7] = before == seat, before < 0
    # Whether the last street's bettor is still to act, or has bet again.
    x[8] = before >= 0 and before != seat and (b.pending >> before & 1 or b.aggressor == before)
    x[9], x[10] = min(story.own_bets, 2), min(story.other_bets, 2)
    x[11], x[12], x[13] = min(b.round_raises, 2), story.checked, min(story.callers * b.price, 1)
    x[14] = soft_log(clipped(<double>(b.pot - b.price) / story.flop_pot, 1, 12))
    x[15] = before >= 0 and before != seat and b.aggressor == before


cdef double risk_of(const View* view, double cost, double pot) noexcept nogil:
    cdef double excess = cost - LARGEST * pot
    if excess <= 0:
        return 0
    if not view.board_size:
        excess /= view.betting.stakes.min_bet
        return excess / PUSH_CALLERS * (1 + excess / DEEP_PUSH)
    excess /= pot
    return 2.1 * sqrt(excess * sqrt(excess))


cdef double commitment(const View* view, int64_t total, int64_t reach) noexcept nogil:
    """The risk of putting a total in before the flop. A large one draws the stack in after it."""
    cdef double blind = view.betting.stakes.min_bet, deep = DEEP_CALL * blind
    cdef double drawn = min(max(reach - total, 0), 2 * max(total - deep, 0.0))
    return max(total - view.betting.bet[view.seat] + drawn - deep, 0.0) / blind / 1.6


cdef void read_circumstances(Circumstances* seen, const View* view, Assessor judge) noexcept nogil:
    cdef const Betting* b = view.betting
    cdef Assessment cards = judge.assess(view)
    cdef Story story = story_of(view)
    cdef int64_t cost = to_call(b), own = b.bet[view.seat] + b.stack[view.seat], pot = b.pot - cost
    cdef int64_t reach = 0, least, most, amount
    cdef float* x = seen.features
    cdef Cards board
    cdef int i
    memset(seen, 0, sizeof(Circumstances))
    for i in range(b.seats):
        pot -= max(b.bet[i] - own, 0)
        if i != view.seat and b.live >> i & 1:
            reach = max(reach, min(b.bet[i] + b.stack[i], own))
    # `pot` is now what the seat can win, less the bet that it faces.
    cdef double share = cost / max(<double>pot, 1e-3 * cost + 1e-9), called = pot + 2 * cost
    seen.beaten = 1 - rank_among_hands(view, cards.made)
    seen.call_risk, seen.bargain = risk_of(view, cost, max(pot, 1)), 1
    x[0], x[1] = 2 - 4 * seen.beaten, -0.7 * soft_log(seen.beaten + 0.004) - 1
    x[2] = soft_log(clipped(share, SMALLEST, 2 * LARGEST)) * 2 + 1 if cost else 0
    x[3] = b.able >> view.seat <= 1
    x[4] = 2 * sqrt(<double>cost / max(reach - b.bet[view.seat], cost, 1))
    if not view.board_size:
        x[5] = soft_log(clipped(<double>reach / b.stakes.min_bet, 2, 150) / 50)
        seen.call_risk = max(seen.call_risk, commitment(view, b.bet[view.seat] + cost, reach))
        seen.limps = cost and view.seat >= 2 and not story.preflop_raises
        table_features(x + 6, view, &story)
        if not view.game.has_discards:
            starting_features(x + 24, view)
            seen.beaten = ACE_KING if x[34] else seen.beaten
        else:
            seen.call_risk /= CLOSE_RUNNING
    else:
        seen.kind, board = FACING_BET if cost else UNBET, cards_of(view.board, view.board_size)
        if cost:
            seen.bargain = max(SMALLEST * SMALLEST / (share * share), 1.0)
            seen.bargain *= 1 + 2 * (b.stakes.limit == FIXED_LIMIT)
            seen.bargain *= CLOSE_RUNNING * CLOSE_RUNNING if view.card_count > 2 else 1
        x[5] = soft_log(clipped((reach - b.price) / called, 0.2, 16) / 4)
        x[6] = 6 * cards.draw
        betting_features(x + 7, view, &story)
        board_features(x + 23, view, board)
        if view.game.has_discards:
            # Those of a hold'em hand that ranks as this one does.
            x[30] = clipped(1 - seen.beaten / 0.1, 0, 1)
            x[31] = clipped(1.5 - seen.beaten / 0.2, 0, 1)
            x[32] = clipped(2 - seen.beaten / 0.3, 0, 1)
        else:
            holding_features(x + 28, view, board, judge)
    if not raise_range(b, &least, &most):
        return
    # After the flop, those who make huge bets are stronger than those who call, or have draws.
    cdef double daring = 2.5 * max(1 - 2.2 * cards.draw, 0.1) if view.board_size else 1
    cdef double lean = 1.3 / (1 + seen.beaten * seen.beaten / 0.0036)
    lean = (lean - 0.7 * clipped(1 - abs(seen.beaten - 0.28) / 0.22, 0, 1)) * (b.round > 1)
    most = min(most, max(reach, least))
    for i in range(SIZES):
        amount = b.price + <int64_t>(SHARES[i] * called + 0.5) if i < SIZES - 1 else most
        amount = most if amount > COMMITTED * reach else min(max(amount, least), most)
        seen.leanings[i] = lean * LOG_SHARES[i]
        seen.amounts[i], seen.risks[i] = amount, daring * risk_of(view, amount - b.price, called)
        if not (view.board_size or view.game.has_discards):
            seen.commitments[i] = commitment(view, amount, reach)
