/* Four lanes, which the compiler maps to SSE2 or NEON. */
#define WIDTH 4
#include "vector.h"

INLINE vec vmax(vec a, vec b) {
    ivec greater = a > b;
    return (vec)((greater & (ivec)a) | (~greater & (ivec)b));
}

INLINE void transpose(vec *v) {
    vec a = v[0], b = v[1], c = v[2], d = v[3];
    EACH_LANE(i) v[i] = (vec){a[i], b[i], c[i], d[i]};
}

#include "passes.h"
#include "response.h"

const walk_build walk_portable = {"portable", begin, deal, finish, {WIDTH, respond}};
