/* Omaha's showdowns, and the entry points that play given cards. */

typedef struct { key high[LANES_SEATS]; vec low[LANES_SEATS]; } omaha_keys;

INLINE void show_hand(const lanes_spot *spot, const card *hole, const omaha_board *board,
                      omaha_keys *keys, int seat) {
    rank_sets hand = {0};
    for (int i = 0; i < 4; i++) hand = with_rank(hand, hole[i], board->flush_suit);
    for (int i = 4; i < spot->hand_size; i++) hand = with_rank(hand, hole[i], board->flush_suit);
    keys->high[seat] = omaha_high(hand, board);
    if (spot->low_ranks) keys->low[seat] = omaha_low(hand, board, spot->low_ranks);
}

INLINE void note_outcomes(const lanes_spot *spot, const omaha_keys *keys, int seats,
                          lanes_row *outcomes, int at) {
    vec major = {0}, best_low = {0}, low_ways = {0}, wins[LANES_SEATS];
    for (int s = 0; s < seats; s++) major = vmax(major, keys->high[s].major);
    const vec ways = find_winners(keys->high, major, seats, wins);
    if (!spot->low_ranks) {
        for (int s = 0; s < seats; s++) store(&outcomes[s][at], ways & wins[s]);
        return;
    }
    for (int s = 0; s < seats; s++) best_low = vmax(best_low, keys->low[s]);
    for (int s = 0; s < seats; s++) low_ways -= equal(keys->low[s], best_low);
    for (int s = 0; s < seats; s++) {
        const vec low = is_set(best_low) & (1 + (low_ways & equal(keys->low[s], best_low)));
        store(&outcomes[s][at], (ways & wins[s]) + low * LANES_LOW_STEP);
    }
}

typedef uint32_t wide __attribute__((vector_size(2 * WIDTH)));

INLINE unsigned bits_in_any_lane(vec x) {
    uint16_t bits = 0;
    for (int i = 0; i < WIDTH; i++) bits |= x[i];
    return bits;
}

/* Add each trial's weight to the pots of its outcome. Few outcomes occur, and each takes a pass. */
static void count_outcomes(lanes_block *block, int seats, int trials) {
    const int end = (trials + WIDTH - 1) / WIDTH * WIDTH;
    memset(&block->weights[trials], 0, WIDTH * sizeof(uint16_t));
    for (int s = 0; s < seats; s++) {
        const uint16_t *outcomes = block->outcomes[s];
        vec highs = {0}, lows = {0};
        for (int at = 0; at < end; at += WIDTH) {
            const vec outcome = load(&outcomes[at]), live = is_set(load(&block->weights[at]));
            highs |= live & bit_of(outcome % LANES_LOW_STEP);
            lows |= live & bit_of(outcome / LANES_LOW_STEP & 15);
        }
        const unsigned every_high = bits_in_any_lane(highs);
        for (unsigned low = bits_in_any_lane(lows); low; low &= low - 1)
            for (unsigned high = every_high; high; high &= high - 1) {
                const int outcome = __builtin_ctz(high) + LANES_LOW_STEP * __builtin_ctz(low);
                wide sums = {0};
                uint32_t sum = 0;
                for (int at = 0; at < end; at += WIDTH) {
                    const vec same = equal(load(&outcomes[at]), splat(outcome));
                    const wide weights = (wide)(same & load(&block->weights[at]));
                    sums += (weights & 0xFFFF) + (weights >> 16);
                }
                for (int i = 0; i < WIDTH / 2; i++) sum += sums[i];
                block->pots[s][outcome] += sum;
            }
    }
}

INLINE void unpack_known(const uint8_t *numbers, int count, card *cards) {
    for (int i = 0; i < count; i++) cards[i] = unpack_downwards(splat(numbers[i]));
}

INLINE void unpack_rows(lanes_row *rows, int at, int count, card *cards) {
    for (int i = 0; i < count; i++) cards[i] = unpack_downwards(load(&rows[i][at]));
}

static void play_boards(const lanes_spot *spot, lanes_block *block, int boards) {
    card hole[LANES_HOLE], cards[5];
    omaha_keys keys;
    unpack_known(spot->hole, spot->known * spot->hand_size, hole);
    for (int at = 0; at < boards; at += WIDTH) {
        unpack_rows(block->drawn, at, 5, cards);
        const omaha_board board = omaha_board_of(cards, spot->low_ranks);
        for (int s = 0; s < spot->known; s++)
            show_hand(spot, &hole[s * spot->hand_size], &board, &keys, s);
        note_outcomes(spot, &keys, spot->known, block->outcomes, at);
    }
    count_outcomes(block, spot->known, boards);
}

static void play_hands(const lanes_spot *spot, lanes_block *block, int hands) {
    card hole[6], cards[5];
    omaha_keys keys;
    unpack_known(spot->board, 5, cards);
    const omaha_board board = omaha_board_of(cards, spot->low_ranks);
    for (int s = 0; s < spot->known; s++) {
        unpack_known(&spot->hole[s * spot->hand_size], spot->hand_size, hole);
        show_hand(spot, hole, &board, &keys, s);
    }
    for (int at = 0; at < hands; at += WIDTH) {
        vec blocked = {0};
        for (int i = 0; i < spot->hand_size; i++)
            blocked |= equal(load(&block->drawn[i][at]), splat(spot->board[4]));
        store(&block->weights[at], blocked + 1);
        unpack_rows(block->drawn, at, spot->hand_size, hole);
        show_hand(spot, hole, &board, &keys, spot->known);
        note_outcomes(spot, &keys, spot->known + 1, block->outcomes, at);
    }
    count_outcomes(block, spot->known + 1, hands);
}

static void omaha_strengths(const lanes_spot *spot, lanes_row *rows, int count,
                            const lanes_numbering *numbering, lanes_row *out) {
    uint16_t major[WIDTH], minor[WIDTH];
    card hole[6], cards[5] = {0};
    omaha_keys keys = {0};
    for (int at = 0; at < count; at += WIDTH) {
        unpack_rows(rows, at, spot->hand_size, hole);
        unpack_rows(rows + spot->hand_size, at, spot->board_size, cards);
        const omaha_board board = omaha_board_of(cards, spot->low_ranks);
        show_hand(spot, hole, &board, &keys, 0);
        store(major, keys.high[0].major);
        store(minor, without_gaps(keys.high[0].minor, keys.high[0].major & 0x1FFF) & 0x1FFF);
        for (int i = 0; i < WIDTH; i++)
            out[0][at + i] = numbering->by_major[major[i]] + numbering->by_minor[minor[i]];
        if (spot->low_ranks) store(&out[1][at], keys.low[0]);
    }
}
