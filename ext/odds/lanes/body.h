/* The kernel's two entry points, the same for every instruction set. */
#include "deal.h"
#include "evaluate.h"

#define MOST_DEALT (5 + 2 * LANES_SEATS)

/* Count each lane's pot for those who hold its best key, by how many of them there are. */
INLINE void award(const key *keys, int seats, vec live, vec pots[][LANES_SEATS + 1], int watched,
                  uint16_t *watched_ways) {
    vec major = {0}, minor = {0}, ways = {0}, wins[LANES_SEATS];
    for (int s = 0; s < seats; s++) major = vmax(major, keys[s].major);
    for (int s = 0; s < seats; s++) {
        wins[s] = (keys[s].minor + 1) & equal(keys[s].major, major);
        minor = vmax(minor, wins[s]);
    }
    for (int s = 0; s < seats; s++) {
        wins[s] = equal(wins[s], minor);
        ways -= wins[s];
    }
    ways &= live;
    if (watched >= 0) store(watched_ways, ways & wins[watched]);
    /* Three-way splits are rare, so most batches skip them. */
    int most = seats > 2 && any(greater(ways, splat(2))) ? seats : 2;
    for (int n = 1; n <= most; n++) {
        vec split = equal(ways, splat(n));
        for (int s = 0; s < seats; s++) pots[s][n] -= wins[s] & split;
    }
}

/* Play the trials that fall to WIDTH lanes, from `first` on. Counts that are constant at the
 * call let the compiler unroll the dealing and keep the cards in registers. */
INLINE void play_lanes(const lanes_spot *spot, streams *r, lanes_block *block, int trials,
                       int first, int board_size, int random) {
    const int known = spot->known, held = known + spot->drawn, seats = held + random;
    const int to_come = 5 - board_size, watched = spot->watched;
    vec pots[LANES_SEATS][LANES_SEATS + 1], taken[52], lane = {0};
    card board[5], hole[2 * LANES_SEATS];

    memset(pots, 0, seats * sizeof pots[0]);
    for (int i = 0; i < WIDTH; i++) lane[i] = i;
    for (int i = 0; i < board_size; i++) board[i] = unpack(splat(spot->board[i]));
    for (int i = 0; i < 2 * known; i++) hole[i] = unpack(splat(spot->hole[i]));

    for (int batch = 0; batch < trials; batch += LANES) {
        const int at = batch + first;
        int taken_size = spot->gone_size;
        if (batch == 0 || held > known)
            for (int i = 0; i < taken_size; i++) taken[i] = splat(spot->gone[i]);
        for (int i = 2 * known; i < 2 * held; i++) {
            vec number = load(&block->drawn[i - 2 * known][at]);
            hole[i] = unpack(number);
            insert_sorted(taken, taken_size++, number);
        }

        vec dealt[MOST_DEALT];
        deal(r, dealt, to_come + 2 * random, taken, taken_size);
        for (int i = 0; i < to_come; i++) board[board_size + i] = unpack(dealt[i]);
        if (watched >= 0 && to_come) store(&block->next_card[at], dealt[0]);
        for (int i = 0; i < 2 * random; i++) hole[2 * held + i] = unpack(dealt[to_come + i]);

        const holding shared = board_of(board);
        key keys[LANES_SEATS];
        for (int s = 0; s < seats; s++)
            keys[s] = evaluate(with_card(with_card(shared, hole[2 * s]), hole[2 * s + 1]));
        award(keys, seats, greater(splat(trials - at), lane), pots, watched, &block->ways[at]);
    }

    for (int s = 0; s < seats; s++)
        for (int n = 1; n <= seats; n++) {
            uint16_t sum = 0;
            for (int i = 0; i < WIDTH; i++) sum += pots[s][n][i];
            block->pots[s][n] += sum;
        }
}

static void showdowns(const lanes_spot *spot, lanes_rng *rng, lanes_block *block, int trials) {
    for (int first = 0; first < LANES; first += WIDTH) {
        streams r;
        for (int i = 0; i < 4; i++) memcpy(&r.s[i], &rng->word[i][first / 2], sizeof(wide));
        if (spot->board_size == 0 && spot->random == 0)
            play_lanes(spot, &r, block, trials, first, 0, 0);
        else if (spot->board_size == 0 && spot->random == 1)
            play_lanes(spot, &r, block, trials, first, 0, 1);
        else
            play_lanes(spot, &r, block, trials, first, spot->board_size, spot->random);
        for (int i = 0; i < 4; i++) memcpy(&rng->word[i][first / 2], &r.s[i], sizeof(wide));
    }
}

static void keys(const uint8_t *cards, int64_t hands, uint32_t *out) {
    for (int64_t at = 0; at < hands; at += WIDTH) {
        int count = hands - at < WIDTH ? hands - at : WIDTH;
        uint16_t numbers[7][WIDTH] = {{0}}, major[WIDTH], minor[WIDTH];
        card hand[7];
        for (int lane = 0; lane < count; lane++)
            for (int i = 0; i < 7; i++) numbers[i][lane] = cards[7 * (at + lane) + i];
        for (int i = 0; i < 7; i++) hand[i] = unpack(load(numbers[i]));
        key k = evaluate(with_card(with_card(board_of(hand), hand[5]), hand[6]));
        store(major, k.major);
        store(minor, k.minor);
        for (int lane = 0; lane < count; lane++)
            out[at + lane] = (uint32_t)major[lane] << 13 | minor[lane];
    }
}
