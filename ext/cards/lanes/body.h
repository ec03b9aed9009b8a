/* The kernel's two entry points, the same for every instruction set. */
#include "cards.h"
#include "evaluate.h"
#include "strengths.h"

typedef struct {
    vec won[LANES_SEATS + 1][LANES_SEATS]; /* by how many shared the pot, and by seat */
    int most_ways;                         /* the rows of `won` beyond this are not yet cleared */
} pot_counts;

/* Count each lane's pot for those who hold its best key, by how many of them there are. */
INLINE void award(const key *keys, vec major, int seats, vec live, pot_counts *pots, int watched,
                  uint16_t *watched_ways) {
    vec minor = {0}, ways = {0}, wins[LANES_SEATS];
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
    vec alone = equal(ways, splat(1)), halved = equal(ways, splat(2));
    for (int s = 0; s < seats; s++) {
        pots->won[1][s] -= wins[s] & alone;
        pots->won[2][s] -= wins[s] & halved;
    }
    /* Wider splits are rare, so most batches skip them. */
    for (int n = 3; n <= seats && any(greater(ways, splat(n - 1))); n++) {
        if (n > pots->most_ways) memset(pots->won[pots->most_ways = n], 0, seats * sizeof(vec));
        vec split = equal(ways, splat(n));
        for (int s = 0; s < seats; s++) pots->won[n][s] -= wins[s] & split;
    }
}

/* Play the trials that fall to WIDTH lanes, from `first` on. Arguments that are constant at the
 * call let the compiler unroll the loops and keep the cards in registers. */
INLINE void play_lanes(const lanes_spot *spot, lanes_block *block, int trials, int boards,
                       int first, int to_come, int has_drawn, int seats) {
    const int known = spot->known, held = known + spot->drawn, watched = spot->watched;
    const int taken_size = spot->gone_size + 2 * spot->drawn, shown = 5 - to_come;
    vec taken[52], numbers[52], lane = {0};
    card board[5], hole[2 * LANES_SEATS], deck[52];
    pot_counts pots;

    pots.most_ways = 2;
    for (int s = 0; s < seats; s++) pots.won[1][s] = pots.won[2][s] = splat(0);
    for (int i = 0; i < WIDTH; i++) lane[i] = i;
    for (int i = 0; i < shown; i++) board[i] = unpack(splat(spot->board[i]));
    for (int i = 0; i < 2 * known; i++) hole[i] = unpack(splat(spot->hole[i]));
    if (!has_drawn) {
        for (int i = 0; i < taken_size; i++) taken[i] = splat(spot->gone[i]);
        to_last_places(taken, taken_size);
        for (int i = 0; i < 52 - taken_size; i++) {
            vec place = load(&block->decks[i][first]);
            step_over(&place, &numbers[i], 1, taken, taken_size);
            deck[i] = unpack(numbers[i]);
        }
    }

    for (int batch = 0, deal = first, boards_left = 0; batch * LANES < trials; batch++) {
        const int at = batch * LANES + first;
        const uint8_t *from = block->positions[batch];
        if (has_drawn) {
            if (!boards_left--) {
                int size = spot->gone_size;
                for (int i = 0; i < size; i++) taken[i] = splat(spot->gone[i]);
                for (int i = 2 * known; i < 2 * held; i++) {
                    vec number = load(&block->drawn[i - 2 * known][deal]);
                    hole[i] = unpack(number);
                    insert_sorted(taken, size++, number);
                }
                to_last_places(taken, taken_size);
                deal += LANES, boards_left = boards - 1;
            }
            vec places[5], dealt[5];
            for (int i = 0; i < to_come; i++) places[i] = load(&block->decks[from[i]][first]);
            step_over(places, dealt, to_come, taken, taken_size);
            for (int i = 0; i < to_come; i++) board[shown + i] = unpack(dealt[i]);
            if (watched >= 0 && to_come) store(&block->next_card[at], dealt[0]);
            for (int s = held; s < seats; s++) {
                for (int i = 0; i < 2; i++)
                    places[i] = load(&block->decks[from[to_come + 2 * (s - held) + i]][first]);
                step_over(places, dealt, 2, taken, taken_size);
                for (int i = 0; i < 2; i++) hole[2 * s + i] = unpack(dealt[i]);
            }
        } else {
            for (int i = 0; i < to_come; i++) board[shown + i] = deck[from[i]];
            if (watched >= 0 && to_come) store(&block->next_card[at], numbers[from[0]]);
        }

        const holding shared = board_of(board);
        key keys[LANES_SEATS];
        vec major = {0};
        for (int s = 0; s < seats; s++) {
            const card *one = &hole[2 * s], *other = one + 1;
            if (!has_drawn && s >= held) {
                one = &deck[from[to_come + 2 * (s - held)]];
                other = &deck[from[to_come + 2 * (s - held) + 1]];
            }
            keys[s] = evaluate(with_card(with_card(shared, *one), *other));
            major = vmax(major, keys[s].major);
        }
        award(keys, major, seats, greater(splat(trials - at), lane), &pots, watched,
              &block->ways[at]);
    }

    for (int n = 1; n <= pots.most_ways; n++)
        for (int s = 0; s < seats; s++) {
            uint16_t counts[WIDTH], sum = 0;
            store(counts, pots.won[n][s]);
            for (int i = 0; i < WIDTH; i++) sum += counts[i];
            block->pots[s][n] += sum;
        }
}

INLINE void play_street(const lanes_spot *spot, lanes_block *block, int trials, int boards,
                        int first, int to_come) {
    const int seats = spot->known + spot->drawn + spot->random;
    if (spot->drawn)
        play_lanes(spot, block, trials, boards, first, to_come, 1, seats);
    else if (seats == 2 && to_come == 5)
        play_lanes(spot, block, trials, boards, first, to_come, 0, 2);
    else
        play_lanes(spot, block, trials, boards, first, to_come, 0, seats);
}

static void play_trials(const lanes_spot *spot, lanes_block *block, int trials, int boards) {
    for (int first = 0; first < LANES; first += WIDTH) {
        if (spot->board_size == 0)
            play_street(spot, block, trials, boards, first, 5);
        else if (spot->board_size == 3)
            play_street(spot, block, trials, boards, first, 2);
        else
            play_street(spot, block, trials, boards, first, 5 - spot->board_size);
    }
}
