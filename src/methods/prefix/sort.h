/* Sorts the paths of a list. With qsort, this would take longer than finding them. */
#ifndef METHODS_PREFIX_SORT_H
#define METHODS_PREFIX_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Starts as {0}. */
struct path_sorter {
    uint64_t *spare;
    size_t capacity;
};

void path_sorter_free(struct path_sorter *sorter);

/* Returns the paths in rising order, either in place or in the sorter's own memory; NULL if
 * that cannot be had. */
const uint64_t *sort_paths(struct path_sorter *sorter, uint64_t *paths, size_t count);

#endif
