#ifndef SYSTEM_CHECKSUM_H
#define SYSTEM_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* The CRC-32 of gzip and zlib. `so_far` is that of the bytes before these: 0 for none. */
uint32_t checksum_of(uint32_t so_far, const void *bytes, size_t length);

#endif
