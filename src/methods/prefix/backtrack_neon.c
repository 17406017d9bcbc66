/* The backtracking step on 4 boards at a time. */
#include "simd/compress_order.h"

#include <arm_neon.h>
#include <stdint.h>

enum { LANES = 4 };
typedef uint32x4_t lanes;
typedef uint32x4_t lane_flags; /* yes is all ones */

static const uint32_t packing[1 << LANES][LANES] = {FOR_16(BYTE_ORDER_OF, 0)};

static inline lane_flags nonzero(lanes a)
{
    return vtstq_u32(a, a);
}

static inline lane_flags and_meet(lane_flags so_far, lanes a, lanes b)
{
    return so_far & vtstq_u32(a, b);
}

static inline lane_flags and_apart(lane_flags so_far, lanes a, lanes b)
{
    return so_far & ~vtstq_u32(a, b);
}

static inline unsigned bits_of(lane_flags chosen)
{
    return vaddvq_u32(chosen & (lanes){1, 2, 4, 8});
}

static inline lanes pack(lanes a, unsigned bits)
{
    uint8x16_t order = vreinterpretq_u8_u32(vld1q_u32(packing[bits]));
    return vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(a), order));
}

#include "methods/prefix/backtrack_step.h"

const struct backtrack_kernel backtrack_neon = {step};
