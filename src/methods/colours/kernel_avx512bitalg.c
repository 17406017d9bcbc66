/* The colours kernel for AVX-512 with BITALG: Ice Lake, Zen 4 and later. */
#define KERNEL colours_avx512bitalg
#define PLANE_BITS 8
#include "methods/colours/kernel_x86_512.h"

INLINE vector8 count_bits(vector8 v)
{
    return (vector8)_mm512_popcnt_epi8((__m512i)v);
}

#include "methods/colours/kernel_template.h"
