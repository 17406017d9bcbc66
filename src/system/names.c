#include "system/names.h"

#include "system/alloc.h"
#include "system/checksum.h"

#include <stdlib.h>
#include <string.h>

void names_free(struct names *names)
{
    for (uint32_t i = 0; i < names->count; i++)
        free(names->strings[i]);
    free(names->strings);
    free(names->slots);
    *names = (struct names){0};
}

static uint32_t *slot_of(const struct names *names, const char *string)
{
    for (size_t at = checksum_of(0, string, strlen(string));; at++) {
        uint32_t *slot = &names->slots[at & (names->slot_count - 1)];
        if (!*slot || strcmp(names->strings[*slot - 1], string) == 0)
            return slot;
    }
}

uint32_t names_number(struct names *names, const char *string)
{
    if (names->count == names->slot_count / 2) {
        names->slot_count = MAX(2 * names->slot_count, 16);
        RESERVE(names->strings, names->capacity, names->slot_count / 2);
        free(names->slots);
        names->slots = alloc_zeroed(names->slot_count, sizeof *names->slots);
        for (uint32_t i = 0; i < names->count; i++)
            *slot_of(names, names->strings[i]) = i + 1;
    }
    uint32_t *slot = slot_of(names, string);
    if (!*slot) {
        names->strings[names->count] = alloc_string(string);
        *slot = ++names->count;
    }
    return *slot - 1;
}

bool names_hold(const struct names *names, const char *string)
{
    return names->count && *slot_of(names, string);
}

const char *names_intern(struct names *names, const char *string)
{
    uint32_t number = names_number(names, string);
    return names->strings[number];
}

void *names_grow_beside(void *array, size_t *capacity, size_t number, size_t size)
{
    size_t old = *capacity;
    alloc_require(memory_reserve(&array, capacity, number + 1, size));
    memset((char *)array + old * size, 0, (*capacity - old) * size);
    return array;
}
