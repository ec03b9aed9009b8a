"""Dealing from weighted ranges. The method is explained in range_dealer.pxd."""
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport prefetch, read_cards
from oddslib._ext.montecarlo.rng cimport random_bits, seed_rng
from oddslib._ext.odds.spot cimport Combo


cdef enum:
    ATTEMPTS = 256
    # Twelve bytes each.
    MAX_EDGES = 6_000_000

_SPAN = np.dtype([("first", "u4"), ("count", "u4")])
_ALIAS = np.dtype([("threshold", "u4"), ("items", "u4", 2)])


class TooManyEdges(Exception):
    """This many hot cards need too much memory."""


cdef double fill_alias(
    Alias* table, const uint32_t* items, double* weights, int count
) noexcept nogil:
    """Build an alias table by Vose's method, spoiling `weights`. Returns their total."""
    cdef int[COMBOS] stack
    cdef int i, light, heavy, lights = 0, heavies = count
    cdef double total = 0, left
    cdef bint used_up
    for i in range(count):
        total += weights[i]
    for i in range(count):
        weights[i] = weights[i] / total * count
        table[i].threshold = 0
        table[i].items[0] = table[i].items[1] = items[i]
        # Both ends of the stack are written and one is kept, which needs no branch.
        stack[lights] = stack[heavies - 1] = i
        lights += weights[i] < 1
        heavies -= weights[i] >= 1
    while lights and heavies < count:
        light, heavy = stack[lights - 1], stack[heavies]
        table[light].threshold = <uint32_t>(weights[light] * 4294967296.0)
        table[light].items[1] = items[heavy]
        left = weights[heavy] = weights[heavy] - (1 - weights[light])
        used_up, stack[lights - 1] = left < 1, heavy
        heavies += used_up
        lights -= not used_up
    return total


cdef inline uint64_t aim(Span span, uint32_t bits) noexcept nogil:
    """A column of the span in the high half, and a fresh fraction in the low half."""
    return (<uint64_t>span.first << 32) + <uint64_t>bits * span.count


cdef inline uint32_t draw(const Alias* table, uint64_t aimed) noexcept nogil:
    cdef const Alias* column = &table[aimed >> 32]
    return column.items[<uint32_t>aimed >= column.threshold]


cdef void group_combos(Dealer dealer, int level, int seat, const uint32_t* hot_bit) noexcept:
    cdef uint32_t[COMBOS] items, hot
    cdef double[COMBOS] weights
    cdef const Combo* combos = dealer.spot.combos[seat]
    cdef int i, j, size = dealer.spot.sizes[seat], placed = 0
    cdef uint32_t done = 1 << MAX_HOT
    cdef Group* group
    for i in range(size):
        hot[i] = hot_bit[combos[i].high] | hot_bit[combos[i].low]
    for i in range(size):
        if hot[i] == done:
            continue
        group = &dealer.groups[level][dealer.group_counts[level]]
        dealer.group_counts[level] += 1
        group.hot, group.combos.first, group.combos.count = hot[i], placed, 0
        for j in range(i, size):
            if hot[j] == group.hot:
                hot[j] = done
                items[group.combos.count] = combos[j].high | combos[j].low << 8
                weights[group.combos.count] = combos[j].weight
                group.combos.count += 1
        group.weight = fill_alias(&dealer.combos[level][placed], items, weights, group.combos.count)
        placed += group.combos.count


cdef uint32_t wanted_after(Dealer dealer, int level) noexcept:
    """The hot cards that later seats could hold. The others need no remembering."""
    cdef uint32_t wanted = 0
    cdef int later, g
    for later in range(level + 1, dealer.count):
        for g in range(dealer.group_counts[later]):
            wanted |= dealer.groups[later][g].hot
    return wanted


cdef inline int open_groups(Dealer dealer, int level, uint32_t taken, uint8_t* out) noexcept:
    """List the groups that hold none of these hot cards. A branch here would often be missed."""
    cdef const Group* groups = dealer.groups[level]
    cdef int g, count = 0, size = dealer.group_counts[level]
    for g in range(size):
        out[count] = g
        count += not groups[g].hot & taken
    return count


cdef tuple reachable_states(Dealer dealer):
    """For each level, the sets of hot cards that can be taken before it; and the edges' number."""
    cdef const uint32_t[::1] states
    cdef uint8_t[::1] reached
    cdef uint8_t[MAX_GROUPS] free
    cdef uint32_t wanted
    cdef Py_ssize_t i, edges = 0
    cdef int level, g, count
    levels = [np.zeros(1, np.uint32)]
    for level in range(dealer.count):
        states, wanted = levels[level], wanted_after(dealer, level)
        reached = np.zeros(wanted + 1, np.uint8)
        for i in range(states.shape[0]):
            count = open_groups(dealer, level, states[i], free)
            edges += count
            for g in range(count):
                reached[(dealer.groups[level][free[g]].hot | states[i]) & wanted] = 1
            if edges > MAX_EDGES:
                raise TooManyEdges
        levels.append(np.flatnonzero(np.asarray(reached).view(bool)).astype(np.uint32))
    return levels, edges


cdef int link_nodes(Dealer dealer) except -1:
    """Weigh the edges from the last seat back. Nodes are numbered level by level."""
    levels, most_edges = reachable_states(dealer)
    cdef Py_ssize_t i, node, end = sum([len(level_states) for level_states in levels])
    cdef double[::1] mass = np.ones(end)
    cdef int32_t[::1] node_of = np.empty(1 << len(dealer.hot_cards), np.int32)
    cdef const uint32_t[::1] states
    cdef uint8_t[MAX_GROUPS] free
    cdef uint32_t[MAX_GROUPS] items
    cdef double[MAX_GROUPS] weights
    cdef uint32_t wanted, placed = 0
    cdef const Group* group
    cdef int level, g, child, count
    dealer.nodes, dealer.edges = np.zeros(end, _SPAN), np.empty(most_edges + 1, _ALIAS)
    for level in range(dealer.count - 1, -1, -1):
        states = levels[level + 1]
        end -= states.shape[0]
        for i in range(states.shape[0]):
            node_of[states[i]] = end + i
        states, wanted = levels[level], wanted_after(dealer, level)
        for i in range(states.shape[0]):
            count = 0
            for g in range(open_groups(dealer, level, states[i], free)):
                group = &dealer.groups[level][free[g]]
                child = node_of[(group.hot | states[i]) & wanted]
                items[count], weights[count] = free[g] | child << 8, group.weight * mass[child]
                count += weights[count] > 0
            node = end - states.shape[0] + i
            dealer.nodes[node].first, dealer.nodes[node].count = placed, count
            mass[node] = fill_alias(&dealer.edges[placed], items, weights, count)
            placed += count
    dealer.possible = mass[0] > 0
    return 0


cdef int walk_nodes(
    Dealer dealer, Rng* rng, uint16_t* cards, int stride, int count, bint stratified
) noexcept nogil:
    """With every card hot, a group is one combo and every path is a deal.

    Edges are in order of rank, so stratifying the top bits of the draws evens out the hands.
    """
    cdef uint32_t top = ~(0xFFFFFFFFU >> UNIT_BITS) if stratified else 0, stratum = 0, step = 0
    cdef uint32_t[ATTEMPTS + 1] edge
    cdef uint64_t[ATTEMPTS + 1] aimed
    cdef const Alias* edges = &dealer.edges[0]
    cdef const Span* nodes = &dealer.nodes[0]
    cdef Rng local = rng[0]
    cdef uint64_t bits
    cdef uint32_t combo
    cdef int level, i
    memset(edge, 0, sizeof(edge))
    for level in range(dealer.count):
        if stratified:
            # From a random start, an odd step visits every stratum once.
            bits = random_bits(&local)
            stratum, step = bits & top, (bits >> 32 & top) | 1U << (32 - UNIT_BITS)
        for i in range(0, count, 2):
            bits = random_bits(&local) & ~(top * 0x100000001ULL)
            bits |= <uint64_t>stratum << 32 | <uint32_t>(stratum + step)
            stratum += 2 * step
            aimed[i] = aim(nodes[edge[i] >> 8], bits >> 32)
            aimed[i + 1] = aim(nodes[edge[i + 1] >> 8], bits)
            prefetch(&edges[aimed[i] >> 32])
            prefetch(&edges[aimed[i + 1] >> 32])
        for i in range(count):
            edge[i] = draw(edges, aimed[i])
            prefetch(&nodes[edge[i] >> 8])
        for i in range(count):
            combo = dealer.combos[level][edge[i] & 255].items[0]
            cards[2 * level * stride + i] = combo & 255
            cards[(2 * level + 1) * stride + i] = combo >> 8
    rng[0] = local
    return count


cdef int draw_two_seats(
    Dealer dealer, Rng* rng, uint16_t* cards, int stride, int room
) noexcept nogil:
    """Plain rejection, which for two seats is quickest in one pass."""
    cdef const Alias* firsts = dealer.combos[0]
    cdef const Alias* seconds = dealer.combos[1]
    cdef Span one = dealer.groups[0][0].combos, other = dealer.groups[1][0].combos
    cdef uint32_t[ATTEMPTS] dealt
    cdef Rng local = rng[0]
    cdef uint64_t bits, first, second
    cdef int i, seat_card, count = 0
    for _ in range(ATTEMPTS):
        bits = random_bits(&local)
        first, second = draw(firsts, aim(one, bits >> 32)), draw(seconds, aim(other, bits))
        dealt[count] = first | second << 16
        count += not (
            (1ULL << (first & 63) | 1ULL << (first >> 8))
            & (1ULL << (second & 63) | 1ULL << (second >> 8))
        )
    rng[0], count = local, min(count, room)
    for seat_card in range(4):
        for i in range(count):
            cards[seat_card * stride + i] = dealt[i] >> 8 * seat_card & 255
    return count


cdef class Dealer:
    """Deals the given seats of a spot, avoiding collisions among up to twenty hot cards."""

    def __cinit__(self, Spot spot not None, seats, hot_cards):
        cdef uint32_t[52] hot_bit = [0] * 52
        cdef uint8_t[MAX_HOT] cards
        cdef uint64_t used = 0
        cdef int i, seat
        self.spot, self.seats, self.hot_cards = spot, tuple(seats), tuple(hot_cards)
        self.count = len(self.seats)
        if len(set(self.seats) & set(range(spot.seats))) != self.count:
            raise ValueError("a seat is repeated or out of range")
        for i in range(read_cards(self.hot_cards, cards, MAX_HOT, &used)):
            hot_bit[cards[i]] = 1 << i
        for i in range(self.count):
            group_combos(self, i, self.seats[i], hot_bit)
        self.has_hot_cards = self.all_hot = used != 0
        for seat in self.seats:
            for i in range(spot.sizes[seat]):
                if spot.combos[seat][i].mask & ~used:
                    self.all_hot = False
        link_nodes(self)

    def __reduce__(self):
        return Dealer, (self.spot, self.seats, self.hot_cards)

    cdef int attempt(self, Rng* rng, uint16_t* cards, int stride, int room) noexcept nogil:
        if self.all_hot:
            return walk_nodes(self, rng, cards, stride, min(room, <int>ATTEMPTS), False)
        if self.count == 2 and not self.has_hot_cards:
            return draw_two_seats(self, rng, cards, stride, room)
        # Seat by seat over many attempts, in short passes with no branches. That lets the
        # processor overlap the table look-ups, which are most of the cost.
        cdef uint16_t[MAX_SEATS][ATTEMPTS] dealt
        cdef uint16_t[MAX_SEATS + 1][ATTEMPTS] origin
        cdef uint32_t[2][ATTEMPTS] edge
        cdef uint64_t[2][ATTEMPTS] taken
        cdef uint8_t[ATTEMPTS] clear
        cdef const Alias* edges = &self.edges[0]
        cdef const Span* nodes = &self.nodes[0]
        cdef uint64_t[ATTEMPTS] aimed
        cdef uint32_t[ATTEMPTS] spare_bits
        cdef Rng local = rng[0]
        cdef uint64_t bits, mask
        cdef uint32_t combo
        cdef int level, i, now, survivors, count = ATTEMPTS
        cdef const Group* groups
        for i in range(ATTEMPTS):
            origin[0][i], edge[1][i], taken[1][i] = i, 0, 0
        for level in range(self.count):
            now, groups = level & 1, self.groups[level]
            if self.has_hot_cards:
                for i in range(count):
                    bits = random_bits(&local)
                    aimed[i] = aim(nodes[edge[1 - now][origin[level][i]] >> 8], bits >> 32)
                    spare_bits[i] = <uint32_t>bits
                    prefetch(&edges[aimed[i] >> 32])
                for i in range(count):
                    edge[now][i] = draw(edges, aimed[i])
                    prefetch(&nodes[edge[now][i] >> 8])
                for i in range(count):
                    aimed[i] = aim(groups[edge[now][i] & 255].combos, spare_bits[i])
            else:
                for i in range((count + 1) // 2):
                    bits = random_bits(&local)
                    aimed[2 * i] = aim(groups.combos, bits >> 32)
                    aimed[2 * i + 1] = aim(groups.combos, bits)
            for i in range(count):
                dealt[level][i] = draw(self.combos[level], aimed[i])
            for i in range(count):
                mask = 1ULL << (dealt[level][i] & 63) | 1ULL << (dealt[level][i] >> 8)
                bits = taken[1 - now][origin[level][i]]
                clear[i], taken[now][i] = not mask & bits, mask | bits
            survivors = 0
            for i in range(count):
                origin[level + 1][survivors] = i
                survivors += clear[i]
            count = survivors
        rng[0], count = local, min(count, room)
        cdef uint16_t* trail = origin[self.count]
        for level in range(self.count - 1, -1, -1):
            for i in range(count):
                combo = dealt[level][trail[i]]
                cards[2 * level * stride + i] = combo & 255
                cards[(2 * level + 1) * stride + i] = combo >> 8
                trail[i] = origin[level][trail[i]]
        return count

    cdef void deal_unit(self, Rng* rng, uint16_t* cards, int stride) noexcept nogil:
        walk_nodes(self, rng, cards, stride, UNIT_DEALS, True)

    def acceptance(self, int most_attempts, int enough_deals=100):
        """The share of attempts that give a deal, from a short run with a fixed seed."""
        cdef uint16_t[2 * MAX_SEATS * ATTEMPTS] cards
        cdef long long deals = 0, attempts = 0
        cdef Rng rng
        seed_rng(&rng, 0)
        with nogil:
            while self.possible and deals < enough_deals and attempts < most_attempts:
                deals += self.attempt(&rng, cards, ATTEMPTS, ATTEMPTS)
                attempts += ATTEMPTS
        return <double>deals / attempts if deals else 0.0
