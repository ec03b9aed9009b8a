/* No intrinsics: the compiler maps this to whatever vectors the processor always has. */
#define WIDTH 8
#include "vector.h"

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

const lanes_build lanes_portable = {"portable", ENTRY_POINTS};
