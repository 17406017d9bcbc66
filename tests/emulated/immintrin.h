/* Stands in for <immintrin.h>, so that the AVX-512 kernels can be tested on any CPU: build them and
 * instruction_set.c with -Itests/emulated -DEMULATED_AVX512 -Wno-psabi and without the -mavx512
 * flags. SIMDe has most of the instructions in plain C, and the rest are here. */
#ifndef TESTS_EMULATED_IMMINTRIN_H
#define TESTS_EMULATED_IMMINTRIN_H

/* A native SIMDe would include this file in turn. */
#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#include <stdint.h>
#include <string.h>

#define __mmask8 simde__mmask8
#define __mmask16 simde__mmask16
#define __mmask32 simde__mmask32
#define __mmask64 simde__mmask64

#ifndef _mm512_mask_testn_epi32_mask
#define _mm512_mask_testn_epi32_mask(k, a, b) ((__mmask16)((k) & ~_mm512_test_epi32_mask(a, b)))
#endif

#ifndef _mm512_testn_epi32_mask
#define _mm512_testn_epi32_mask(a, b) _mm512_mask_testn_epi32_mask(0xffff, a, b)
#endif

#ifndef _mm512_mulhi_epu16
static inline __m512i emulated_mulhi_epu16(__m512i a, __m512i b)
{
    uint16_t left[32], right[32];
    memcpy(left, &a, sizeof left);
    memcpy(right, &b, sizeof right);
    for (int i = 0; i < 32; i++)
        left[i] = (uint16_t)((uint32_t)left[i] * right[i] >> 16);
    memcpy(&a, left, sizeof a);
    return a;
}
#define _mm512_mulhi_epu16 emulated_mulhi_epu16
#endif

#endif
