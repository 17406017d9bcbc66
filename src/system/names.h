/* A set of strings, numbered from 0 in the order in which they are first seen. */
#ifndef SYSTEM_NAMES_H
#define SYSTEM_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as {0}. The strings never move. */
struct names {
    char **strings;
    uint32_t count;
    uint32_t *slots; /* an open hash table of numbers plus one */
    size_t capacity, slot_count;
};

void names_free(struct names *names);
uint32_t names_number(struct names *names, const char *string);

bool names_hold(const struct names *names, const char *string);

/* The one copy of the string that the names keep. */
const char *names_intern(struct names *names, const char *string);

void *names_grow_beside(void *array, size_t *capacity, size_t number, size_t size);

/* Makes sure that an array has the element `number`. New elements are zero. */
#define COVER(array, capacity, number)                                                             \
    ((array) = names_grow_beside(array, &(capacity), number, sizeof *(array)))

#endif
