#include "walk.h"

extern const walk_build walk_avx512, walk_avx2, walk_portable;

int walk_builds(walk_build found[WALK_MAX_BUILDS]) {
    int count = 0;
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f")) found[count++] = walk_avx512;
    /* Every processor with AVX2 also converts half precision. */
    if (__builtin_cpu_supports("avx2")) found[count++] = walk_avx2;
#endif
    found[count++] = walk_portable;
    return count;
}
