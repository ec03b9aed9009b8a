"""A holding on the flop, scored exactly against one who follows a policy. See discards.pxd."""
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, Cards, joined, lowest_bit, prefetch
from oddslib._ext.cards.subsets cimport CHOOSE, bits_of, next_subset, pair_index, subset_index
from oddslib._ext.shrinkage.discard_policy cimport (
    Policy,
    Pool,
    flop_choice,
    options,
    set_flop,
    turn_choice,
)
from oddslib._ext.shrinkage.discards cimport WIDTH, Holding, score_turn

cdef enum:
    # Whole numbers that any tie divides evenly, at the deal or the flop and at the turn.
    EARLY_UNIT = 12
    TURN_UNIT = 6

# A way to a triple: the card thrown on the flop, the choice that it was from, and the deals before.
cdef struct Route:
    int second
    unsigned choice
    const uint64_t* thrown_for


def against_policy(Holding holding not None, Policy policy not None):
    """Over every five cards that one opponent can have been dealt.

    The turn and the river cannot be among the opponent's discards, so each three cards that they
    keep on the flop are counted by which two went before.
    """
    if holding.to_come != 2 or holding.deck_size < 7:
        raise ValueError("expected a flop, and cards enough for an opponent")
    cdef uint64_t unseen = bits_of(holding.deck, holding.deck_size)
    cdef int i
    cdef Cards board
    cdef Pool pool
    set_flop(&pool, holding.shown)
    policy.fill_pool(&pool, unseen)
    result = holding.new_scores()
    cdef double[:, ::1] scores = result
    # How many deals end with each pair, by the turn and the river.
    cdef int32_t[:, :, ::1] deals = np.zeros((CHOOSE[pool.size][2], pool.size, WIDTH), np.int32)
    cdef uint8_t[::1] choices = np.empty(CHOOSE[pool.size][4], np.uint8)
    cdef int[4] chosen = [0, 1, 2, 3]
    cdef int32_t* counts = &deals[0, 0, 0]
    with nogil:
        for i in range(choices.shape[0]):
            choices[i] = flop_choice(&pool, chosen[0], chosen[1], chosen[2], chosen[3])
            next_subset(chosen, 4, pool.size)
        while True:
            follow_triple(policy, &pool, &choices[0], chosen, counts)
            if not next_subset(chosen, 3, pool.size):
                break
        for i in range(pool.size):
            board = joined(holding.board, CARD[pool.cards[i]])
            score_turn(holding, board, counts + i * WIDTH, pool.size * WIDTH, &scores[i, 0])
    return result


cdef inline int list_routes(
    Policy policy, const Pool* pool, const uint8_t* choices, const int* triple, Route* routes
) noexcept nogil:
    """The keeps that the policy cuts down to this triple, listed without a branch on any."""
    cdef int below, i, second, in_pool, in_deck, count = 0
    # The keep's number is a sum over its cards, by their places among the four.
    for below in range(4):
        in_pool = in_deck = 0
        for i in range(3):
            in_pool += CHOOSE[triple[i]][i + 1 + (i >= below)]
            in_deck += CHOOSE[pool.cards[triple[i]]][i + 1 + (i >= below)]
        for second in range(
            triple[below - 1] + 1 if below else 0, triple[below] if below < 3 else pool.size
        ):
            routes[count].second = second
            routes[count].choice = choices[in_pool + CHOOSE[second][below + 1]]
            routes[count].thrown_for = &policy.thrown_for[
                in_deck + CHOOSE[pool.cards[second]][below + 1], 0
            ]
            count += routes[count].choice >> below & 1
    for i in range(count):
        prefetch(routes[i].thrown_for)
    return count


cdef void follow_triple(
    Policy policy, const Pool* pool, const uint8_t* choices, const int* triple, int32_t* deals
) noexcept nogil:
    # The deals that lead to this triple: in all, with a card as a discard, and with two.
    cdef int32_t total = 0, weight, share
    cdef int32_t[WIDTH] with_one, without
    cdef int32_t[WIDTH][WIDTH] with_two
    cdef Route[WIDTH + 1] routes
    cdef int a = triple[0], b = triple[1], c = triple[2], second, first, i, turn, river, at, count
    cdef int[3] pairs
    cdef uint64_t held = 1ULL << a | 1ULL << b | 1ULL << c, keep, fifths
    cdef uint64_t cards = 1ULL << pool.cards[a] | 1ULL << pool.cards[b] | 1ULL << pool.cards[c]
    cdef const uint64_t* thrown_for
    cdef int32_t* row
    cdef unsigned choice
    count = list_routes(policy, pool, choices, triple, routes)
    memset(with_one, 0, sizeof(with_one))
    for at in range(count):
        second, thrown_for = routes[at].second, routes[at].thrown_for
        share, keep = EARLY_UNIT // options(routes[at].choice), cards | 1ULL << pool.cards[second]
        fifths = (thrown_for[0] | thrown_for[1]) & pool.held
        if fifths and not total:
            memset(with_two, 0, sizeof(with_two))
        while fifths:
            i = lowest_bit(fifths)
            fifths &= fifths - 1
            first, weight = pool.place[i], share * EARLY_UNIT
            if thrown_for[1] >> i & 1:
                weight //= options(policy.deal[subset_index(keep | 1ULL << i)])
            total += weight
            with_one[first] += weight
            with_one[second] += weight
            with_two[first][second] += weight
            with_two[second][first] += weight
    if not total:
        return
    pairs[0], pairs[1], pairs[2] = pair_index(b, c), pair_index(a, c), pair_index(a, b)
    for i in range(WIDTH):
        without[i] = 0 if held >> i & 1 else -1
    for turn in range(pool.size):
        if held >> turn & 1:
            continue
        choice, weight = turn_choice(pool, a, b, c, pool.lanes[turn]), total - with_one[turn]
        share = TURN_UNIT // options(choice)
        while choice:
            at = pairs[lowest_bit(choice)] * pool.size + turn
            choice &= choice - 1
            row = deals + at * WIDTH
            if share == TURN_UNIT:  # by far the usual case, and a constant multiplies faster
                for river in range(WIDTH):
                    row[river] += without[river] & TURN_UNIT * (
                        weight - with_one[river] + with_two[turn][river]
                    )
            else:
                for river in range(WIDTH):
                    row[river] += without[river] & share * (
                        weight - with_one[river] + with_two[turn][river]
                    )
