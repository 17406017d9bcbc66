#include "system/alloc.h"

#include "system/note.h"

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

char *alloc_string(const char *string)
{
    return checked(strdup(string));
}
