#include "walk.h"

extern const walk_build walk_avx2, walk_portable;

int walk_builds(const walk_build *found[WALK_MAX_BUILDS]) {
    int count = 0;
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2")) found[count++] = &walk_avx2;
#endif
    found[count++] = &walk_portable;
    return count;
}
