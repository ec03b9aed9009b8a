# The scalar generator: xoshiro256++ seeded through SplitMix64, both by Blackman and Vigna.
from libc.stdint cimport uint8_t, uint32_t, uint64_t


cdef struct Rng:
    uint64_t state[4]


cdef inline uint64_t mixed_bits(uint64_t z) noexcept nogil:
    """SplitMix64's finaliser, which also serves as a hash."""
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL
    return z ^ (z >> 31)


cdef inline void seed_rng(Rng* rng, uint64_t seed) noexcept nogil:
    cdef int i
    for i in range(4):
        seed += 0x9E3779B97F4A7C15ULL
        rng.state[i] = mixed_bits(seed)


cdef inline void seed_unit(Rng* rng, uint64_t seed, uint64_t number) noexcept nogil:
    """One of a numbered family of generators, which take SplitMix64's outputs four at a time."""
    seed_rng(rng, seed + 4 * number * 0x9E3779B97F4A7C15ULL)


cdef inline uint64_t random_bits(Rng* rng) noexcept nogil:
    cdef uint64_t* s = rng.state
    cdef uint64_t total = s[0] + s[3], shifted = s[1] << 17
    cdef uint64_t out = ((total << 23) | (total >> 41)) + s[0]
    s[2] ^= s[0]
    s[3] ^= s[1]
    s[1] ^= s[2]
    s[0] ^= s[3]
    s[2] ^= shifted
    s[3] = (s[3] << 45) | (s[3] >> 19)
    return out


cdef inline uint64_t random_below(Rng* rng, uint64_t n) noexcept nogil:
    """Uniform on 0..n-1, to within n / 2**64."""
    cdef uint64_t bits = random_bits(rng)
    if n >> 32:
        return bits % n
    return ((bits >> 32) * n + ((<uint32_t>bits * n) >> 32)) >> 32


cdef inline double random_fraction(Rng* rng) noexcept nogil:
    return (random_bits(rng) >> 11) * (1.0 / 9007199254740992.0)


cdef inline void draw_cards(
    uint8_t* out, int count, uint8_t* deck, int size, Rng* rng
) noexcept nogil:
    """Draw from the first `size` cards of a deck, and swap the drawn ones to the end of those."""
    cdef int i, at
    for i in range(count):
        at = random_below(rng, size - i)
        out[i] = deck[at]
        deck[at], deck[size - 1 - i] = deck[size - 1 - i], out[i]
