/* Vector types of WIDTH 16-bit lanes. A build sets WIDTH, includes this, and then supplies:
 *
 *   vmax(a, b)    unsigned maximum
 *   bit_of(n)     1 << n, for n below 16
 *   any(mask)     whether a lane is set
 */
#include <string.h>

#include "lanes.h"

#define INLINE static inline __attribute__((always_inline))

typedef uint16_t vec __attribute__((vector_size(2 * WIDTH)));
typedef int16_t ivec __attribute__((vector_size(2 * WIDTH)));

INLINE vec splat(int x) { return (vec){0} + (uint16_t)x; }
INLINE vec is_zero(vec x) { return (vec)(x == 0); }
INLINE vec equal(vec a, vec b) { return (vec)(a == b); }
/* Signed, which every instruction set has. */
INLINE vec greater(vec a, vec b) { return (vec)((ivec)a > (ivec)b); }
INLINE vec pick(vec mask, vec yes, vec no) { return (mask & yes) | (~mask & no); }

INLINE vec load(const uint16_t *from) {
    vec x;
    memcpy(&x, from, sizeof x);
    return x;
}
INLINE void store(uint16_t *to, vec x) { memcpy(to, &x, sizeof x); }
