"""The solved policies at the table: discarding by them, and judging hands by them."""
cimport cython
from libc.stdint cimport uint8_t, uint64_t

from oddslib._ext.cards.evaluator cimport (
    CARD,
    Cards,
    cards_of,
    joined,
    lowest_bit,
    pair_strength,
    popcount,
    rank_count,
)
from oddslib._ext.cards.strength_counts cimport StrengthCounts, count_strengths, half_pots
from oddslib._ext.cards.subsets cimport bits_of, members, pair_index, subset_index
from oddslib._ext.engine.strategy cimport FAILED, Discarder, View
from oddslib._ext.shrinkage.discard_policy cimport (
    TOP_SCORE,
    Policy,
    Pool,
    flop_choice,
    lane_of,
    pick,
    set_flop,
    turn_choice,
)
from oddslib._ext.strategies.assessment cimport Assessment, Assessor, Note

# What a shown card of a held rank costs, in log odds of a keep's rank. Fitted to sampled values.
cdef double RANK_SEEN = 0.38
cdef int MANY_OPPONENTS = 4
cdef uint64_t ALL_CARDS = 0x1FFF1FFF1FFF1FFF

cdef struct Scores:
    Pool pool
    # By the lane of a river, the last board that ended with it and the hands possible there.
    uint64_t surveyed[64]
    StrengthCounts tallies[64]


cdef inline double against_skilled(double made) noexcept nogil:
    """A river hand's share against a skilled player, from its share against a random hand.

    The curve is fitted to heads-up play. A skilled hand is like the best of several random ones.
    """
    cdef double square = made * made
    cdef double eighth = square * square * square * square
    return 0.7 * square + 0.3 * eighth


cdef inline uint64_t out_of_play(const View* view) noexcept nogil:
    """The discards to allow for. Where none is face up, the policy is played as it was solved."""
    return view.face_up | view.discarded if view.face_up else 0


cdef void score_cards(
    Policy policy, Scores* scores, const View* view, int opponents
) noexcept nogil:
    """Score the cards held on the flop or the turn, without the cards that cannot come next."""
    cdef uint64_t dead = out_of_play(view)
    set_flop(&scores.pool, view.board)
    while dead and view.board_size == 3:
        scores.pool.unseen.lanes[lowest_bit(dead)] = 0
        dead &= dead - 1
    policy.fill_pool(&scores.pool, bits_of(view.cards, view.card_count))
    if dead:
        drop_rivers(scores, view, dead, opponents)


cdef void drop_rivers(
    Scores* scores, const View* view, uint64_t dead, int opponents
) noexcept nogil:
    """A turn score is a mean over the rivers. Take out of it what the dead ones would have won."""
    cdef Cards board = cards_of(view.board, 4)
    cdef Pool* pool = &scores.pool
    cdef uint64_t live = ALL_CARDS & ~(dead | board.mask | cards_of(view.cards, pool.size).mask)
    cdef int pair, turn = lane_of(view.board[3]), rivers = popcount(live | dead)
    cdef double score, shift
    cdef double[3] lost, kept
    score_rivers(scores, board, dead, opponents, lost)
    # Against many, the curve is too rough to set beside the table, and is set beside itself.
    if opponents >= MANY_OPPONENTS:
        score_rivers(scores, board, live, opponents, kept)
    for pair in range(pair_index(0, pool.size)):
        score = pool.rows[pair].lanes[turn]
        if opponents < MANY_OPPONENTS:
            kept[pair] = rivers * score - lost[pair]
        shift = kept[pair] / popcount(live) - (kept[pair] + lost[pair]) / rivers
        pool.rows[pair].lanes[turn] = <uint8_t>min(max(score + shift + 0.5, 0.0), <double>TOP_SCORE)


cdef void score_rivers(
    Scores* scores, Cards board, uint64_t rivers, int opponents, double* totals
) noexcept nogil:
    """Roughly, the scores of each pair of the pool, summed over some rivers."""
    cdef const Pool* pool = &scores.pool
    cdef Cards whole
    cdef int lane, a, b
    cdef double share, won
    totals[0] = totals[1] = totals[2] = 0
    while rivers:
        lane = lowest_bit(rivers)
        rivers &= rivers - 1
        whole = joined(board, CARD[4 * (lane & 15) + (lane >> 4)])
        if scores.surveyed[lane] != whole.mask:
            scores.surveyed[lane] = whole.mask
            count_strengths(&scores.tallies[lane], whole, whole.mask)
        for b in range(pool.size):
            for a in range(b):
                share = half_pots(
                    &scores.tallies[lane], pair_strength(whole, pool.cards[a], pool.cards[b])
                )
                share, won = against_skilled(0.5 * share / scores.tallies[lane].combos), TOP_SCORE
                for _ in range(opponents):
                    won *= share
                totals[pair_index(a, b)] += won


cdef double rank_before_flop(Policy policy, const View* view) noexcept nogil:
    """The share of keeps that this one beats, lowered for each card of its ranks that is shown."""
    cdef uint64_t held = cards_of(view.cards, 4).mask
    cdef double made = policy.keep_ranks[subset_index(bits_of(view.cards, 4))] / 255.0, excess = 0
    cdef int rank, outs
    if not view.face_up:
        return made
    for rank in range(13):
        if rank_count(held, rank):
            outs = 4 - rank_count(held | view.discarded, rank)
            excess += rank_count(view.face_up, rank) - popcount(view.face_up) * outs / 47.0
    return min(max(made - RANK_SEEN * excess * made * (1 - made), 0.0), 1.0)


@cython.final
cdef class SkilledDiscarder(Discarder):
    """`policies` are for two players still in the hand, three, and so on. The last serves more."""

    cdef list owned
    cdef void* policies[9]
    cdef Scores scores

    def __cinit__(self, policies):
        cdef Policy policy
        self.owned = list(policies)
        if not self.owned or None in self.owned:
            raise ValueError("expected at least one policy")
        for players in range(2, 9):
            policy = self.owned[min(players - 2, len(self.owned) - 1)]
            self.policies[players] = <void*>policy

    cdef unsigned allowed(self, const View* view) noexcept nogil:
        """The cards that it may throw, as a mask over those held in ascending order."""
        cdef void* policy = self.policies[popcount(view.betting.live)]
        if view.card_count == 5:
            return (<Policy>policy).deal[subset_index(bits_of(view.cards, 5))]
        score_cards(<Policy>policy, &self.scores, view, popcount(view.betting.live) - 1)
        if view.card_count == 4:
            return flop_choice(&self.scores.pool, 0, 1, 2, 3)
        return turn_choice(&self.scores.pool, 0, 1, 2, lane_of(view.board[3]))

    cdef int choose(self, const View* view) except FAILED nogil:
        cdef uint8_t[5] held
        cdef int index = 0, thrown
        members(bits_of(view.cards, view.card_count), held)
        thrown = held[pick(self.allowed(view), view.rng)]
        while view.cards[index] != thrown:
            index += 1
        return index


STAGES = ("deal, no pair", "deal, a pair or more", "flop", "turn")


cdef int stage_of(const View* view) noexcept nogil:
    cdef unsigned ranks = 0
    cdef int i
    if view.card_count < 5:
        return 6 - view.card_count
    for i in range(5):
        ranks |= 1U << (view.cards[i] >> 2)
    return popcount(ranks) < 5


@cython.final
cdef class StageDiscarder(Discarder):
    """Follows `way` at one of STAGES and `skilled` at the rest, and counts how often they agree."""

    cdef Discarder way
    cdef SkilledDiscarder skilled
    cdef int stage
    cdef readonly uint64_t asked, agreed

    def __cinit__(self, Discarder way not None, SkilledDiscarder skilled not None, str stage):
        self.way, self.skilled, self.stage = way, skilled, STAGES.index(stage)

    cdef int choose(self, const View* view) except FAILED nogil:
        cdef int index, i, lower = 0
        if stage_of(view) != self.stage:
            return self.skilled.choose(view)
        index = self.way.choose(view)
        for i in range(view.card_count):
            lower += view.cards[i] < view.cards[index]
        self.asked += 1
        self.agreed += self.skilled.allowed(view) >> lower & 1
        return index


@cython.final
cdef class SkilledAssessor(Assessor):
    """Judges Shrinkage cards against one opponent who follows `policy`."""

    cdef Policy policy
    cdef Scores scores

    def __cinit__(self, percentiles, Policy policy not None):
        self.policy = policy

    cdef Assessment work_out(self, const View* view, const Note* seen) noexcept nogil:
        cdef double turns = 46 - popcount(out_of_play(view))
        cdef Assessment best = Assessment(0, 0)
        if view.board_size == 5 or not view.game.has_discards:
            best = Assessor.work_out(self, view, seen)
            best.made = against_skilled(best.made)
        elif not view.board_size:
            best.made = rank_before_flop(self.policy, view)
        else:
            score_cards(self.policy, &self.scores, view, 1)
            # A score is a share at showdown, so it already counts the draws.
            if view.board_size == 3:
                best.made = self.scores.pool.totals[0] / (turns * TOP_SCORE)
            else:
                best.made = self.scores.pool.rows[0].lanes[lane_of(view.board[3])]
                best.made /= TOP_SCORE
            best.draw = 0.5 * self.best_draw(view, seen)
        return best
