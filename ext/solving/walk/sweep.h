/* Folds and showdowns, with one betting sequence in each lane. A batch is one vector of them.
 *
 * The reach of the hands that share no card with (a, b) is the total, less the reach of those
 * that hold a and of those that hold b, plus that of (a, b) itself. A sweep adds the opponent's
 * hands to those sums, from the weakest up. Each of the player's hands reads them just before and
 * just after its ties are added, which gives twice the reach that it beats, plus the reach that it
 * ties. Less all the reach that it does not block, that is its wins less its losses.
 *
 * Several batches take each step together. They share the branches, which are hard to predict, and
 * fill the wait for a sum that has just been stored.
 */
enum { AT_ONCE = 8 };

/* The stored numbers are far too many for the cache. So some that will be needed are fetched all
 * along, a few lines at a time. */
typedef struct { uintptr_t next, end, each; } lookahead;

INLINE void fetch_some(lookahead *ahead) {
    uintptr_t end = ahead->next + ahead->each < ahead->end ? ahead->next + ahead->each : ahead->end;
    for (; ahead->next < end; ahead->next += 64) __builtin_prefetch((void *)ahead->next, 0, 2);
}

typedef struct {
    const walk_board *board;
    int player;
    long shown;  /* how many of the batches have a showdown; they come first */
    long stride; /* from one hand's batches to the next one's */
    const vec *staked, *certain, *reach;
    vec *values;
    lookahead ahead;
} sweep;

#define EACH_BATCH(b, count) \
    _Pragma("GCC unroll 8") for (int b = 0; b < batches; b++) if (b >= (count)) break; else

INLINE void sweep_batches(int batches, sweep *from) {
    sweep s = *from;
    const walk_hand *own = s.board->hands[s.player], *other = s.board->hands[!s.player];
    long hands = s.board->padded[s.player], others = s.board->count[!s.player];
    vec by_card[WALK_CARDS][batches], total[AT_ONCE] = {0}, staked[AT_ONCE], certain[AT_ONCE];
    memset(by_card, 0, sizeof by_card);
    for (long j = 0, before = 0, after = 0;; j++) {
        for (long end = j < others ? other[j].beats_or_ties : hands; before < end; before++) {
            const vec *first = by_card[own[before].first], *second = by_card[own[before].second];
            vec *beaten = s.values + before * s.stride;
            EACH_BATCH(b, s.shown) beaten[b] = total[b] - first[b] - second[b];
        }
        for (long end = j < others ? other[j].beats : hands; after < end; after++) {
            const vec *first = by_card[own[after].first], *second = by_card[own[after].second];
            vec *beaten = s.values + after * s.stride;
            EACH_BATCH(b, s.shown) beaten[b] += total[b] - first[b] - second[b];
        }
        if (j == others) break;
        vec *first = by_card[other[j].first], *second = by_card[other[j].second];
        fetch_some(&s.ahead);
        EACH_BATCH(b, batches) {
            vec reach = s.reach[j * s.stride + b];
            total[b] += reach;
            first[b] += reach;
            second[b] += reach;
        }
    }
    EACH_BATCH(b, batches) {
        staked[b] = s.staked[b], certain[b] = s.certain[b];
        vec half = total[b] * 0.5f, each = certain[b] - staked[b];
        for (int card = 0; card < WALK_CARDS; card++)
            by_card[card][b] = (half - by_card[card][b]) * each;
    }
    for (long i = 0; i < hands; i++) {
        const vec *first = by_card[own[i].first], *second = by_card[own[i].second];
        const vec *same = s.reach + own[i].same * s.stride;
        vec *values = s.values + i * s.stride;
        fetch_some(&s.ahead);
        EACH_BATCH(b, batches) {
            vec value = first[b] + second[b] + certain[b] * same[b];
            if (b < s.shown) value += staked[b] * values[b];
            values[b] = value;
        }
    }
    from->ahead = s.ahead;
}

/* A constant count lets the compiler keep the totals in registers. */
static void sweep_all(int count, sweep s) {
    for (int sweeps = (count + AT_ONCE - 1) / AT_ONCE; sweeps; sweeps--) {
        int batches = count / sweeps;
#define SWEEP(n) case n: sweep_batches(n, &s); break
        switch (batches) {
            SWEEP(1); SWEEP(2); SWEEP(3); SWEEP(4); SWEEP(5); SWEEP(6); SWEEP(7); SWEEP(8);
        }
        count -= batches, s.shown -= batches;
        s.staked += batches, s.certain += batches, s.reach += batches, s.values += batches;
    }
}
