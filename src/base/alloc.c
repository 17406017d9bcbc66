#include "base/alloc.h"

#include "base/error.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static void *checked(void *memory)
{
    if (!memory) {
        note("out of memory");
        exit(STATUS_SYSTEM);
    }
    return memory;
}

void *alloc_zeroed(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), size));
}

void *alloc_resized(void *old, size_t count, size_t size)
{
    return checked(count > SIZE_MAX / size ? NULL : realloc(old, MAX(count, 1) * size));
}

char *alloc_string(const char *string)
{
    return checked(strdup(string));
}

void *alloc_aligned(size_t size)
{
    return checked(aligned_alloc(CACHE_LINE, (size / CACHE_LINE + 1) * CACHE_LINE));
}

void *alloc_grown(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (array && needed <= *capacity)
        return array;
    *capacity = MAX(needed, *capacity + *capacity / 2 + 8);
    return alloc_resized(array, *capacity, size);
}
