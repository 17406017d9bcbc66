/* The colours kernel for NEON. */
#define KERNEL colours_neon
#define VECTOR_BYTES 16
#define PLANE_BITS 8
#define SHARES_SLOTS 1
#include "methods/colours/kernel_vector.h"

#include "simd/compress_order.h"

#include <arm_neon.h>

INLINE unsigned words_zero(vector64 v)
{
    return (unsigned)vaddvq_u64(vceqzq_u64((uint64x2_t)v) & (uint64x2_t){1, 2});
}

INLINE unsigned boards_not_zero(vector32 v)
{
    return vaddvq_u32(vtstq_u32((uint32x4_t)v, (uint32x4_t)v) & (uint32x4_t){1, 2, 4, 8});
}

INLINE vector8 shuffled(vector8 v, vector8 order)
{
    return (vector8)vqtbl1q_u8((uint8x16_t)v, (uint8x16_t)order);
}

INLINE void store_chosen_boards(uint32_t *to, vector32 v, unsigned chosen)
{
    static const uint32_t orders[][BOARDS] = {FOR_16(BYTE_ORDER_OF, 0)};
    *(vector8 *)to = shuffled((vector8)v, *(const vector8 *)orders[chosen]);
}

INLINE vector32 lesser(vector32 a, vector32 b)
{
    return (vector32)vminq_u32((uint32x4_t)a, (uint32x4_t)b);
}

INLINE vector16 high_product(vector16 a, vector16 b)
{
    uint16x8_t x = (uint16x8_t)a, y = (uint16x8_t)b;
    return (vector16)vuzp2q_u16((uint16x8_t)vmull_u16(vget_low_u16(x), vget_low_u16(y)),
                                (uint16x8_t)vmull_high_u16(x, y));
}

INLINE vector8 zip(vector8 a, vector8 b, bool wide, int half)
{
    if (wide)
        return (vector8)vzipq_u16((uint16x8_t)a, (uint16x8_t)b).val[half];
    return (vector8)vzipq_u8((uint8x16_t)a, (uint8x16_t)b).val[half];
}

INLINE vector8 count_bits(vector8 v)
{
    return (vector8)vcntq_u8((uint8x16_t)v);
}

INLINE vector16 add_to_cells(vector16 cells, vector8 counts)
{
    return (vector16)vqaddq_u16((uint16x8_t)cells, vpaddlq_u8((uint8x16_t)counts));
}

#include "methods/colours/kernel_template.h"
