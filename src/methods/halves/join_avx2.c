/* The join kernel for AVX2. */
#define KERNEL join_avx2
#define VECTOR_BYTES 32
#include "methods/halves/join_vector.h"

#include "simd/compress_order.h"

#include <immintrin.h>

INLINE unsigned lanes_matching(vector v, vector mask, vector value, bool wide)
{
    if (wide)
        return (unsigned)_mm256_movemask_pd(
            (__m256d)((wide_vector)(v & mask) == (wide_vector)value));
    return (unsigned)_mm256_movemask_ps((__m256)((v & mask) == value));
}

INLINE char *append(char *to, vector v, unsigned lanes, bool wide)
{
    static const vector wide_orders[] = {FOR_16(WIDE_ORDER, 0)};
    static const uint32_t narrow_orders[] = {FOR_256(PACKED_ORDER)};
    vector order =
        wide ? wide_orders[lanes] : broadcast(narrow_orders[lanes], false) >> lane_numbers() * 4;
    _mm256_storeu_si256((__m256i *)to, _mm256_permutevar8x32_epi32((__m256i)v, (__m256i)order));
    return to + (size_t)__builtin_popcountll(lanes) * word_bytes(wide);
}

INLINE wide_vector count_bits(vector v)
{
    __m256i in_nibble =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i low = _mm256_shuffle_epi8(in_nibble, (__m256i)(v & 0x0f0f0f0f));
    __m256i high = _mm256_shuffle_epi8(in_nibble, (__m256i)(v >> 4 & 0x0f0f0f0f));
    return (wide_vector)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
}

#include "methods/halves/join_template.h"
