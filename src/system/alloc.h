/* Allocation that cannot fail: without memory the program ends with STATUS_SYSTEM. */
#ifndef SYSTEM_ALLOC_H
#define SYSTEM_ALLOC_H

#include "base/memory.h"

#define NEVER_NULL __attribute__((returns_nonnull))

/* For the result of an engine call that fails only for lack of memory. */
void alloc_require(bool succeeded);

void *alloc_zeroed(size_t count, size_t size) NEVER_NULL;
char *alloc_string(const char *string) NEVER_NULL;

/* Makes room for `needed` elements in an array whose capacity is a size_t. */
#define RESERVE(array, capacity, needed) alloc_require(TRY_RESERVE(array, capacity, needed))

#endif
