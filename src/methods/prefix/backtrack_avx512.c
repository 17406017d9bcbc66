/* The backtracking step on 16 boards at a time. */
#include <immintrin.h>
#include <stdint.h>

enum { LANES = 16 };
typedef uint32_t lanes __attribute__((vector_size(4 * LANES)));
typedef __mmask16 lane_flags;

static inline lane_flags nonzero(lanes a)
{
    return _mm512_test_epi32_mask((__m512i)a, (__m512i)a);
}

static inline lane_flags and_meet(lane_flags so_far, lanes a, lanes b)
{
    return _mm512_mask_test_epi32_mask(so_far, (__m512i)a, (__m512i)b);
}

static inline lane_flags and_apart(lane_flags so_far, lanes a, lanes b)
{
    return _mm512_mask_testn_epi32_mask(so_far, (__m512i)a, (__m512i)b);
}

static inline unsigned bits_of(lane_flags chosen)
{
    return chosen;
}

#define HAS_OWN_LOGIC
static inline lanes but_not(lanes a, lanes b, lanes c)
{
    return (lanes)_mm512_ternarylogic_epi32((__m512i)b, (__m512i)c, (__m512i)a, 0x02);
}

static inline lanes narrowed(lanes a, lanes b)
{
    return (lanes)_mm512_mask_and_epi32((__m512i)a, nonzero(b), (__m512i)a, (__m512i)b);
}

/* Merges into `a`, because on AMD the zeroing form waits for the register that it overwrites. */
static inline lanes pack(lanes a, unsigned bits)
{
    return (lanes)_mm512_mask_compress_epi32((__m512i)a, (__mmask16)bits, (__m512i)a);
}

#include "methods/prefix/backtrack_step.h"

const struct backtrack_kernel backtrack_avx512 = {step};
