/* The join kernel for AVX-512 F and BW, which Skylake-SP has. */
#define KERNEL join_avx512
#define VECTOR_BYTES 64
#include "methods/halves/join_vector.h"

#include <immintrin.h>

#define TERNARY(a, b, c, truth_table)                                                              \
    ((vector)_mm512_ternarylogic_epi32((__m512i)(a), (__m512i)(b), (__m512i)(c), truth_table))
#define MAJORITY(a, b, c) TERNARY(a, b, c, 0xe8)
#define PARITY(a, b, c) TERNARY(a, b, c, 0x96)

INLINE unsigned lanes_matching(vector v, vector mask, vector value, bool wide)
{
    if (wide)
        return _mm512_cmpeq_epi64_mask((__m512i)(v & mask), (__m512i)value);
    return _mm512_cmpeq_epi32_mask((__m512i)(v & mask), (__m512i)value);
}

/* Compressing straight to memory is very slow on Zen 4, and the zeroing form waits there for the
 * register's old value. */
INLINE char *append(char *to, vector v, unsigned lanes, bool wide)
{
    __m512i all = (__m512i)v;
    _mm512_storeu_si512(to, wide ? _mm512_mask_compress_epi64(all, (__mmask8)lanes, all)
                                 : _mm512_mask_compress_epi32(all, (__mmask16)lanes, all));
    return to + (size_t)__builtin_popcountll(lanes) * word_bytes(wide);
}

INLINE wide_vector count_bits(vector v)
{
    __m512i in_nibble = _mm512_set4_epi32(0x04030302, 0x03020201, 0x03020201, 0x02010100);
    __m512i low = _mm512_shuffle_epi8(in_nibble, (__m512i)(v & 0x0f0f0f0f));
    __m512i high = _mm512_shuffle_epi8(in_nibble, (__m512i)(v >> 4 & 0x0f0f0f0f));
    return (wide_vector)_mm512_sad_epu8(_mm512_add_epi8(low, high), _mm512_setzero_si512());
}

#include "methods/halves/join_template.h"
