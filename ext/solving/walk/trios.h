/* The sweep of sweep.h, for hands that have a third card which is dead.
 *
 * The reach that shares no card with three is the total, less the sums for each of the cards, plus
 * those for each two of them, less the one for all three. `sums` has a row of batches for each.
 */
typedef struct { vec *less[4], *plus[3]; } blockers;

INLINE blockers blockers_of(const walk_board *board, int player, long hand, vec *sums, long row) {
    const walk_hand *cards = board->hands[player] + hand;
    int high = cards->first, low = cards->second, dead = cards->dead;
    long a = dead < low ? dead : low, c = dead > high ? dead : high, b = high + low + dead - a - c;
    long all = 52 * 52 + c * (c - 1) * (c - 2) / 6 + b * (b - 1) / 2 + a;
    return (blockers){
        {sums + a * 53 * row, sums + b * 53 * row, sums + c * 53 * row, sums + all * row},
        {sums + (b * 52 + a) * row, sums + (c * 52 + a) * row, sums + (c * 52 + b) * row}};
}

INLINE vec unblocked(const vec *total, blockers by, long b) {
    return total[b] - (by.less[0][b] + by.less[1][b] + by.less[2][b])
           + (by.plus[0][b] + by.plus[1][b] + by.plus[2][b] - by.less[3][b]);
}

static void sweep_trios(long batches, sweep s, vec *sums) {
    const walk_hand *other = s.board->hands[!s.player];
    long hands = s.board->count[s.player], others = s.board->count[!s.player];
    vec *total = sums + (WALK_TRIO_SUMS - 1) * batches;
    memset(sums, 0, WALK_TRIO_SUMS * batches * sizeof(vec));
    for (long j = 0, before = 0, after = 0;; j++) {
        for (long end = j < others ? other[j].beats_or_ties : hands; before < end; before++) {
            blockers by = blockers_of(s.board, s.player, before, sums, batches);
            for (long b = 0; b < s.shown; b++)
                s.values[before * s.stride + b] = unblocked(total, by, b);
        }
        for (long end = j < others ? other[j].beats : hands; after < end; after++) {
            blockers by = blockers_of(s.board, s.player, after, sums, batches);
            for (long b = 0; b < s.shown; b++)
                s.values[after * s.stride + b] += unblocked(total, by, b);
        }
        if (j == others) break;
        blockers by = blockers_of(s.board, !s.player, j, sums, batches);
        for (long b = 0; b < batches; b++) {
            vec reach = s.reach[j * s.stride + b];
            total[b] += reach;
            for (int k = 0; k < 4; k++) by.less[k][b] += reach;
            for (int k = 0; k < 3; k++) by.plus[k][b] += reach;
        }
    }
    for (long i = 0; i < hands; i++) {
        blockers by = blockers_of(s.board, s.player, i, sums, batches);
        vec *values = s.values + i * s.stride;
        for (long b = 0; b < batches; b++) {
            vec value = (s.certain[b] - s.staked[b]) * unblocked(total, by, b);
            if (b < s.shown) value += s.staked[b] * values[b];
            values[b] = value;
        }
    }
    for (long i = hands; i < s.board->padded[s.player]; i++)
        memset(s.values + i * s.stride, 0, batches * sizeof(vec));
}
