#if defined(__x86_64__)
#include <immintrin.h>
#include <math.h>
#include <string.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,f16c"))), apply_to = function)
#else
#pragma GCC target("avx2,f16c")
#endif

#define WIDTH 8
#include "vector.h"

INLINE vec vmax(vec a, vec b) { return _mm256_max_ps(a, b); }
INLINE vec vmin(vec a, vec b) { return _mm256_min_ps(a, b); }
INLINE vec load_halves(const char *from) { return _mm256_cvtph_ps(_mm_loadu_si128((void *)from)); }
INLINE void store_halves(char *to, vec x) { _mm_storeu_si128((void *)to, _mm256_cvtps_ph(x, 0)); }

INLINE void transpose_halves(const vec *v, vec *out) {
    vec low01 = _mm256_unpacklo_ps(v[0], v[1]), high01 = _mm256_unpackhi_ps(v[0], v[1]);
    vec low23 = _mm256_unpacklo_ps(v[2], v[3]), high23 = _mm256_unpackhi_ps(v[2], v[3]);
    out[0] = _mm256_shuffle_ps(low01, low23, 0x44);
    out[1] = _mm256_shuffle_ps(low01, low23, 0xEE);
    out[2] = _mm256_shuffle_ps(high01, high23, 0x44);
    out[3] = _mm256_shuffle_ps(high01, high23, 0xEE);
}

INLINE void transpose(vec *v) {
    vec top[4], bottom[4];
    transpose_halves(v, top);
    transpose_halves(v + 4, bottom);
    for (int i = 0; i < 4; i++) {
        v[i] = _mm256_insertf128_ps(top[i], _mm256_castps256_ps128(bottom[i]), 1);
        v[i + 4] = _mm256_permute2f128_ps(top[i], bottom[i], 0x31);
    }
}

#include "passes.h"
#include "response.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif

const walk_build walk_avx2 = {"avx2", begin, deal, finish, WIDTH, respond};
#endif
