/* The engine's allocation, which may fail. All of it is released with free(). */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/error.h"
#include "base/macros.h"

#include <stddef.h>

/* These two return NULL only on failure, even for a size of 0. */
void *memory_zeroed(size_t count, size_t size) MUST_CHECK;

/* Aligned to a cache line and not cleared, so pages that are never used are never resident. */
void *memory_aligned(size_t size) MUST_CHECK;

/* `array` is the address of the pointer. A failure leaves the array as it was. */
bool memory_reserve(void *array, size_t *capacity, size_t needed, size_t size) MUST_CHECK;

/* Makes room for `needed` elements in an array whose capacity is a size_t, or is false. */
#define TRY_RESERVE(array, capacity, needed)                                                       \
    memory_reserve(&(array), &(capacity), needed, sizeof *(array))

/* For `return OUT_OF_MEMORY(error)`, like FAIL. */
#define OUT_OF_MEMORY(error) FAIL(error, STATUS_SYSTEM, "out of memory")

/* The same for a function that returns a pointer. */
static inline void *null_for_no_memory(struct error *error)
{
    (void)OUT_OF_MEMORY(error);
    return NULL;
}

#endif
