/* The colours kernel for AVX-512 F and BW, which Skylake-SP has. A shuffle counts four bits, so a
 * plane fills half of each byte. */
#define KERNEL colours_avx512
#define PLANE_BITS 4
#include "methods/colours/kernel_x86_512.h"

INLINE vector8 count_bits(vector8 v)
{
    const vector32 in_nibble = {BITS_IN_NIBBLE, BITS_IN_NIBBLE, BITS_IN_NIBBLE, BITS_IN_NIBBLE};
    return shuffled((vector8)in_nibble, v);
}

#include "methods/colours/kernel_template.h"
