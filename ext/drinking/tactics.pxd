# The compiled habits of a Bar Limit player. They decide from `Seen` alone, which holds nobody
# else's tolerance. docs/drinking.md says what each number means.
from libc.stdint cimport int64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS


cdef enum Target:
    LEADER, DRUNKEST, SPREAD, SELF, SOBEREST, STRONGEST

cdef enum WayToBet:
    AS_USUAL, SITTING_OUT, GAMBLING

# A rule that is not in use has a number that no game reaches.
cdef struct Rules:
    int64_t guess, sit_out, play_for, gamble
    int64_t trap, commit, press
    int64_t keep, odd, wait, knockout, finish, pick_on
    int64_t give_up, stop_at, need
    double heads_up_share, skip

cdef struct Tactics:
    double assign_share
    Target target
    bint has_rules
    Rules rules

# What one player knows between hands.
cdef struct Seen:
    int seat, opponent_count
    int opponents[MAX_SEATS]  # those still in, from the player's left
    int64_t stacks[MAX_SEATS]
    int64_t drunk[MAX_SEATS]
    int64_t tolerance, carried


# `rules` is a dict of the fields of `Rules`, or None. Raises ValueError.
cdef Tactics read_tactics(double assign_share, object target, object rules) except *

cdef WayToBet way_to_bet(const Rules* rules, const Seen* seen) noexcept nogil
# Whether to leave the game instead of drinking an offer, or with none instead of playing on.
cdef bint leaves(const Rules* rules, const Seen* seen, int64_t offer) noexcept nogil
# Adds the shots that a winner assigns to `shots`, by seat.
cdef void choose_shots(
    const Tactics* tactics, const Seen* seen, int64_t winnings, int64_t* shots
) noexcept nogil
