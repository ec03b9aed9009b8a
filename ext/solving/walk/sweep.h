/* Card removal and showdowns, with one betting sequence in each lane. A batch is one vector of them.
 *
 * The reach of the hands that share no card with (a, b) is the total, less the reach of those
 * that hold a and of those that hold b, plus that of (a, b) itself.
 */
#define EACH_BATCH(b) _Pragma("GCC unroll 4") for (int b = 0; b < batches; b++)

/* Goes from the weakest hand up, and sums the opponent's reach by card. It notes for each of the
 * player's hands the reach that it beats, twice, plus the reach that it ties. Less the reach that
 * it does not block, that is its wins less its losses: the hand itself is subtracted once too often
 * from both, which cancels. Several batches share the branches, which are hard to predict. */
INLINE void sweep_hands(int batches, const walk_board *board, int player, const vec *reach,
                        vec *by_card, vec *beaten) {
    const walk_hand *own = board->hands[player], *other = board->hands[!player];
    const walk_level *level = board->levels, *last = level + board->level_count;
    long own_row = board->padded[player] + 1, other_row = board->padded[!player] + 1;
    vec total[4] = {0};
    for (long i = 0, j = 0; level < last; level++) {
        long own_end = level->end[player], other_end = level->end[!player];
        for (long k = i; k < own_end; k++) {
            const vec *first = by_card + own[k].first, *second = by_card + own[k].second;
            EACH_BATCH(b)
            beaten[b * own_row + k] = total[b] - first[b * WALK_CARDS] - second[b * WALK_CARDS];
        }
        for (; j < other_end; j++) {
            vec *first = by_card + other[j].first, *second = by_card + other[j].second;
            EACH_BATCH(b) {
                vec added = reach[b * other_row + j];
                total[b] += added;
                first[b * WALK_CARDS] += added;
                second[b * WALK_CARDS] += added;
            }
        }
        for (; i < own_end; i++) {
            const vec *first = by_card + own[i].first, *second = by_card + own[i].second;
            EACH_BATCH(b)
            beaten[b * own_row + i] += total[b] - first[b * WALK_CARDS] - second[b * WALK_CARDS];
        }
    }
}

static void sweep_batches(int count, const walk_board *board, int player, const vec *reach,
                          vec *by_card, vec *beaten) {
    while (count) {
        int batches = count > 4 ? 3 : count;
        switch (batches) {
        case 1: sweep_hands(1, board, player, reach, by_card, beaten); break;
        case 2: sweep_hands(2, board, player, reach, by_card, beaten); break;
        case 3: sweep_hands(3, board, player, reach, by_card, beaten); break;
        case 4: sweep_hands(4, board, player, reach, by_card, beaten); break;
        }
        count -= batches;
        reach += batches * (board->padded[!player] + 1);
        beaten += batches * (board->padded[player] + 1);
        by_card += batches * WALK_CARDS;
    }
}

/* Changes the sums so that those of a hand's two cards add up to `each` times the total less them. */
INLINE void share_out_total(vec *by_card, vec each) {
    vec suits[4] = {0};
    for (int card = 0; card < WALK_NO_CARD; card += 4)
        for (int suit = 0; suit < 4; suit++) suits[suit] += by_card[card + suit];
    vec half = (suits[0] + suits[1] + (suits[2] + suits[3])) * 0.25f;
    for (int card = 0; card < WALK_NO_CARD; card++) by_card[card] = (half - by_card[card]) * each;
}
