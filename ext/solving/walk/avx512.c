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

/* Four perfect shuffles of the rows. */
INLINE void transpose(vec *v) {
    const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const __m512i high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
    for (int round = 0; round < 4; round++) {
        vec mixed[WIDTH];
        EACH_LANE(i) mixed[i] = _mm512_permutex2var_ps(v[i / 2], i % 2 ? high : low, v[i / 2 + 8]);
        EACH_LANE(i) v[i] = mixed[i];
    }
}

#include "passes.h"
#include "response.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif

const walk_build walk_avx512 = {"avx512", begin, deal, finish, {WIDTH, respond}};
#endif
