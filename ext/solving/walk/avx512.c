#if defined(__x86_64__)
#include <immintrin.h>
#include <math.h>
#include <string.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx512f"))), apply_to = function)
#else
#pragma GCC target("avx512f")
#endif

#define WIDTH 16
#include "vector.h"

INLINE vec vmax(vec a, vec b) { return _mm512_max_ps(a, b); }
INLINE vec vmin(vec a, vec b) { return _mm512_min_ps(a, b); }

INLINE vec load_halves(const char *from) {
    return _mm512_cvtph_ps(_mm256_loadu_si256((void *)from));
}
INLINE void store_halves(char *to, vec x) {
    _mm256_storeu_si256((void *)to, _mm512_cvtps_ph(x, 0));
}

/* Two rounds within the quarters of each vector, and then two between them. */
INLINE void transpose(vec *v) {
    vec w[WIDTH];
    EACH_LANE(i) {
        vec a = v[i & ~1], b = v[i | 1];
        w[i] = i & 1 ? _mm512_unpackhi_ps(a, b) : _mm512_unpacklo_ps(a, b);
    }
    EACH_LANE(i) {
        vec a = w[i / 4 * 4 + i % 4 / 2], b = w[i / 4 * 4 + i % 4 / 2 + 2];
        v[i] = i % 2 ? _mm512_shuffle_ps(a, b, 0xEE) : _mm512_shuffle_ps(a, b, 0x44);
    }
    EACH_LANE(i) {
        vec a = v[i & ~4], b = v[i | 4];
        w[i] = i & 4 ? _mm512_shuffle_f32x4(a, b, 0xDD) : _mm512_shuffle_f32x4(a, b, 0x88);
    }
    EACH_LANE(i) {
        vec a = w[i & ~8], b = w[i | 8];
        v[i] = i & 8 ? _mm512_shuffle_f32x4(a, b, 0xDD) : _mm512_shuffle_f32x4(a, b, 0x88);
    }
}

#include "passes.h"
#include "response.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif

const walk_build walk_avx512 = {"avx512", begin, deal, finish, WIDTH, respond};
#endif
