"""What a review counts in the moves of a hand."""

from libc.stdint cimport uint8_t

import numpy as np

from oddslib._ext.histories.moves cimport (
    BET_WORD, CALL_WORD, CHECK_WORD, FLOP_WORD, FOLD_WORD, Move, Moves
)

# Bets, calls and folds are those after the flop.
COUNTS = (
    *("preflop_decision", "entered", "raised", "three_bet_chance", "three_bet", "faced_three_bet"),
    *("folded_to_three_bet", "steal_chance", "steal", "four_bet_chance", "four_bet"),
    *("c_bet_chance", "c_bet", "second_barrel_chance", "second_barrel", "faced_c_bet"),
    *("folded_to_c_bet", "check_raise_chance", "check_raise"),
    *("bets", "calls", "folds", "saw_flop", "showdown"),
)
cdef enum:
    PREFLOP_DECISION, ENTERED, RAISED, THREE_BET_CHANCE, THREE_BET, FACED_THREE_BET
    FOLDED_TO_THREE_BET, STEAL_CHANCE, STEAL, FOUR_BET_CHANCE, FOUR_BET
    C_BET_CHANCE, C_BET, SECOND_BARREL_CHANCE, SECOND_BARREL, FACED_C_BET
    FOLDED_TO_C_BET, CHECK_RAISE_CHANCE, CHECK_RAISE
    BETS, CALLS, FOLDS, SAW_FLOP, SHOWDOWN

cdef struct SoFar:
    int raises, opener, raiser  # before the flop
    bint entered
    bint c_bet_stands  # whether the flop's only bet is a continuation bet
    # In this round.
    bint has_bet
    unsigned checked


def seat_counts(list hands not None):
    """A row of COUNTS for each seat of each hand in turn."""
    cdef Moves hand
    cdef Move move
    cdef SoFar so_far
    cdef int seat, first = 0
    if None in hands:
        raise TypeError("expected the moves of hands")
    result = np.zeros((sum([(<Moves?>each).seats for each in hands]), len(COUNTS)), np.uint8)
    cdef uint8_t[:, ::1] out = result
    for hand in hands:
        so_far = SoFar(0, -1, -1, False, False, False, 0)
        for move in hand.moves[: hand.count]:
            if move.word >= FLOP_WORD:
                so_far.has_bet = so_far.checked = 0
            elif move.street:
                count_after_flop(&so_far, move, &out[first + move.seat, 0])
            else:
                count_before_flop(&so_far, move, hand.seats, &out[first + move.seat, 0])
        for seat in range(hand.seats):
            out[first + seat, <int>SAW_FLOP] = (hand.saw_flop | hand.showed_down) >> seat & 1
            out[first + seat, <int>SHOWDOWN] = hand.showed_down >> seat & 1
        first += hand.seats
    return result


cdef void count_before_flop(SoFar* so_far, Move move, int seats, uint8_t* tally) noexcept:
    cdef bint raises = move.word >= BET_WORD, is_late = move.seat == 0 or move.seat >= seats - 2
    tally[PREFLOP_DECISION] = 1
    tally[ENTERED] |= move.word >= CALL_WORD
    tally[RAISED] |= raises
    if move.may_raise or raises:
        if is_late and not so_far.entered and move.owes:
            tally[STEAL_CHANCE], tally[STEAL] = 1, raises
        elif so_far.raises == 1:
            tally[THREE_BET_CHANCE], tally[THREE_BET] = 1, raises
        elif so_far.raises == 2:
            tally[FOUR_BET_CHANCE], tally[FOUR_BET] = 1, raises
    if so_far.raises == 2 and move.seat == so_far.opener:
        tally[FACED_THREE_BET], tally[FOLDED_TO_THREE_BET] = 1, move.word == FOLD_WORD
    so_far.entered |= move.word >= CALL_WORD
    if raises:
        so_far.opener = so_far.opener if so_far.raises else move.seat
        so_far.raiser = move.seat
        so_far.raises += 1


cdef void count_after_flop(SoFar* so_far, Move move, uint8_t* tally) noexcept:
    cdef bint raises = move.word >= BET_WORD
    cdef int kind = BETS if raises else CALLS if move.word == CALL_WORD else FOLDS
    if move.word != CHECK_WORD and tally[kind] < 255:
        tally[kind] += 1
    if so_far.has_bet:
        if move.street == 1 and so_far.c_bet_stands:
            tally[FACED_C_BET], tally[FOLDED_TO_C_BET] = 1, move.word == FOLD_WORD
            so_far.c_bet_stands = not raises
        if so_far.checked >> move.seat & 1 and (move.may_raise or raises):
            tally[CHECK_RAISE_CHANCE] += 1
            tally[CHECK_RAISE] += raises
        so_far.checked &= ~(1U << move.seat)
        return
    so_far.has_bet = raises
    so_far.checked |= (move.word == CHECK_WORD) << move.seat
    if move.seat == so_far.raiser and move.street == 1:
        tally[C_BET_CHANCE] = 1
        tally[C_BET] = so_far.c_bet_stands = raises
    elif move.seat == so_far.raiser and move.street == 2 and so_far.c_bet_stands:
        tally[SECOND_BARREL_CHANCE], tally[SECOND_BARREL] = 1, raises
