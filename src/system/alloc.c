#include "system/alloc.h"

#include "system/note.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void alloc_require(bool succeeded)
{
    if (!succeeded) {
        note_release_held();
        note("out of memory");
        exit(STATUS_SYSTEM);
    }
}

static void *checked(void *memory)
{
    alloc_require(memory);
    return memory;
}

void *alloc_zeroed(size_t count, size_t size)
{
    return checked(memory_zeroed(count, size));
}

void *alloc_resized(void *old, size_t count, size_t size)
{
    return checked(count > SIZE_MAX / size ? NULL : realloc(old, MAX(count, 1) * size));
}

char *alloc_string(const char *string)
{
    return checked(strdup(string));
}

void *alloc_grown(void *array, size_t *capacity, size_t needed, size_t size)
{
    alloc_require(memory_reserve(&array, capacity, needed, size));
    return array;
}
