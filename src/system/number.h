#ifndef SYSTEM_NUMBER_H
#define SYSTEM_NUMBER_H

#include <stdint.h>

/* Reads decimal digits, with no sign or space, and returns what follows them; NULL if there are
 * none. A number too large to hold reads as UINT64_MAX, and sets errno to ERANGE. */
const char *skip_whole(const char *text, uint64_t *value);

#endif
