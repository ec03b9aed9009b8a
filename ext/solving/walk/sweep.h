/* Card removal and showdowns, with one betting sequence in each lane.
 *
 * The reach of the hands that share no card with (a, b) is the total, less the reach of those
 * that hold a and of those that hold b, plus that of (a, b) itself.
 */
#define CARD_SUMS (WALK_NO_CARD + 1)

INLINE void add_hand(vec *total, vec *by_card, walk_hand hand, vec reach) {
    *total += reach;
    by_card[hand.first] += reach;
    by_card[hand.second] += reach;
}

INLINE vec unblocked(vec total, const vec *by_card, walk_hand hand) {
    return total - by_card[hand.first] - by_card[hand.second];
}

INLINE vec sum_hands(const walk_board *board, int opponent, const vec *reach, vec *by_card) {
    const walk_hand *hands = board->hands[opponent];
    vec total = {0};
    memset(by_card, 0, CARD_SUMS * sizeof(vec));
    for (int j = 0, count = board->count[opponent]; j < count; j++)
        add_hand(&total, by_card, hands[j], reach[j]);
    return total;
}

/* Sums as `sum_hands` does, from the weakest hand up. It notes for each of the player's hands the
 * reach that it beats, twice, plus the reach that it ties. Less `unblocked`, that is its wins less
 * its losses: the hand itself is subtracted once too often from both, which cancels. */
INLINE vec sweep_hands(const walk_board *board, int player, const vec *reach, vec *by_card,
                       vec *beaten) {
    const walk_hand *own = board->hands[player], *other = board->hands[!player];
    const walk_level *level = board->levels, *last = level + board->level_count;
    vec total = {0};
    memset(by_card, 0, CARD_SUMS * sizeof(vec));
    for (long i = 0, j = 0; level < last; level++) {
        long own_end = level->end[player], other_end = level->end[!player];
        for (long k = i; k < own_end; k++) beaten[k] = unblocked(total, by_card, own[k]);
        for (; j < other_end; j++) add_hand(&total, by_card, other[j], reach[j]);
        for (; i < own_end; i++) beaten[i] += unblocked(total, by_card, own[i]);
    }
    return total;
}
