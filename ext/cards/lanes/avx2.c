#if defined(__x86_64__)
#include <immintrin.h>
#include <string.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define WIDTH 16
#include "vector.h"

INLINE vec vmax(vec a, vec b) { return (vec)_mm256_max_epu16((__m256i)a, (__m256i)b); }
/* Each byte of a lane looks up its own half of the answer. */
INLINE vec bit_of(vec n) {
    const __m128i bits = _mm_setr_epi8(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
    vec index = (n * 0x0101) ^ 0x0800;
    return (vec)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(bits), (__m256i)index);
}
INLINE int any(vec mask) { return _mm256_movemask_epi8((__m256i)mask) != 0; }

#include "body.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif

const lanes_build lanes_avx2 = {"avx2", ENTRY_POINTS};
#endif
