/* Sampled trials of any game. The kernel is the same for every instruction set. */
#include "cards.h"
#include "evaluate.h"
#include "strengths.h"
#include "omaha_evaluate.h"
#include "omaha.h"

#define ENTRY_POINTS play_trials, strengths, play_boards, play_hands, omaha_strengths

typedef struct {
    vec won[LANES_SEATS + 1][LANES_SEATS]; /* by how many shared the pot, and by seat */
    int most_ways;                         /* the rows of `won` beyond this are not yet cleared */
} pot_counts;

/* Count each lane's pot for those who hold its best key, by how many of them there are. */
INLINE void award(const key *keys, vec major, int seats, vec live, pot_counts *pots, int watched,
                  uint16_t *watched_ways) {
    vec wins[LANES_SEATS];
    const vec ways = find_winners(keys, major, seats, wins) & live;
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

INLINE card card_for(int omaha, vec number) {
    return omaha ? unpack_downwards(number) : unpack(number);
}

/* Play the trials that fall to WIDTH lanes, from `first` on. Arguments that are constant at the
 * call let the compiler unroll the loops and keep the cards in registers. */
INLINE void play_lanes(const lanes_spot *spot, lanes_block *block, int trials, int boards,
                       int first, int to_come, int has_drawn, int seats, int omaha) {
    const int size = omaha ? spot->hand_size : 2, together = omaha ? 1 : 2;
    const int known = spot->known, held = known + spot->drawn, watched = spot->watched;
    const int taken_size = spot->gone_size + size * spot->drawn, shown = 5 - to_come;
    vec taken[52], numbers[52], lane = {0};
    card board[5], hole[LANES_HOLE], deck[52];
    pot_counts pots;

    pots.most_ways = 2;
    for (int s = 0; s < seats; s++) pots.won[1][s] = pots.won[2][s] = splat(0);
    for (int i = 0; i < WIDTH; i++) lane[i] = i;
    for (int i = 0; i < shown; i++) board[i] = card_for(omaha, splat(spot->board[i]));
    for (int i = 0; i < size * known; i++) hole[i] = card_for(omaha, splat(spot->hole[i]));
    if (!has_drawn) {
        for (int i = 0; i < taken_size; i++) taken[i] = splat(spot->gone[i]);
        to_last_places(taken, taken_size);
        for (int i = 0; i < 52 - taken_size; i++) {
            vec place = load(&block->decks[i][first]);
            step_over(&place, &numbers[i], 1, taken, taken_size);
            deck[i] = card_for(omaha, numbers[i]);
        }
    }

    for (int batch = 0, deal = first, boards_left = 0; batch * LANES < trials; batch++) {
        const int at = batch * LANES + first;
        const uint8_t *from = block->positions[batch];
        if (has_drawn) {
            if (!boards_left--) {
                int count = spot->gone_size;
                for (int i = 0; i < count; i++) taken[i] = splat(spot->gone[i]);
                for (int i = size * known; i < size * held; i++) {
                    vec number = load(&block->drawn[i - size * known][deal]);
                    hole[i] = card_for(omaha, number);
                    insert_sorted(taken, count++, number);
                }
                to_last_places(taken, taken_size);
                deal += LANES, boards_left = boards - 1;
            }
            vec places[5], dealt[5];
            for (int i = 0; i < to_come; i++) places[i] = load(&block->decks[from[i]][first]);
            step_over(places, dealt, to_come, taken, taken_size);
            for (int i = 0; i < to_come; i++) board[shown + i] = card_for(omaha, dealt[i]);
            if (watched >= 0 && to_come) store(&block->next_card[at], dealt[0]);
            for (int next = size * held; next < size * seats; next += together) {
                for (int i = 0; i < together; i++)
                    places[i] = load(&block->decks[from[to_come + next - size * held + i]][first]);
                step_over(places, dealt, together, taken, taken_size);
                for (int i = 0; i < together; i++) hole[next + i] = card_for(omaha, dealt[i]);
            }
        } else {
            for (int i = 0; i < to_come; i++) board[shown + i] = deck[from[i]];
            if (watched >= 0 && to_come) store(&block->next_card[at], numbers[from[0]]);
        }

        if (omaha) {
            for (int i = size * held; !has_drawn && i < size * seats; i++)
                hole[i] = deck[from[to_come + i - size * held]];
            const omaha_board shared = omaha_board_of(board, spot->low_ranks);
            omaha_keys keys;
            for (int s = 0; s < seats; s++) show_hand(spot, &hole[s * size], &shared, &keys, s);
            note_outcomes(spot, &keys, seats, block->outcomes, at);
            continue;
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
              &block->outcomes[watched < 0 ? 0 : watched][at]);
    }

    for (int n = 1; !omaha && n <= pots.most_ways; n++)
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
        play_lanes(spot, block, trials, boards, first, to_come, 1, seats, 0);
    else if (seats == 2 && to_come == 5)
        play_lanes(spot, block, trials, boards, first, to_come, 0, 2, 0);
    else
        play_lanes(spot, block, trials, boards, first, to_come, 0, seats, 0);
}

static __attribute__((noinline)) void play_omaha(const lanes_spot *spot, lanes_block *block,
                                                 int trials, int boards) {
    const int seats = spot->known + spot->drawn + spot->random, to_come = 5 - spot->board_size;
    for (int first = 0; first < LANES; first += WIDTH) {
        if (spot->drawn)
            play_lanes(spot, block, trials, boards, first, to_come, 1, seats, 1);
        else
            play_lanes(spot, block, trials, boards, first, to_come, 0, seats, 1);
    }
    for (int i = 0; i < trials; i++) block->weights[i] = 1;
    count_outcomes(block, seats, trials);
}

static void play_trials(const lanes_spot *spot, lanes_block *block, int trials, int boards) {
    if (spot->hand_size > 2) {
        play_omaha(spot, block, trials, boards);
        return;
    }
    for (int first = 0; first < LANES; first += WIDTH) {
        if (spot->board_size == 0)
            play_street(spot, block, trials, boards, first, 5);
        else if (spot->board_size == 3)
            play_street(spot, block, trials, boards, first, 2);
        else
            play_street(spot, block, trials, boards, first, 5 - spot->board_size);
    }
}
