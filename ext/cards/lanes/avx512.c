#if defined(__x86_64__)
#include <immintrin.h>
#include <string.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx512bw"))), apply_to = function)
#else
#pragma GCC target("avx512bw")
#endif

#define WIDTH 32
#include "vector.h"

INLINE vec vmax(vec a, vec b) { return (vec)_mm512_max_epu16((__m512i)a, (__m512i)b); }
INLINE vec bit_of(vec n) { return (vec)_mm512_sllv_epi16((__m512i)splat(1), (__m512i)n); }
INLINE int any(vec mask) { return _mm512_test_epi16_mask((__m512i)mask, (__m512i)mask) != 0; }

#include "body.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif

const lanes_build lanes_avx512 = {"avx512", ENTRY_POINTS};
#endif
