/* Vectors of WIDTH floats. A build sets WIDTH, includes this, and then supplies:
 *
 *   vmax(a, b)    a if it is the greater, else b
 *   transpose(v)  of WIDTH vectors, in place
 */
#include <math.h>
#include <string.h>

#include "walk.h"

#define INLINE static inline __attribute__((always_inline))
#define EACH_LANE(lane) _Pragma("GCC unroll 16") for (int lane = 0; lane < WIDTH; lane++)

typedef float vec __attribute__((vector_size(4 * WIDTH), may_alias));
typedef int32_t ivec __attribute__((vector_size(4 * WIDTH)));

INLINE vec splat(float x) { return x - (vec){0}; }
INLINE vec zero_below(vec x, vec least) { return (vec)((ivec)x & (x >= least)); }

INLINE vec load(const float *from) {
    vec x;
    memcpy(&x, from, sizeof x);
    return x;
}
INLINE void store(float *to, vec x) { memcpy(to, &x, sizeof x); }
