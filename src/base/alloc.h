/* Allocation that cannot fail: without memory the program ends with STATUS_SYSTEM. */
#ifndef BASE_ALLOC_H
#define BASE_ALLOC_H

#include <stddef.h>

#define NEVER_NULL __attribute__((returns_nonnull))

void *alloc_zeroed(size_t count, size_t size) NEVER_NULL;
void *alloc_resized(void *old, size_t count, size_t size) NEVER_NULL;
char *alloc_string(const char *string) NEVER_NULL;

/* Aligned to a cache line and not cleared, so pages that are never used are never resident. */
void *alloc_aligned(size_t size) NEVER_NULL;

void *alloc_grown(void *array, size_t *capacity, size_t needed, size_t size) NEVER_NULL;

/* Makes room for `needed` elements in an array whose capacity is a size_t. */
#define RESERVE(array, capacity, needed)                                                           \
    ((array) = alloc_grown(array, &(capacity), needed, sizeof *(array)))

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
