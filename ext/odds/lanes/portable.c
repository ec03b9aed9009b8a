/* No intrinsics: the compiler maps this to whatever vectors the processor always has. */
#define WIDTH 8
#include "vector.h"

INLINE vec mulhi(vec a, vec b) {
    uint16_t x[WIDTH], y[WIDTH], high[WIDTH];
    store(x, a);
    store(y, b);
    /* Kept as a loop, which compilers recognise as one instruction. */
#pragma GCC unroll 1
    for (int lane = 0; lane < WIDTH; lane++) high[lane] = (uint32_t)x[lane] * y[lane] >> 16;
    return load(high);
}
INLINE vec vmax(vec a, vec b) { return pick((vec)(a > b), a, b); }
INLINE vec bit_of(vec n) {
    return ((n & 1) + 1) * ((n & 2) + ((n & 2) >> 1) + 1) *
           ((equal(n & 4, splat(4)) & 15) + 1) * ((greater(n, splat(7)) & 255) + 1);
}
INLINE int any(vec mask) {
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

#include "body.h"

const lanes_build lanes_portable = {"portable", showdowns, keys};
