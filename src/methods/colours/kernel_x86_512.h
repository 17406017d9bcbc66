/* The primitives that both AVX-512 kernels share. They need only the F and BW extensions. */
#define VECTOR_BYTES 64
#define SHARES_SLOTS 1
#include "methods/colours/kernel_vector.h"

#include <immintrin.h>

INLINE unsigned words_apart(vector64 a, vector64 b)
{
    return _mm512_testn_epi64_mask((__m512i)a, (__m512i)b);
}

/* Taking 1 from each row sets a top bit that was clear only if some row is 0. That needs no trip
 * through a mask of 16-bit elements. */
INLINE unsigned words_apart_with_open_rows(vector64 a, vector64 b, vector64 tails)
{
    vector64 full_rows = (tails - 0x0001000100010001) & ~tails & 0x8000800080008000;
    vector64 faults = (a & b) | full_rows;
    return words_apart(faults, faults);
}

INLINE unsigned boards_not_zero(vector32 v)
{
    return _mm512_test_epi32_mask((__m512i)v, (__m512i)v);
}

/* Compressing straight to memory is very slow on Zen 4, and the zeroing form waits there for the
 * register's old value. */
INLINE void store_chosen_words(uint64_t *to, vector64 v, unsigned chosen)
{
    *(vector64 *)to =
        (vector64)_mm512_mask_compress_epi64((__m512i)v, (__mmask8)chosen, (__m512i)v);
}

INLINE void store_chosen_boards(uint32_t *to, vector32 v, unsigned chosen)
{
    *(vector32 *)to =
        (vector32)_mm512_mask_compress_epi32((__m512i)v, (__mmask16)chosen, (__m512i)v);
}

INLINE vector32 but_not(vector32 a, vector32 b, vector32 c)
{
    return (vector32)_mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)c, 0x10);
}

INLINE vector32 lesser(vector32 a, vector32 b)
{
    return (vector32)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

/* Hides that the elements are equal, or the compiler would shift by one count, which is slower. */
INLINE vector32 spread(uint32_t value)
{
    volatile vector32 values = (vector32){0} + value;
    return values;
}

INLINE vector16 high_product(vector16 a, vector16 b)
{
    return (vector16)_mm512_mulhi_epu16((__m512i)a, (__m512i)b);
}

INLINE __m128i load_part(const uint64_t *words, const uint32_t *offsets, int part)
{
    return _mm_loadu_si128((const __m128i *)(words + offsets[16 * part]));
}

INLINE vector8 load_parts(const uint64_t *words, const uint32_t *offsets)
{
    __m512i v = _mm512_castsi128_si512(load_part(words, offsets, 0));
    v = _mm512_inserti32x4(v, load_part(words, offsets, 1), 1);
    v = _mm512_inserti32x4(v, load_part(words, offsets, 2), 2);
    return (vector8)_mm512_inserti32x4(v, load_part(words, offsets, 3), 3);
}

INLINE vector8 zip(vector8 a, vector8 b, bool wide, int half)
{
    __m512i x = (__m512i)a, y = (__m512i)b;
    if (wide)
        return (vector8)(half ? _mm512_unpackhi_epi16(x, y) : _mm512_unpacklo_epi16(x, y));
    return (vector8)(half ? _mm512_unpackhi_epi8(x, y) : _mm512_unpacklo_epi8(x, y));
}

INLINE vector8 shuffled(vector8 v, vector8 order)
{
    return (vector8)_mm512_shuffle_epi8((__m512i)v, (__m512i)order);
}

INLINE vector16 add_to_cells(vector16 cells, vector8 counts)
{
    return (vector16)_mm512_adds_epu16((__m512i)cells,
                                       _mm512_maddubs_epi16((__m512i)counts, _mm512_set1_epi8(1)));
}
