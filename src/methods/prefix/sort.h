/* Sorts the paths of a list. With qsort, this would take longer than finding them. */
#ifndef METHODS_PREFIX_SORT_H
#define METHODS_PREFIX_SORT_H

#include <stddef.h>
#include <stdint.h>

/* `paths` has room for twice the count. Returns them in rising order, in either half of it. */
const uint64_t *sort_paths(uint64_t *paths, size_t count);

#endif
