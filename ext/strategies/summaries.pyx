"""The betting abstraction of self-play. Its interface is explained in summaries.pxd."""
from libc.math cimport INFINITY
from libc.string cimport memset

from oddslib._ext.cards.evaluator cimport popcount
from oddslib._ext.engine.betting cimport (
    CALL,
    FIXED_LIMIT,
    FOLD,
    POT_LIMIT,
    raise_range,
    several,
    to_call,
)
from oddslib._ext.engine.history cimport RAISES, Action, kind_of
from oddslib._ext.strategies.situations cimport (
    LARGEST_BET,
    MEDIUM_BET,
    OPTIONS,
    OVERBET,
    SMALL_BET,
    TO_CALL,
    TO_FOLD,
    add_to_story,
    bits,
    class_of,
    most_called,
    offer,
)

# Where each part of a summary starts, in bits. A part's low bits refine its high ones.
cdef enum:
    STREET = 0
    FACING = 2  # whether there is anything to call
    SIZE = 3  # of the bet that is faced
    MENU = 7
    BET_COUNT = 14  # in this round
    OWN_ACTION = 17  # in this round: none or a check, a call, or a bet
    OPPONENTS = 19  # before the flop, those who have chosen to play
    IN_POSITION = 21
    DEPTH = 22
    UNUSUAL = 27  # the size of an `unusual_key`, from 1, or FLOP_KEY
    # Before the flop.
    POSITION = 31
    RAISER = 35  # the position of the last raise
    FORCED = 39
    RAISED = 42  # the price that the last raise was made over
    IN_POT_LIMIT = 45
    # After the flop.
    BEHIND = 31  # those still to act in this round
    POT = 33  # in fixed limit, and otherwise the size of the seat's own bet that was raised
    RAISES_BEFORE = 36  # the flop
    # For each earlier street, the latest first: who bet last (2 bits), and the count of bets (3).
    EARLIER = 38
    OPENER = 53  # how early the first raise came
    BOARD = 55
    LEVEL = 60
    FLOP_KEY = 15

# What each level keeps, before the flop and after it. A `flop_key` is laid out as after it.
cdef uint64_t[2][SUMMARY_LEVELS] KEPT
cdef void choose_levels():
    cdef uint64_t* kept
    cdef int later
    for later in range(2):
        kept = KEPT[later]
        kept[7] = bits(STREET, 2) | bits(FACING, 1) | bits(UNUSUAL, 4)
        kept[6] = kept[7] | bits(SIZE, 4) | bits(BET_COUNT, 3)
        kept[5] = kept[6] | bits(MENU, OPTIONS) | bits(OPPONENTS, 2, 1) | bits(DEPTH, 5, 2)
        kept[4] = kept[5] | bits(OWN_ACTION, 2) | bits(IN_POSITION, 1)
        kept[0] = kept[1] = kept[2] = bits(0, LEVEL)
        if later:
            kept[4] |= bits(EARLIER, 2) | bits(POT, 3, 1)
            kept[3] = kept[4] | bits(EARLIER, 7) | bits(RAISES_BEFORE, 2) | bits(DEPTH, 5, 1)
            kept[3] |= bits(OPPONENTS, 2) | bits(BEHIND, 2) | bits(POT, 3)
            kept[2] = bits(0, BOARD)
            kept[1] = kept[2] | bits(BOARD, 5, 3)
        else:
            kept[5] |= bits(POSITION, 4, 2)
            kept[4] |= bits(POSITION, 4, 2) | bits(RAISER, 4, 2) | bits(DEPTH, 5, 1)
            kept[4] |= bits(OPPONENTS, 2) | bits(FORCED, 3, 1) | bits(RAISED, 3, 1)
            kept[3] = kept[4] | bits(POSITION, 4) | bits(RAISER, 4, 1) | bits(FORCED, 3)
            kept[3] |= bits(RAISED, 3) | bits(IN_POT_LIMIT, 1)


choose_levels()
LEVEL_MASKS = [[KEPT[later][level] for level in range(SUMMARY_LEVELS)] for later in range(2)]

# By how many act later. The high bits tell the big blind, the small blind, late and early seats.
cdef int[10] POSITIONS = [0, 4, 8, 10, 12, 13, 14, 15, 15, 15]
# The edges between classes. Before the flop a size is a multiple of the last price, and a depth is
# in big blinds. After it they are in pots. In fixed limit a size is the price over the whole pot.
cdef double[SIZES] MULTIPLES = [1.5, 2.2, 2.75, 3.5, 4.6, 6.5, 10, 20, 45, 400]
cdef double[SIZES] SHARES = [0.04, 0.18, 0.43, 0.62, 0.9, 1.25, 2, 3.5, 7, 40]
cdef double[7] FIXED_PRICES = [0.045, 0.065, 0.095, 0.135, 0.19, 0.27, 0.36]
cdef double[19] BLINDS_DEEP = [
    1.6, 2.5, 3.4, 4.4, 5.5, 7.1, 8.9, 11.1, 13.6, 16.3, 19, 23, 28, 35, 44, 57, 76, 135, 220
]
cdef double[11] POTS_DEEP = [0, 0.35, 0.6, 0.9, 1.3, 1.9, 2.7, 4, 6, 9.5, 15]
cdef double[7] POTS = [2.9, 4.9, 6.9, 9.9, 14, 22, 40]  # in big blinds
cdef double[7] RAISED_PRICES = [2.2, 3.3, 4.6, 7, 9.5, 14, 24]
cdef double[7] RAISED_BETS = [0.18, 0.43, 0.62, 1.25, 2, 3.5, 7]
cdef double[4] FORCED_BETS = [1.7, 2.15, 3.2, 6]
# In fixed limit, stacks of more big blinds than this play alike.
cdef double DEEP_IN_FIXED_LIMIT = 14

# The first bet between two players, by street, as shares of the pot.
cdef double[4][3] BETS = [[0, 0, 0], [0.33, 0.75, 0], [0.5, 1, 0], [0.35, 0.75, 1.5]]
cdef int[3] BET_OPTIONS = [SMALL_BET, MEDIUM_BET, OVERBET]
cdef double MULTIWAY_BET = 0.5, RAISE = 0.6
# Before the flop and after it: the largest all-in that is offered beside a smaller raise, in pots,
# and the share of the stacks from which a raise leaves too little behind to be worth having.
cdef double[2] LARGEST_ALL_IN = [6.5, 2.2]
cdef double[2] COMMITTING = [0.4, 0.6]


cdef void start_past(Past* past, const Betting* start) noexcept nogil:
    memset(past, 0, sizeof(Past))
    past.blind = past.price = past.earlier_price = max(start.price, 1)
    past.story.first_pot, past.first_seat, past.dealt = start.pot, max(start.to_act, 0), start.live


cdef inline void note(Past* past, int street, int seat, int kind, int64_t amount) noexcept nogil:
    add_to_story(&past.story, street, seat, kind, 0)
    if kind == RAISES and not street:
        past.earlier_price, past.price = past.price, amount


cdef void add_to_past(Past* past, const Betting* b, int64_t action) noexcept nogil:
    note(past, b.round, b.to_act, kind_of(b, action), action)


cdef void read_past(Past* past, const History* history, const Betting* now) noexcept nogil:
    cdef const Action* action
    cdef int i
    start_past(past, &history.start if now.action_count else now)
    for i in range(now.action_count):
        action = &history.actions[i]
        note(past, action.street, action.seat, action.kind, action.amount)


cdef inline int later_seats(const Past* past, int seat) noexcept nogil:
    """How many act after a seat in the first orbit before the flop."""
    cdef unsigned after = ~0U << (seat + 1), wrapped = (1U << past.first_seat) - 1
    return popcount(past.dealt & (after | wrapped if seat >= past.first_seat else after & wrapped))


cdef inline unsigned entered(const Betting* b, const Past* past) noexcept nogil:
    return (past.story.called[0] | past.story.raised[0]) & b.live & ~(1U << b.to_act)


cdef double usual_raise(const Betting* b, const Past* past, int64_t deepest) noexcept nogil:
    """Before the flop: larger out of position and over callers, and smaller with short stacks."""
    cdef int raises = past.story.bets[0], callers = popcount(entered(b, past)) - (raises > 0)
    cdef bint short = deepest < 35 * past.blind
    cdef double multiple = 2.3
    if not raises:
        multiple = 2.5 + 0.5 * (callers > 0 or (b.to_act == 0 and b.seats > 2)) - 0.5 * short
    elif raises == 1:
        multiple = 3 + (b.to_act < past.story.last_bettor[0]) - 0.5 * short
    multiple += max(callers, 0) * (1 if raises < 2 else 0.3)
    return max(multiple * b.price, b.price + 0.4 * (b.pot + to_call(b)))


cdef void list_options(const Betting* b, const Past* past, Menu* menu) noexcept nogil:
    cdef int64_t least, most, amount, deepest, last = CALL, call = to_call(b)
    cdef bint may_raise = raise_range(b, &least, &most), later = b.round > 0
    cdef double[3] totals
    cdef double pot = b.pot + call
    cdef int i
    menu.count = 0
    if call:
        offer(menu, TO_FOLD, FOLD)
    # The first to enter raises, unless they are in a blind or the pot is already large.
    if later or b.bet[b.to_act] or not may_raise or pot > 4.2 * call or entered(b, past):
        offer(menu, TO_CALL, CALL)
    if not may_raise:
        return
    if b.stakes.limit == FIXED_LIMIT:
        offer(menu, LARGEST_BET, most)
        return
    # Pot limit has no limit's menus with the larger bets cut down, so one training serves both.
    cdef double ceiling = most if past.in_format_2 else INFINITY
    deepest, totals[0], totals[1], totals[2] = most_called(b), 0, 0, 0
    if not later:
        totals[1] = usual_raise(b, past, deepest)
    elif b.price or popcount(b.live) > 2:
        totals[1] = b.price + pot * (RAISE if b.price else MULTIWAY_BET)
    else:
        for i in range(3):
            totals[i] = pot * BETS[b.round][i]
    for i in range(3 if past.story.bets[b.round] < 4 - later else 0):
        amount = max(<int64_t>(totals[i] + 0.5), least) if totals[i] else FOLD
        if last < amount < min(COMMITTING[later] * deepest, 0.85 * ceiling):
            offer(menu, BET_OPTIONS[i], min(amount, most))
            last = amount
    if deepest > b.price and (
        last == CALL or min(ceiling, <double>deepest) - b.price <= LARGEST_ALL_IN[later] * pot
    ):
        offer(menu, LARGEST_BET, most)


cdef inline int size_class(bint later, double size) noexcept nogil:
    return 1 + class_of(size, &SHARES[1] if later else &MULTIPLES[1], SIZES - 2)


cdef int size_of(const Betting* b, int64_t amount) noexcept nogil:
    """The class of a raise by the seat to act, as a player who covers it would see it."""
    cdef double total = min(amount, most_called(b))
    if b.round:
        return size_class(True, (total - b.price) / (b.pot + to_call(b)))
    return size_class(False, total / b.price)


cdef int64_t unusual_action(
    const Betting* b, const Menu* menu, int size, double place
) noexcept nogil:
    cdef const double* edges = &SHARES[0] if b.round else &MULTIPLES[0]
    cdef int64_t least, most, amount
    cdef int i
    if not size:
        return CALL if menu.options[0] != TO_CALL and menu.options[1] != TO_CALL else FOLD
    if not raise_range(b, &least, &most):
        return FOLD
    cdef double wanted = edges[size - 1] + place * (edges[size] - edges[size - 1])
    wanted = b.price + wanted * (b.pot + to_call(b)) if b.round else wanted * b.price
    amount = most if wanted >= 0.7 * most_called(b) else min(max(<int64_t>wanted, least), most)
    for i in range(menu.count):
        if menu.actions[i] > CALL and size_of(b, menu.actions[i]) == size:
            return FOLD
    return amount if size_of(b, amount) == size else FOLD


cdef uint64_t before_flop(const Betting* b, const Past* past, int64_t own) noexcept nogil:
    cdef int seat = b.to_act, raiser = past.story.last_bettor[0], raises = past.story.bets[0]
    cdef unsigned others = entered(b, past)
    cdef double deepest = most_called(b)
    cdef uint64_t forced = class_of(past.story.first_pot / <double>past.blind, FORCED_BETS, 4)
    cdef uint64_t key = <uint64_t>POSITIONS[later_seats(past, seat)] << POSITION
    if raises:
        deepest = min(deepest, b.stack[raiser] + b.bet[raiser])
        key |= <uint64_t>POSITIONS[later_seats(past, raiser)] << RAISER
        if b.stakes.limit != FIXED_LIMIT:
            key |= size_class(False, own / <double>past.earlier_price) << SIZE
            key |= class_of(past.earlier_price / <double>past.blind, RAISED_PRICES, 7) << RAISED
    deepest /= past.blind
    if b.stakes.limit == FIXED_LIMIT:
        deepest = min(deepest, DEEP_IN_FIXED_LIMIT)
    # A straddle puts the blinds in other places of the order.
    forced = 3 if past.blind > b.stakes.min_bet else forced + (forced > 0) + 2 * (forced > 1)
    # No limper is told from one in the high bit, and one opponent from more once there is a raise.
    return (
        key
        | min(popcount(others) + (others != 0 and raises == 0), 3) << OPPONENTS
        | ((others if others else b.live) >> seat <= 1) << IN_POSITION
        | class_of(deepest, BLINDS_DEEP, 19) << DEPTH
        | forced << FORCED
        | <uint64_t>(raises and b.stakes.limit == POT_LIMIT) << IN_POT_LIMIT
    )


cdef uint64_t after_flop(
    const Betting* b, const Past* past, int seat, int street, double left, double pot
) noexcept nogil:
    cdef bint fixed = b.stakes.limit == FIXED_LIMIT
    cdef uint64_t bets, depth, opener = 0, key = min(popcount(b.live) - 1, 3) << OPPONENTS
    cdef int back, earlier
    # Position tells much about an all-in too.
    key |= ((b.able if several(b.able) else b.live) >> seat <= 1) << IN_POSITION
    if fixed:
        depth = 4 * (left > 0) * (1 + (left > 2 * b.stakes.big_bet * (4 - street)))
        key |= class_of(pot / b.stakes.min_bet, POTS, 7) << POT
    else:
        depth = class_of(left / pot, POTS_DEEP, 11)
        depth += 3 * (depth > 0)
    for back in range(street):
        earlier = street - 1 - back
        if bets := past.story.bets[earlier]:
            bets = min(bets, 5 if fixed and b.seats == 2 else 2) << 2
            bets |= 1 if past.story.last_bettor[earlier] == seat else 2
            key |= bets << (EARLIER + 5 * back)
    if past.story.bets[0]:
        opener = min(later_seats(past, past.story.opener) // 2, 2)
    bets = min(<int>past.story.bets[0], 3)
    return key | depth << DEPTH | bets << RAISES_BEFORE | opener << OPENER


cdef uint64_t summary_of(
    const Betting* b, const Past* past, const Menu* menu, int board
) noexcept nogil:
    cdef int64_t call = to_call(b), own = b.bet[b.to_act] + call, pot = b.pot + call
    cdef int64_t carried = b.pot
    cdef uint64_t key = b.round | (call > 0) << FACING
    cdef int seat, i
    for i in range(menu.count):
        key |= 1 << (MENU + menu.options[i])
    key |= min(<int>past.story.bets[b.round], 4) << BET_COUNT
    if past.story.raised[b.round] >> b.to_act & 1:
        key |= 2 << OWN_ACTION
    else:
        key |= (past.story.called[b.round] >> b.to_act & 1) << OWN_ACTION
    if not b.round:
        key |= before_flop(b, past, own)
        return key & ((1ULL << RAISED) - 1) if past.in_format_2 else key
    for seat in range(b.seats):
        # A short stack cannot win the part of a bet that it does not match.
        pot -= max(b.bet[seat] - own, 0)
        carried -= b.bet[seat]
    if call and b.stakes.limit == FIXED_LIMIT:
        key |= class_of(call / <double>pot, FIXED_PRICES, 7) << SIZE
    elif call:
        key |= size_class(True, call / <double>max(pot - 2 * call, 1)) << SIZE
        if not past.in_format_2:
            key |= class_of(b.bet[b.to_act] / <double>carried, RAISED_BETS, 7) << POT
    key |= <uint64_t>board << BOARD
    if popcount(b.live) > 2:
        key |= <uint64_t>min(popcount(b.pending) - 1, 2) << BEHIND
    return key | after_flop(b, past, b.to_act, b.round, max(most_called(b) - own, 0), pot)


cdef uint64_t unusual_key(uint64_t summary, int size) noexcept nogil:
    return summary | <uint64_t>(size + 1) << UNUSUAL


cdef int64_t chips_behind(const Betting* b, int seat) noexcept nogil:
    cdef int64_t most = 0
    cdef int other
    for other in range(b.seats):
        if other != seat and b.live >> other & 1:
            most = max(most, b.stack[other])
    return min(most, b.stack[seat])


cdef double pots_behind(const Betting* b, int seat) noexcept nogil:
    cdef int64_t chips = chips_behind(b, seat)
    if b.stakes.limit == FIXED_LIMIT:
        chips = min(chips, 3 * b.stakes.big_bet)
    return chips / <double>b.pot


cdef uint64_t flop_key(const Betting* b, const Past* past, int seat) noexcept nogil:
    cdef uint64_t key = after_flop(b, past, seat, 1, chips_behind(b, seat), b.pot)
    cdef uint64_t behind = min(popcount(b.able >> seat) - 1, 2)
    # Position goes where even the coarsest level keeps it.
    return key | behind << BEHIND | (behind > 0) << FACING | <uint64_t>FLOP_KEY << UNUSUAL


cdef uint64_t coarser_summary(uint64_t key, int level) noexcept nogil:
    cdef bint later = key & 3 or key >> UNUSUAL & 15 == FLOP_KEY
    return key & KEPT[later][level] | <uint64_t>level << LEVEL


cdef unsigned saved_menu(uint64_t key) noexcept nogil:
    return 0 if key >> UNUSUAL & 15 else key >> MENU & ((1 << OPTIONS) - 1)


cdef int row_count(uint64_t key) noexcept nogil:
    return popcount(saved_menu(key)) or 2
