/* The join kernel for any CPU: the compiler maps its vectors to whatever registers there are. */
#define KERNEL join_portable
#define VECTOR_BYTES 16
#include "methods/halves/join_vector.h"

INLINE unsigned lanes_matching(vector v, vector mask, vector value, bool wide)
{
    vector wrong = (v & mask) ^ value;
    unsigned lanes = 0;
    for (size_t lane = 0; lane < lane_count(wide); lane++)
        lanes |= (unsigned)!(wide ? ((wide_vector)wrong)[lane] : wrong[lane]) << lane;
    return lanes;
}

INLINE char *append(char *to, vector v, unsigned lanes, bool wide)
{
    for (size_t lane = 0; lane < lane_count(wide); lane++) {
        memcpy(to, (char *)&v + lane * word_bytes(wide), word_bytes(wide));
        to += (lanes >> lane & 1) * word_bytes(wide);
    }
    return to;
}

INLINE wide_vector count_bits(vector v)
{
    v -= v >> 1 & 0x55555555;
    v = (v & 0x33333333) + (v >> 2 & 0x33333333);
    wide_vector sums = (wide_vector)((v + (v >> 4)) & 0x0f0f0f0f);
    for (int shift = 8; shift < 64; shift *= 2)
        sums += sums >> shift;
    return sums & 0xff;
}

#include "methods/halves/join_template.h"
