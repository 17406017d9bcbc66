#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

void *memory_zeroed(size_t count, size_t size)
{
    return calloc(MAX(count, 1), size);
}

void *memory_aligned(size_t size)
{
    return aligned_alloc(CACHE_LINE, (size / CACHE_LINE + 1) * CACHE_LINE);
}

bool memory_reserve(void *array, size_t *capacity, size_t needed, size_t size)
{
    void *elements;
    memcpy(&elements, array, sizeof elements);
    if (elements && needed <= *capacity)
        return true;
    size_t larger = MAX(needed, *capacity + *capacity / 2 + 8);
    elements = larger > SIZE_MAX / size ? NULL : realloc(elements, larger * size);
    if (!elements)
        return false;
    memcpy(array, &elements, sizeof elements);
    *capacity = larger;
    return true;
}
