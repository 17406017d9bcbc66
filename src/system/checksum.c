#include "system/checksum.h"

enum { STRIDE = 8 };

/* remainders[k][b] is the effect of the byte b with k more bytes after it. */
static uint32_t remainders[STRIDE][256];

__attribute__((constructor)) static void fill_remainders(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t rest = byte;
        for (int k = 0; k < STRIDE; k++) {
            for (int bit = 0; bit < 8; bit++)
                rest = rest >> 1 ^ (rest & 1 ? 0xedb88320 : 0);
            remainders[k][byte] = rest;
        }
    }
}

uint32_t checksum_of(uint32_t so_far, const void *bytes, size_t length)
{
    const unsigned char *at = bytes;
    uint32_t rest = ~so_far;
    for (; length >= STRIDE; length -= STRIDE, at += STRIDE)
        rest = remainders[7][at[0] ^ (rest & 255)] ^ remainders[6][at[1] ^ (rest >> 8 & 255)] ^
               remainders[5][at[2] ^ (rest >> 16 & 255)] ^ remainders[4][at[3] ^ rest >> 24] ^
               remainders[3][at[4]] ^ remainders[2][at[5]] ^ remainders[1][at[6]] ^
               remainders[0][at[7]];
    for (; length; length--, at++)
        rest = rest >> 8 ^ remainders[0][*at ^ (rest & 255)];
    return ~rest;
}
