/* The vector kernel: deals and evaluates LANES independent hands at a time.
 *
 * body.h is compiled once for each instruction set. A build with narrower registers takes
 * the lanes in several passes, so every build gives the same tallies for the same seed.
 * A card is 4 * rank + suit. Callers check all input.
 */
#ifndef ODDSLIB_LANES_H
#define ODDSLIB_LANES_H
#include <stdint.h>

#define LANES 32
#define LANES_BLOCK 2048 /* the most trials in one call */
#define LANES_SEATS 10

/* One xoshiro128++ stream for each two lanes. */
typedef struct { uint32_t word[4][LANES / 2]; } lanes_rng;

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
    uint16_t drawn[2 * LANES_SEATS][LANES_BLOCK]; /* in: the drawn seats' cards */
    uint16_t ways[LANES_BLOCK];      /* out: how many share the watched seat's pot; 0 is a loss */
    uint16_t next_card[LANES_BLOCK]; /* out: the first board card dealt */
    int64_t pots[LANES_SEATS][LANES_SEATS + 1]; /* added to: pots won, by how many shared them */
} lanes_block;

typedef struct {
    const char *name;
    void (*showdowns)(const lanes_spot *, lanes_rng *, lanes_block *, int trials);
    /* Keys that order seven-card hands, for checking against the scalar evaluator. */
    void (*keys)(const uint8_t *cards, int64_t hands, uint32_t *keys);
} lanes_build;

#define LANES_MAX_BUILDS 3
/* Lists the builds that this processor can run, fastest first, and returns their number. */
int lanes_builds(const lanes_build *found[LANES_MAX_BUILDS]);

#endif
