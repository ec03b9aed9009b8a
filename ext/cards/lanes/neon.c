#if defined(__aarch64__)
#include <arm_neon.h>

#define WIDTH 8
#include "vector.h"

INLINE vec vmax(vec a, vec b) { return (vec)vmaxq_u16((uint16x8_t)a, (uint16x8_t)b); }
INLINE vec bit_of(vec n) { return (vec)vshlq_u16(vdupq_n_u16(1), (int16x8_t)n); }
INLINE int any(vec mask) { return vmaxvq_u16((uint16x8_t)mask) != 0; }

#include "body.h"

const lanes_build lanes_neon = {"neon", ENTRY_POINTS};
#endif
