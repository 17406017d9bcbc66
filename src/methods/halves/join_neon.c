/* The join kernel for NEON. */
#define KERNEL join_neon
#define VECTOR_BYTES 16
#include "methods/halves/join_vector.h"

#include "simd/compress_order.h"

#include <arm_neon.h>

INLINE unsigned lanes_matching(vector v, vector mask, vector value, bool wide)
{
    if (wide)
        return (unsigned)vaddvq_u64(vceqq_u64((uint64x2_t)(v & mask), (uint64x2_t)value) &
                                    (uint64x2_t){1, 2});
    return vaddvq_u32(vceqq_u32(v & mask, value) & (uint32x4_t){1, 2, 4, 8});
}

INLINE char *append(char *to, vector v, unsigned lanes, bool wide)
{
    static const vector orders[] = {FOR_16(BYTE_ORDER_OF, 0)};
    static const uint8_t lengths[] = {FOR_16(4 * __builtin_popcount, 0)};
    /* Of two wide lanes only the second ever moves, and only when it is alone. */
    vector order = orders[!wide ? lanes : lanes == 2 ? 0xc : 0xf];
    vst1q_u8((uint8_t *)to, vqtbl1q_u8((uint8x16_t)v, (uint8x16_t)order));
    return to + (lengths[lanes] << wide);
}

INLINE wide_vector count_bits(vector v)
{
    return vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8((uint8x16_t)v))));
}

#include "methods/halves/join_template.h"
