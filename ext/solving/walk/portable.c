/* Four lanes, which the compiler maps to SSE2 or NEON. */
#define WIDTH 4
#include "vector.h"

typedef uint32_t uvec __attribute__((vector_size(4 * WIDTH)));
typedef uint16_t halves __attribute__((vector_size(2 * WIDTH), may_alias, aligned(2)));

INLINE vec vmax(vec a, vec b) { return pick(a > b, a, b); }
INLINE vec vmin(vec a, vec b) { return pick(a < b, a, b); }

/* A half's exponent has a bias that is less by 112. Below 2**-14 it counts in units of 2**-24,
 * which are those of the last bit of 0.5. No stored number is infinite. */
INLINE vec load_halves(const char *from) {
    uvec half = __builtin_convertvector(*(const halves *)from, uvec), size = half & 0x7FFF;
    vec small = (vec)(size | (uvec)splat(0.5f)) - 0.5f, normal = (vec)((size << 13) + (112 << 23));
    return (vec)((uvec)pick((ivec)size < 0x400, small, normal) | (half ^ size) << 16);
}

INLINE void store_halves(char *to, vec x) {
    uvec size = (uvec)x & 0x7FFFFFFF, sign = ((uvec)x ^ size) >> 16;
    uvec small = (uvec)((vec)size + 0.5f) - (uvec)splat(0.5f);
    uvec normal = (size - (112 << 23) + 0xFFF + (size >> 13 & 1)) >> 13;
    uvec half = (uvec)pick((vec)size < 0x1p-14f, (vec)small, (vec)normal);
    *(halves *)to = __builtin_convertvector(half | sign, halves);
}

INLINE void transpose(vec *v) {
    vec a = v[0], b = v[1], c = v[2], d = v[3];
    EACH_LANE(i) v[i] = (vec){a[i], b[i], c[i], d[i]};
}

#include "passes.h"
#include "response.h"

const walk_build walk_portable = {"portable", begin, deal, finish, WIDTH, respond};
