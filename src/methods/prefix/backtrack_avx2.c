/* The backtracking step on 8 boards at a time. */
#include <immintrin.h>
#include <stdint.h>

enum { LANES = 8 };
typedef uint32_t lanes __attribute__((vector_size(4 * LANES)));
typedef __m256i verdict; /* yes is any value but 0 */

/* For each choice of lanes, their numbers in rising order. The lane for a slot is the number of
 * lanes that pass before enough have been chosen. The table is a constant, because code that
 * filled it at start-up would also run on CPUs without AVX2. */
#define PASSES(bits, slot, lane) (__builtin_popcount((bits) % (2U << (lane))) <= (slot))
#define LANE(bits, slot)                                                                           \
    (PASSES(bits, slot, 0) + PASSES(bits, slot, 1) + PASSES(bits, slot, 2) +                       \
     PASSES(bits, slot, 3) + PASSES(bits, slot, 4) + PASSES(bits, slot, 5) +                       \
     PASSES(bits, slot, 6))
#define ROW(b)                                                                                     \
    {                                                                                              \
        LANE(b, 0), LANE(b, 1), LANE(b, 2), LANE(b, 3), LANE(b, 4), LANE(b, 5), LANE(b, 6),        \
            LANE(b, 7)                                                                             \
    }
#define ROWS_4(b) ROW(b), ROW((b) + 1), ROW((b) + 2), ROW((b) + 3)
#define ROWS_16(b) ROWS_4(b), ROWS_4((b) + 4), ROWS_4((b) + 8), ROWS_4((b) + 12)
#define ROWS_64(b) ROWS_16(b), ROWS_16((b) + 16), ROWS_16((b) + 32), ROWS_16((b) + 48)
static const lanes packing[1 << LANES] = {ROWS_64(0), ROWS_64(64), ROWS_64(128), ROWS_64(192)};

static inline verdict nonzero(lanes a)
{
    return (__m256i)a;
}

static inline verdict and_meet(verdict so_far, lanes a, lanes b)
{
    return _mm256_min_epu32(so_far, (__m256i)(a & b));
}

static inline verdict and_apart(verdict so_far, lanes a, lanes b)
{
    return so_far & (__m256i)((a & b) == 0);
}

static inline unsigned bits_of(verdict chosen)
{
    return (unsigned)_mm256_movemask_ps((__m256)((lanes)chosen == 0)) ^ 0xff;
}

static inline lanes but_not(lanes a, lanes b, lanes c)
{
    return a & ~(b | c);
}

static inline lanes narrowed(lanes a, lanes b)
{
    return a & (b | (lanes)(b == 0));
}

static inline lanes pack(lanes a, unsigned bits)
{
    return (lanes)_mm256_permutevar8x32_epi32((__m256i)a, (__m256i)packing[bits]);
}

/* Hides that the lanes are equal, or the compiler would shift by one count, which is slower. */
static inline lanes spread(uint32_t word)
{
    lanes words = (lanes){0} + word;
    __asm__("" : "+v"(words));
    return words;
}

#include "methods/prefix/backtrack_step.h"

const struct backtrack_kernel backtrack_avx2 = {step};
