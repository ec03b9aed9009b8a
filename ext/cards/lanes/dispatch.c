#include "lanes.h"

extern const lanes_build lanes_avx512, lanes_avx2, lanes_neon, lanes_portable;

int lanes_builds(const lanes_build *found[LANES_MAX_BUILDS]) {
    int count = 0;
#if defined(__x86_64__)
    __builtin_cpu_init();
    /* VBMI leaves out the first AVX-512 processors, which slow down when it is used. */
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi"))
        found[count++] = &lanes_avx512;
    if (__builtin_cpu_supports("avx2")) found[count++] = &lanes_avx2;
#elif defined(__aarch64__)
    found[count++] = &lanes_neon;
#endif
    found[count++] = &lanes_portable;
    return count;
}
