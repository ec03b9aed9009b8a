/* The vector kernel: deals and evaluates a batch of LANES trials at a time.
 *
 * Each lane has its own shuffled deck, and each batch takes its cards from the same randomly
 * chosen positions of every deck. Two trials then differ in their deck or in their positions, so
 * they are independent, and a total has the variance that fresh shuffles would give it.
 *
 * body.h is compiled once for each instruction set. A build with narrower registers takes
 * the lanes in several passes, so every build gives the same tallies for the same input.
 * A card is 4 * rank + suit. Callers check the input of `play_trials`.
 */
#ifndef ODDSLIB_LANES_H
#define ODDSLIB_LANES_H
#include <stdint.h>

#define LANES 32
#define LANES_BLOCK 2048 /* the most trials in one call */
#define LANES_ROWS 256   /* the hands that one call evaluates */
#define LANES_SEATS 10
#define LANES_DEALT (5 + 2 * LANES_SEATS) /* the most cards that a trial takes from its deck */

/* Seats come in three groups, in this order: known, drawn (by the caller, from ranges), random. */
typedef struct {
    int known, drawn, random;
    int board_size, gone_size;
    uint8_t hole[2 * LANES_SEATS]; /* the known seats' cards */
    uint8_t board[5];
    uint8_t gone[52]; /* known, board and dead cards, ascending */
    int watched;      /* the seat whose result is noted trial by trial, or -1 */
} lanes_spot;

typedef struct {
    /* in: for each lane, an order of the places 0, 1, ... among the cards that nobody holds */
    uint16_t decks[52][LANES];
    /* in: for each batch, the deck's positions of the cards to come and then of the random hands */
    uint8_t positions[LANES_BLOCK / LANES][LANES_DEALT];
    uint16_t drawn[2 * LANES_SEATS][LANES_BLOCK]; /* in: the drawn seats' cards */
    uint16_t ways[LANES_BLOCK];      /* out: how many share the watched seat's pot; 0 is a loss */
    uint16_t next_card[LANES_BLOCK]; /* out: the first board card dealt */
    int64_t pots[LANES_SEATS][LANES_SEATS + 1]; /* added to: pots won, by how many shared them */
} lanes_block;

/* A strength is the sum of two entries, one for each half of a key (see evaluate.h). */
typedef struct { uint16_t by_major[1 << 16], by_minor[1 << 13]; } lanes_numbering;

typedef struct {
    const char *name;
    /* Each LANES deals of the drawn seats serve `boards` batches in a row. */
    void (*play_trials)(const lanes_spot *, lanes_block *, int trials, int boards);
    /* Evaluates LANES_ROWS rows of seven cards, and reads one byte more. Returns 0 if a card is out
     * of range or twice in its row. */
    int (*strengths)(const uint8_t *cards, const lanes_numbering *, uint16_t *out);
} lanes_build;

#define LANES_MAX_BUILDS 3
/* Lists the builds that this processor can run, fastest first, and returns their number. */
int lanes_builds(const lanes_build *found[LANES_MAX_BUILDS]);

#endif
