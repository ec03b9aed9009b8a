/* Vectors of WIDTH floats. A build sets WIDTH, includes this, and then supplies:
 *
 *   vmax(a, b), vmin(a, b)     a if it is the greater, or the lesser, else b
 *   transpose(v)               of WIDTH vectors, in place
 *   load_halves, store_halves  of IEEE half precision, rounding to the nearest and ties to even
 */
#include <math.h>
#include <string.h>

#include "walk.h"

#define INLINE static inline __attribute__((always_inline))
#define EACH_LANE(lane) _Pragma("GCC unroll 16") for (int lane = 0; lane < WIDTH; lane++)
#define BATCHES(lanes) (((lanes) + WIDTH - 1) / WIDTH)

typedef float vec __attribute__((vector_size(4 * WIDTH), may_alias));
typedef int32_t ivec __attribute__((vector_size(4 * WIDTH)));

INLINE vec splat(float x) { return x - (vec){0}; }
INLINE vec zero_below(vec x, vec least) { return (vec)((ivec)x & (x >= least)); }
INLINE vec pick(ivec mask, vec a, vec b) { return (vec)((mask & (ivec)a) | (~mask & (ivec)b)); }

INLINE vec load(const float *from) {
    vec x;
    memcpy(&x, from, sizeof x);
    return x;
}
INLINE void store(float *to, vec x) { memcpy(to, &x, sizeof x); }
