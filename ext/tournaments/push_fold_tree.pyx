"""The tree of a push-or-fold hand. Its interface is explained in push_fold_tree.pxd."""
cimport cython
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from oddslib._ext.engine.betting cimport (
    CALL,
    FOLD,
    NO_LIMIT,
    check_chips,
    raise_range,
    split_pots,
    take_action,
)
from oddslib._ext.engine.hand cimport Setup, post_forced_bets, read_setup
from oddslib._ext.tournaments.icm cimport expected_prizes, read_amounts

# Showdowns of more players are rare, and are settled as they come.
cdef int MOST_TABULATED = 4


cdef inline int order_number(const Ending* ending, const int* strengths) noexcept nogil:
    """It has one digit for each live hand, which is the number of hands that it beats."""
    cdef int i, j, number = 0
    for i in range(ending.players):
        number *= ending.players
        for j in range(ending.players):
            number += strengths[ending.seat_of[i]] > strengths[ending.seat_of[j]]
    return number


@cython.final
cdef class Tree:
    """`stacks` are in chips. With no `prizes`, the payoffs are in big blinds."""

    def __cinit__(self, setup, stacks, prizes):
        cdef Setup rules = read_setup(setup)
        cdef int64_t[MAX_SEATS] chips
        cdef Betting b
        cdef int seat, ending
        self.seats, self.big_blind = rules.seats, rules.stakes.min_bet
        if self.seats > MOST_PLAYERS or len(stacks) != self.seats or rules.stakes.limit != NO_LIMIT:
            raise ValueError("expected no limit, and a stack for each of 2 to 9 seats")
        for seat in range(self.seats):
            chips[seat] = check_chips(stacks[seat])
            self.stacks[seat] = chips[seat]
            if not chips[seat]:
                raise ValueError("every seat needs chips")
        self.by_prizes = read_amounts(prizes, self.prizes) > 0
        post_forced_bets(&b, &rules, chips, 0)
        self.grow(&b, -1, 0)
        for ending in range(self.ending_count):
            self.tabulate(&self.endings[ending])

    def __dealloc__(self):
        cdef int ending
        for ending in range(self.ending_count):
            free(self.endings[ending].table)

    cdef int grow(self, const Betting* b, int parent, int action) noexcept:
        cdef Ending* ending
        cdef Betting after
        cdef int64_t least, most
        cdef int seat, number = self.decision_count
        if b.to_act < 0:
            ending = &self.endings[self.ending_count]
            ending.betting = b[0]
            for seat in range(self.seats):
                ending.seat_of[ending.players] = seat
                ending.players += b.live >> seat & 1
            self.ending_count += 1
            return ~(self.ending_count - 1)
        cdef Decision* decision = &self.decisions[number]
        self.decision_count += 1
        decision.seat, decision.parent, decision.parent_action = b.to_act, parent, action
        after = b[0]
        take_action(&after, FOLD)
        decision.following[0] = self.grow(&after, number, 0)
        after = b[0]
        take_action(&after, most if raise_range(b, &least, &most) else CALL)
        decision.following[1] = self.grow(&after, number, 1)
        return number

    cdef int tabulate(self, Ending* ending) except -1:
        cdef int[MAX_SEATS] strengths
        cdef int i, number, digits, orders = 1
        if ending.players > MOST_TABULATED:
            return 0
        for _ in range(ending.players):
            orders *= ending.players
        ending.table = <double*>calloc(orders * self.seats, sizeof(double))
        if ending.table == NULL:
            raise MemoryError
        memset(strengths, 0, sizeof(strengths))
        for number in range(orders):
            digits = number
            for i in reversed(range(ending.players)):
                strengths[ending.seat_of[i]] = digits % ending.players
                digits //= ending.players
            if order_number(ending, strengths) == number:
                self.settle(ending, strengths, ending.table + number * self.seats)
        return 0

    cdef void settle(self, const Ending* ending, const int* strengths, double* out) noexcept nogil:
        cdef int64_t[MAX_SEATS] chips
        cdef double[MAX_SEATS] finish
        cdef int seat
        memcpy(chips, ending.betting.stack, sizeof(chips))
        split_pots(&ending.betting, strengths, chips)
        for seat in range(self.seats):
            finish[seat] = chips[seat]
            out[seat] = (finish[seat] - self.stacks[seat]) / self.big_blind
        if self.by_prizes:
            expected_prizes(self.seats, finish, self.stacks, self.prizes, out)

    cdef const double* payoffs(
        self, int ending, const int* strengths, double* spare
    ) noexcept nogil:
        cdef const Ending* end = &self.endings[ending]
        if end.table != NULL:
            return end.table + order_number(end, strengths) * self.seats
        self.settle(end, strengths, spare)
        return spare

    def list_decisions(self):
        """Each decision's seat, its parent and the action there. A parent comes first."""
        cdef int i
        return [
            (self.decisions[i].seat, self.decisions[i].parent, self.decisions[i].parent_action)
            for i in range(self.decision_count)
        ]

    def outcome(self, all_in, strengths):
        """Each seat's payoff, from whether each would go all-in and the strength of its hand."""
        cdef int[MAX_SEATS] ranking
        cdef double[MAX_SEATS] spare
        cdef int seat, at = 0 if self.decision_count else ~0
        for seat in range(self.seats):
            ranking[seat] = strengths[seat]
            if ranking[seat] < 0:
                raise ValueError("a strength is out of range")
        while at >= 0:
            at = self.decisions[at].following[1 if all_in[self.decisions[at].seat] else 0]
        cdef const double* paid = self.payoffs(~at, ranking, spare)
        return [paid[seat] for seat in range(self.seats)]
