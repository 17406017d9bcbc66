/* The backtracking step on 16 boards at a time. */
#include <immintrin.h>
#include <stdint.h>

enum { LANES = 16 };
typedef uint32_t lanes __attribute__((vector_size(4 * LANES)));
typedef __mmask16 verdict;

static inline verdict nonzero(lanes a)
{
    return _mm512_test_epi32_mask((__m512i)a, (__m512i)a);
}

static inline verdict and_meet(verdict so_far, lanes a, lanes b)
{
    return _mm512_mask_test_epi32_mask(so_far, (__m512i)a, (__m512i)b);
}

static inline unsigned bits_of(verdict chosen)
{
    return chosen;
}

static inline lanes ones_if_zero(lanes a)
{
    return (lanes)(a == 0);
}

static inline lanes float_bits(lanes a)
{
    return (lanes)_mm512_cvtepi32_ps((__m512i)a);
}

/* Packs in a register: straight to memory is very slow on Zen 4. Merging into `a` avoids a false
 * dependency that the zeroing form has there. */
static inline void store_packed(uint32_t *to, unsigned bits, lanes a)
{
    _mm512_storeu_si512(to, _mm512_mask_compress_epi32((__m512i)a, (__mmask16)bits, (__m512i)a));
}

#include "kernel/backtrack_step.h"

const struct backtrack_kernel backtrack_avx512 = {step};
