/* The backtracking step on 8 boards at a time. */
#include "simd/compress_order.h"

#include <immintrin.h>
#include <stdint.h>

enum { LANES = 8 };
typedef uint32_t lanes __attribute__((vector_size(4 * LANES)));
typedef __m256i lane_flags; /* yes is any value but 0 */

static const lanes packing[1 << LANES] = {LANE_ORDERS};

static inline lane_flags nonzero(lanes a)
{
    return (__m256i)a;
}

static inline lane_flags and_meet(lane_flags so_far, lanes a, lanes b)
{
    return _mm256_min_epu32(so_far, (__m256i)(a & b));
}

static inline lane_flags and_apart(lane_flags so_far, lanes a, lanes b)
{
    return so_far & (__m256i)((a & b) == 0);
}

static inline unsigned bits_of(lane_flags chosen)
{
    return (unsigned)_mm256_movemask_ps((__m256)((lanes)chosen == 0)) ^ 0xff;
}

static inline lanes pack(lanes a, unsigned bits)
{
    return (lanes)_mm256_permutevar8x32_epi32((__m256i)a, (__m256i)packing[bits]);
}

#include "methods/prefix/backtrack_step.h"

const struct backtrack_kernel backtrack_avx2 = {step};
