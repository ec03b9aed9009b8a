"""The betting abstraction of learned strategies. Its interface is explained in situations.pxd."""
cimport cython
from libc.stdlib cimport free, malloc
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport popcount
from oddslib._ext.engine.betting cimport CALL, FIXED_LIMIT, FOLD, raise_range, several, to_call
from oddslib._ext.engine.history cimport Action
from oddslib._ext.strategies.buckets cimport FINE

BET_SIZE[:] = [0, 0, 0.35, 0.65, 1, 2.5, 0]
# A bet of this share of the most that can be called leaves too little behind to be worth having.
cdef double COMMITTING = 0.6
cdef int MOST_SIZED_BETS = 4
cdef uint64_t DEEPEST = 7

# Where each part of a situation starts, in bits.
cdef enum:
    STREET = 0
    FACING = 2  # whether there is anything to call
    PRICE = 3
    MENU = 6
    MAY_RAISE = 13
    BET_COUNT = 14  # in this round
    OWN_ACTION = 17  # in this round: none or a check, a call, or a bet
    MULTIWAY = 19
    OPPONENTS = 20  # before the flop, only those who have chosen to play
    BEHIND = 22  # those still to act in this round
    IN_POSITION = 26
    OPENER = 27  # how early the first raise before the flop came
    DEPTH = 29
    POT = 33
    FORCED = 36  # the size of the forced bets; after the flop, whether EARLIER is exact
    # For each earlier street, the latest first: who bet last (2 bits), and the count of bets (3).
    EARLIER = 38
    LEVEL = 60

OPTION_COUNT, LEVEL_SHIFT = OPTIONS, LEVEL


# What each level keeps of a situation, before the flop and after it.
cdef uint64_t[2][LEVELS] KEPT
cdef void choose_levels():
    cdef uint64_t* kept
    cdef int later
    for later in range(2):
        kept = KEPT[later]
        kept[5] = bits(STREET, 2) | bits(FACING, 1)
        kept[4] = kept[5] | bits(PRICE, 3)
        kept[3] = kept[4] | bits(BET_COUNT, 3) | bits(MULTIWAY, 1)
        kept[2] = kept[3] | bits(MAY_RAISE, 1) | bits(DEPTH, 4, 2) | bits(POT, 3, 1)
        kept[2] |= bits(IN_POSITION, 1) | bits(EARLIER, 2) if later else bits(BEHIND, 4)
        kept[1] = kept[2] | bits(OWN_ACTION, 2) | bits(OPPONENTS, 2) | bits(BEHIND, 4)
        kept[1] |= bits(IN_POSITION, 1) | bits(DEPTH, 4, 1) | bits(POT, 3) | bits(EARLIER, 5)
        kept[0] = bits(0, LEVEL)


choose_levels()
LEVEL_MASKS = [[KEPT[later][level] for level in range(LEVELS)] for later in range(2)]

# The edges between classes. A price is the share of the final pot that a call pays.
cdef double[7] FIXED_PRICES = [0.045, 0.065, 0.095, 0.135, 0.19, 0.27, 0.36]
cdef double[7] PRICES = [0.06, 0.14, 0.245, 0.31, 0.375, 0.445, 0.48]
cdef uint64_t MEDIUM_PRICE = 3
cdef double[7] POTS = [2.9, 4.9, 7.9, 13, 22, 40, 80]  # in big blinds
cdef double[3] FORCED_BETS = [1.7, 2.1, 4]
# The stack that is left after a call: in big blinds for fixed limit, and otherwise in pots.
cdef double[7] FIXED_DEPTHS = [0, 0, 5, 5, 5, 12, 12]
cdef double[7] DEPTHS = [0, 0.5, 1.1, 2.3, 5, 11, 32]
cdef double[13] PREFLOP_DEPTHS = [0, 0.6, 1.2, 1.9, 2.7, 3.6, 4.8, 6.5, 9, 13, 20, 32, 75]


cdef uint64_t coarser(uint64_t situation, int level) noexcept nogil:
    return situation & KEPT[street_of(situation) > 0][level] | <uint64_t>level << LEVEL


cdef uint64_t coarser_with_menu(uint64_t situation, int level) noexcept nogil:
    return coarser(situation, level) | menu_of(situation) << MENU


cdef unsigned menu_of(uint64_t situation) noexcept nogil:
    return situation >> MENU & ((1 << OPTIONS) - 1)


cdef inline int64_t within(
    const Betting* b, double share, int64_t least, int64_t most
) noexcept nogil:
    return min(max(b.price + <int64_t>(share * (b.pot + to_call(b)) + 0.5), least), most)


cdef int64_t sized_bet(const Betting* b, double share) noexcept nogil:
    cdef int64_t least, most, amount
    if not raise_range(b, &least, &most):
        return CALL
    amount = within(b, share, least, most)
    return most if amount >= COMMITTING * most_called(b) else amount


cdef int64_t option_action(const Betting* b, int option) noexcept nogil:
    cdef int64_t least, most
    if option <= TO_CALL:
        return FOLD if option == TO_FOLD and to_call(b) else CALL
    if option < LARGEST_BET:
        return sized_bet(b, BET_SIZE[option])
    return most if raise_range(b, &least, &most) else CALL


cdef void fill_menu(const Betting* b, Menu* menu) noexcept nogil:
    cdef int64_t least, most, amount
    cdef double ceiling
    cdef int option
    menu.count = 0
    if to_call(b):
        offer(menu, TO_FOLD, FOLD)
    offer(menu, TO_CALL, CALL)
    if not raise_range(b, &least, &most):
        return
    # Every size is worth having only for the first bet between two players.
    cdef bint wide = popcount(b.live) == 2 and b.aggressor < 0
    if least < most and b.round_raises < MOST_SIZED_BETS:
        ceiling = min(COMMITTING * most_called(b), 0.85 * most)
        for option in range(SMALL_BET, LARGEST_BET):
            if wide or option == SMALL_BET or option == POT_BET:
                amount = within(b, BET_SIZE[option], least, most)
                if menu.actions[menu.count - 1] < amount < ceiling:
                    offer(menu, option, amount)
    offer(menu, LARGEST_BET, most)


cdef void read_story(Story* story, const History* history, int count) noexcept nogil:
    cdef const Action* action
    cdef int i
    memset(story, 0, sizeof(Story))
    for i in range(count):
        action = &history.actions[i]
        add_to_story(story, action.street, action.seat, action.kind, action.pot)


cdef uint64_t before_flop(const Betting* b, const Story* story) noexcept nogil:
    cdef unsigned others = (story.called[0] | story.raised[0]) & b.live & ~(1U << b.to_act)
    cdef uint64_t opponents = min(popcount(others), 3), behind = popcount(b.pending) - 1, opener = 0
    if story.bets[0]:
        behind = min(<int>behind, 3)
        # Seats 0 and 1 are the blinds, which open as late as the button does.
        if story.opener > 1 and story.bets[0] < 3:
            opener = min((b.seats - story.opener) // 2, 3)
    return (
        opponents << OPPONENTS
        | <uint64_t>(opponents > 1) << MULTIWAY
        | behind << BEHIND
        | <uint64_t>((others if others else b.live) >> b.to_act <= 1) << IN_POSITION
        | opener << OPENER
    )


cdef uint64_t after_flop(const Betting* b, const Story* story, bint exact) noexcept nogil:
    cdef uint64_t opponents = min(popcount(b.live) - 2, 3), bets
    cdef bint fixed = b.stakes.limit == FIXED_LIMIT
    # Position tells much about an all-in too.
    cdef unsigned players = b.able if several(b.able) else b.live
    cdef uint64_t summary = (
        opponents << OPPONENTS
        | <uint64_t>(opponents > 0) << MULTIWAY
        | <uint64_t>min(popcount(b.pending) - 1, 2) * (opponents > 0) << BEHIND
        | <uint64_t>(players >> b.to_act <= 1) << IN_POSITION
    )
    # Rare situations remember less, so that they are met often enough to be learned.
    cdef bint rare = opponents or (story.bets[b.round] > 1 and not fixed)
    cdef int back, street, remembered = 3 if exact else 1 if rare else 2
    for back in range(min(remembered, b.round)):
        street = b.round - 1 - back
        if story.bets[street]:
            if exact:
                bets = min(<int>story.bets[street], 7)
            else:
                bets = story.bets[street] > 1 and fixed and not back and not rare
            bets = bets << 2 | (1 if story.last_bettor[street] == b.to_act else 2)
            summary |= bets << (EARLIER + 5 * back)
    return summary


cdef uint64_t situation_of(
    const Betting* b, const Story* story, const Menu* menu, int detail
) noexcept nogil:
    cdef int seat, i
    cdef int64_t call = to_call(b), own = b.bet[b.to_act] + call, carried = b.pot
    cdef double blind = b.stakes.min_bet, pot = b.pot + call
    cdef double left = max(most_called(b) - own, 0)
    cdef bint fixed = b.stakes.limit == FIXED_LIMIT, exact
    cdef const double* prices = &FIXED_PRICES[0] if fixed else &PRICES[0]
    cdef uint64_t summary = b.round, price, depth, pot_class, forced
    for seat in range(b.seats):
        carried -= b.bet[seat]
        # A short stack cannot win the part of a bet that it does not match.
        pot -= max(b.bet[seat] - own, 0)
    if call:
        price = class_of(call / pot, prices, 7)
        # The menu has no raise of two thirds of the pot, so one is answered as a raise of the pot.
        if price == MEDIUM_PRICE and left and not fixed and b.round and story.bets[b.round] > 1:
            price += 1
        summary |= 1 << FACING | price << PRICE
    for i in range(menu.count):
        summary |= 1 << (MENU + menu.options[i])
    summary |= (menu.options[menu.count - 1] == LARGEST_BET) << MAY_RAISE
    summary |= min(<int>story.bets[b.round], 4 if fixed or not b.round else 3) << BET_COUNT
    if story.raised[b.round] >> b.to_act & 1:
        summary |= 2 << OWN_ACTION
    else:
        summary |= (story.called[b.round] >> b.to_act & 1) << OWN_ACTION

    if fixed:
        depth = class_of(left / blind, FIXED_DEPTHS, 7)
    elif b.round:
        depth = class_of(left / pot, DEPTHS, 7)
    else:
        depth = class_of(left / pot, PREFLOP_DEPTHS, 13)
    pot_class = class_of((carried if b.round else pot - call) / blind, POTS, 7)
    forced = class_of((story.first_pot or b.pot) / blind, FORCED_BETS, 3)
    if b.round:
        # Only the usual deep game is met often enough to learn each sequence of bets apart.
        exact = detail == FINE and depth == DEEPEST and not forced
        summary |= after_flop(b, story, exact) | <uint64_t>exact << FORCED
        # The depth already says much about the pot.
        if not fixed:
            pot_class &= 4 if story.bets[b.round] > 1 else 6
    else:
        summary |= before_flop(b, story) | forced << FORCED
    return summary | depth << DEPTH | pot_class << POT


cdef IndexEntry* empty_entries(size_t count) except NULL:
    cdef IndexEntry* entries = <IndexEntry*>malloc(count * sizeof(IndexEntry))
    if entries == NULL:
        raise MemoryError
    memset(entries, 255, count * sizeof(IndexEntry))
    return entries


@cython.final
cdef class SituationIndex:
    def __cinit__(self):
        self.entries, self.mask = empty_entries(256), 255

    def __dealloc__(self):
        free(self.entries)

    cdef int64_t add(self, uint64_t situation, int64_t amount) except -1:
        cdef IndexEntry* old = self.entries
        cdef size_t at, count = self.mask + 1
        if 2 * self.size >= count:
            self.entries, self.mask = empty_entries(2 * count), 2 * count - 1
            for at in range(count):
                if old[at].number >= 0:
                    self.entry(old[at].situation)[0] = old[at]
            free(old)
        cdef IndexEntry* entry = self.entry(situation)
        if entry.number < 0:
            entry[0] = IndexEntry(situation, 0)
            self.size += 1
        entry.number += amount
        return entry.number

    def items(self):
        """A row for each situation, with its number."""
        cdef size_t size = (self.mask + 1) * sizeof(IndexEntry)
        entries = np.frombuffer((<char*>self.entries)[:size], np.int64)
        return np.compress(entries[1::2] >= 0, entries.reshape(-1, 2), axis=0)
