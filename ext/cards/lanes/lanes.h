/* The vector kernel: deals and evaluates a batch of LANES trials at a time.
 *
 * Each lane has its own shuffled deck, and each batch takes its cards from the same randomly
 * chosen positions of every deck. Two trials then differ in their deck or in their positions, so
 * they are independent, and a total has the variance that fresh shuffles would give it.
 *
 * body.h is compiled once for each instruction set. A build with narrower registers takes
 * the lanes in several passes, so every build gives the same tallies for the same input.
 * A card is 4 * rank + suit. Callers check the input of everything but `strengths`.
 */
#ifndef ODDSLIB_LANES_H
#define ODDSLIB_LANES_H
#include <stdint.h>

#define LANES 32
#define LANES_BLOCK 2048 /* the most trials in one call */
#define LANES_ROWS 256   /* the hands that one call evaluates */
#define LANES_SEATS 11
#define LANES_HOLE 47    /* the most cards in all the hands */

/* A seat's outcome in a trial is the number of hands that share the high with it, or 0 if it loses
 * that. If any hand has a low, it is LANES_LOW_STEP more, and as much again for each hand that
 * shares the low with it. At most seven Omaha hands can tie. */
#define LANES_LOW_STEP 16
#define LANES_OUTCOMES (9 * LANES_LOW_STEP)

/* A number for each trial. The padding keeps rows from competing for one set of the cache. */
#define LANES_STRIDE (LANES_BLOCK + LANES)
typedef uint16_t lanes_row[LANES_STRIDE];

/* Seats come in three groups, in this order: known, drawn (by the caller, from ranges), random. */
typedef struct {
    int hand_size; /* 2 for hold'em, or 4 to 6 for Omaha */
    int low_ranks; /* the ranks that qualify for a low, with the ace in bit 0, or 0 */
    int known, drawn, random;
    int board_size, gone_size;
    uint8_t hole[LANES_HOLE]; /* the known seats' cards */
    uint8_t board[5];
    uint8_t gone[52]; /* known, board and dead cards, ascending */
    int watched;      /* the seat whose outcomes are wanted trial by trial, or -1 */
} lanes_spot;

typedef struct {
    /* in: for each lane, an order of the places 0, 1, ... among the cards that nobody holds */
    uint16_t decks[52][LANES];
    /* in: for each batch, the deck's positions of the cards to come and then of the random hands */
    uint8_t positions[LANES_BLOCK / LANES][52];
    lanes_row *drawn;    /* in: a row for each card of the drawn seats, all below 52 */
    lanes_row *outcomes; /* out: a row for each seat. Hold'em fills only the watched one. */
    lanes_row next_card; /* out: the first board card dealt, if a seat is watched */
    lanes_row weights;
    int64_t pots[LANES_SEATS][LANES_OUTCOMES]; /* added to: trials by outcome, losses perhaps not */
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

    /* The rest are for Omaha. The known hands, on the whole boards in `drawn`, with `weights`. */
    void (*play_boards)(const lanes_spot *, lanes_block *, int boards);
    /* The known hands and each hand in `drawn`, on a whole board. Hands that hold the river are
     * left out. */
    void (*play_hands)(const lanes_spot *, lanes_block *, int hands);
    /* From rows of a hand's cards and then a board's: a row of strengths and one of lows' keys. */
    void (*omaha_strengths)(const lanes_spot *, lanes_row *cards, int count,
                            const lanes_numbering *, lanes_row *out);
} lanes_build;

#define LANES_MAX_BUILDS 3
/* Lists the builds that this processor can run, fastest first, and returns their number. */
int lanes_builds(const lanes_build *found[LANES_MAX_BUILDS]);

#endif
