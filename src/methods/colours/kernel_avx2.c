/* The colours kernel for AVX2. A shuffle counts four bits, so a plane fills half of each byte. */
#define KERNEL colours_avx2
#define VECTOR_BYTES 32
#define PLANE_BITS 4
#define SHARES_SLOTS 1
#include "methods/colours/kernel_vector.h"

#include "simd/compress_order.h"

#include <immintrin.h>

INLINE unsigned words_zero(vector64 v)
{
    return (unsigned)_mm256_movemask_pd((__m256d)(v == 0));
}

INLINE unsigned boards_not_zero(vector32 v)
{
    return (unsigned)_mm256_movemask_ps((__m256)(v == 0)) ^ 0xff;
}

INLINE void store_chosen_words(uint64_t *to, vector64 v, unsigned chosen)
{
    _Alignas(VECTOR_BYTES) static const uint32_t orders[][BOARDS] = {FOR_16(WIDE_ORDER, 0)};
    *(vector64 *)to =
        (vector64)_mm256_permutevar8x32_epi32((__m256i)v, *(const __m256i *)orders[chosen]);
}

INLINE void store_chosen_boards(uint32_t *to, vector32 v, unsigned chosen)
{
    _Alignas(VECTOR_BYTES) static const uint32_t orders[][BOARDS] = {LANE_ORDERS};
    *(vector32 *)to =
        (vector32)_mm256_permutevar8x32_epi32((__m256i)v, *(const __m256i *)orders[chosen]);
}

INLINE vector32 lesser(vector32 a, vector32 b)
{
    return (vector32)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

/* Hides that the elements are equal, or the compiler would shift by one count, which is slower. */
INLINE vector32 spread(uint32_t value)
{
    __m256i values = _mm256_set1_epi32((int)value);
    __asm__("" : "+x"(values));
    return (vector32)values;
}

INLINE vector16 high_product(vector16 a, vector16 b)
{
    return (vector16)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
}

INLINE vector8 load_parts(const uint64_t *words, const uint32_t *offsets)
{
    __m256i low = _mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)(words + offsets[0])));
    return (vector8)_mm256_inserti128_si256(
        low, _mm_loadu_si128((const __m128i *)(words + offsets[16])), 1);
}

INLINE vector8 zip(vector8 a, vector8 b, bool wide, int half)
{
    __m256i x = (__m256i)a, y = (__m256i)b;
    if (wide)
        return (vector8)(half ? _mm256_unpackhi_epi16(x, y) : _mm256_unpacklo_epi16(x, y));
    return (vector8)(half ? _mm256_unpackhi_epi8(x, y) : _mm256_unpacklo_epi8(x, y));
}

INLINE vector8 shuffled(vector8 v, vector8 order)
{
    return (vector8)_mm256_shuffle_epi8((__m256i)v, (__m256i)order);
}

INLINE vector8 count_bits(vector8 v)
{
    return shuffled((vector8)(vector32){BITS_IN_NIBBLE, BITS_IN_NIBBLE}, v);
}

INLINE vector16 add_to_cells(vector16 cells, vector8 counts)
{
    return (vector16)_mm256_adds_epu16((__m256i)cells,
                                       _mm256_maddubs_epi16((__m256i)counts, _mm256_set1_epi8(1)));
}

#include "methods/colours/kernel_template.h"
