/* Print, for each build of the vector kernel, a digest of its results on a fixed run of spots. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "lanes.h"

static uint64_t state, digest;
static lanes_block block;
static lanes_row drawn[LANES_HOLE], outcomes[LANES_SEATS];
static lanes_numbering numbering;

static uint32_t next_random(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 32;
}

static void absorb(uint64_t value) { digest = (digest ^ value) * 1099511628211u; }

static void shuffle(uint8_t *cards, int count) {
    for (int i = count - 1; i > 0; i--) {
        int other = next_random() % (i + 1), card = cards[i];
        cards[i] = cards[other];
        cards[other] = card;
    }
}

static void absorb_pots(int seats) {
    for (int seat = 0; seat < seats; seat++)
        for (int outcome = 1; outcome < LANES_OUTCOMES; outcome++)
            absorb(block.pots[seat][outcome]);
}

/* Omaha's other entry points, on the known hands and on cards from the rest of the deck. */
static void play_given_cards(const lanes_build *build, lanes_spot spot, uint8_t *deck, int gone) {
    const int count = 1 + next_random() % 200, shown = spot.board_size, size = spot.hand_size;
    if (spot.known < 1 || spot.known == LANES_SEATS || 52 - gone < size + 5) return;
    memcpy(spot.board + shown, deck + gone, 5 - shown);
    gone += 5 - shown, spot.board_size = 5;
    for (int row = 0; row < count; row++) {
        shuffle(deck + gone, 52 - gone);
        for (int i = 0; i < size; i++) drawn[i][row] = deck[gone + i];
        for (int i = 0; i < 5; i++) drawn[size + i][row] = spot.board[i];
    }
    build->play_hands(&spot, &block, count);
    build->omaha_strengths(&spot, drawn, count, &numbering, outcomes);
    for (int row = 0; row < count; row++)
        absorb(outcomes[0][row] << 13 ^ (spot.low_ranks ? outcomes[1][row] : 0));
    if (size > 4) build->play_boards(&spot, &block, count);
    absorb_pots(spot.known + 1);
}

static void play_one_spot(const lanes_build *build) {
    static const int board_sizes[] = {0, 0, 3, 4, 5};
    lanes_spot spot = {.board_size = board_sizes[next_random() % 5]};
    uint8_t deck[52];
    const int size = spot.hand_size = next_random() % 2 ? 2 : 4 + next_random() % 3;
    int seats = 2 + next_random() % (size == 2 ? 9 : 44 / size - 1);
    int trials = 1 + next_random() % LANES_BLOCK;

    spot.low_ranks = size > 2 && next_random() % 2 ? 255 : 0;
    spot.known = next_random() % (seats + 1);
    spot.drawn = next_random() % (seats - spot.known + 1);
    spot.random = seats - spot.known - spot.drawn;
    spot.watched = next_random() % seats;
    for (int i = 0; i < 52; i++) deck[i] = i;
    shuffle(deck, 52);
    memcpy(spot.hole, deck, size * spot.known);
    memcpy(spot.board, deck + size * spot.known, spot.board_size);
    int gone = size * spot.known + spot.board_size + next_random() % 4;
    for (int card = 0; card < 52; card++)
        if (memchr(deck, card, gone)) spot.gone[spot.gone_size++] = card;
    memset(&block, 0, sizeof block);
    block.drawn = drawn, block.outcomes = outcomes;
    for (int trial = 0; trial < trials; trial++) {
        shuffle(deck + gone, 52 - gone);
        for (int i = 0; i < size * spot.drawn; i++) block.drawn[i][trial] = deck[gone + i];
    }
    uint8_t order[52];
    int left = 52 - gone - size * spot.drawn;
    for (int i = 0; i < 52; i++) order[i] = i;
    for (int lane = 0; lane < LANES; lane++) {
        shuffle(order, left);
        for (int i = 0; i < left; i++) block.decks[i][lane] = order[i];
    }
    for (int batch = 0; batch < LANES_BLOCK / LANES; batch++) {
        shuffle(order, left);
        memcpy(block.positions[batch], order, 52);
    }

    build->play_trials(&spot, &block, trials, 1 + next_random() % 3);
    absorb_pots(seats);
    for (int trial = 0; trial < trials; trial++)
        absorb(outcomes[spot.watched][trial] << 8 | block.next_card[trial]);
    if (size > 2) play_given_cards(build, spot, deck, gone);
}

static void evaluate_rows(const lanes_build *build) {
    uint8_t deck[52], cards[7 * LANES_ROWS + 1] = {0};
    uint16_t strengths[LANES_ROWS];
    for (int i = 0; i < 52; i++) deck[i] = i;
    for (int row = 0; row < LANES_ROWS; row++) {
        shuffle(deck, 52);
        memcpy(cards + 7 * row, deck, 7);
    }
    absorb(build->strengths(cards, &numbering, strengths));
    for (int row = 0; row < LANES_ROWS; row++) absorb(strengths[row]);
    cards[next_random() % (7 * LANES_ROWS)] = next_random() % 64;
    absorb(build->strengths(cards, &numbering, strengths));
}

int main(void) {
    const lanes_build *builds[LANES_MAX_BUILDS];
    for (int i = 0; i < 1 << 16; i++) numbering.by_major[i] = next_random();
    for (int i = 0; i < 1 << 13; i++) numbering.by_minor[i] = next_random();
    for (int i = 0, count = lanes_builds(builds); i < count; i++) {
        state = digest = 1;
        for (int spot = 0; spot < 2000; spot++) {
            play_one_spot(builds[i]);
            evaluate_rows(builds[i]);
        }
        printf("%016" PRIx64 " %s\n", digest, builds[i]->name);
    }
    return 0;
}
