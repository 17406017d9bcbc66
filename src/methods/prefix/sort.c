#include "methods/prefix/sort.h"

enum { DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS, FEW_PATHS = 64 };

static void sort_by_insertion(uint64_t *paths, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t path = paths[i];
        size_t at = i;
        for (; at && paths[at - 1] > path; at--)
            paths[at] = paths[at - 1];
        paths[at] = path;
    }
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, int shift)
{
    uint32_t places[DIGITS] = {0}, place = 0;
    for (size_t i = 0; i < count; i++)
        places[(from[i] >> shift) % DIGITS]++;
    for (int digit = 0; digit < DIGITS; digit++) {
        uint32_t size = places[digit];
        places[digit] = place;
        place += size;
    }
    for (size_t i = 0; i < count; i++)
        to[places[(from[i] >> shift) % DIGITS]++] = from[i];
}

const uint64_t *sort_paths(uint64_t *paths, size_t count)
{
    if (count <= FEW_PATHS) {
        sort_by_insertion(paths, count);
        return paths;
    }
    uint64_t *spare = paths + count, used_bits = 0;
    for (size_t i = 0; i < count; i++)
        used_bits |= paths[i];
    for (int shift = 0; shift < 64 && used_bits >> shift; shift += DIGIT_BITS) {
        uint64_t *unsorted = paths;
        sort_by_digit(unsorted, spare, count, shift);
        paths = spare;
        spare = unsorted;
    }
    return paths;
}
