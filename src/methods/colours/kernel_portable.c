/* The colours kernel for any CPU: the compiler maps its vectors to whatever registers there are. */
#define KERNEL colours_portable
#define VECTOR_BYTES 16
#define PLANE_BITS 8
#define SHARES_SLOTS 0
#include "methods/colours/kernel_vector.h"

#include "simd/compress_order.h"

INLINE unsigned words_zero(vector64 v)
{
    return (unsigned)!v[0] | (unsigned)!v[1] << 1;
}

INLINE unsigned boards_not_zero(vector32 v)
{
    vector64 bits = (vector64)((vector32)(v != 0) & (vector32){1, 2, 4, 8});
    uint64_t both = bits[0] | bits[1];
    return (unsigned)(both | both >> 32);
}

#define PLACES_OF(c)                                                                               \
    {                                                                                              \
        0, (c) % 2, __builtin_popcount((c) % 4), __builtin_popcount((c) % 8)                       \
    }

INLINE void store_chosen_boards(uint32_t *to, vector32 v, unsigned chosen)
{
    static const uint8_t places[][BOARDS] = {FOR_16(PLACES_OF, 0)};
    UNROLLED
    for (int i = 0; i < BOARDS; i++)
        to[places[chosen][i]] = v[i];
}

INLINE vector32 lesser(vector32 a, vector32 b)
{
    return a & ~(vector32)(b == 0);
}

INLINE vector16 high_product(vector16 a, vector16 b)
{
    for (int i = 0; i < LANES; i++)
        a[i] = (uint16_t)((uint32_t)a[i] * b[i] >> 16);
    return a;
}

#define PAIRS_2(a, b, i) (a)[i], (b)[i], (a)[(i) + 1], (b)[(i) + 1]
#define PAIRS_4(a, b, i) PAIRS_2(a, b, i), PAIRS_2(a, b, (i) + 2)

INLINE vector8 zip(vector8 a, vector8 b, bool wide, int half)
{
    if (wide)
        return (vector8)(vector16){PAIRS_4((vector16)a, (vector16)b, 4 * half)};
    return (vector8){PAIRS_4(a, b, 8 * half), PAIRS_4(a, b, 8 * half + 4)};
}

INLINE vector8 count_bits(vector8 v)
{
    vector16 bits = (vector16)v;
    bits -= bits >> 1 & 0x5555;
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    return (vector8)((bits + (bits >> 4)) & 0x0f0f);
}

INLINE vector16 add_to_cells(vector16 cells, vector8 counts)
{
    vector16 sums = cells + ((vector16)counts & 0xff) + ((vector16)counts >> 8);
    return sums | (vector16)(sums < cells);
}

#include "methods/colours/kernel_template.h"
