/* Sets of rows or of columns. A whole set has bit i for line i. Its odd half has bit i for line
 * 2i + 1, and its even half bit i for line 2i. */
#ifndef METHODS_COLOURS_SETS_H
#define METHODS_COLOURS_SETS_H

#include <stddef.h>
#include <stdint.h>

enum { COLOURS_MAX_N = 32, HALF_MAX_LINES = COLOURS_MAX_N / 2, HALF_SETS = 1 << HALF_MAX_LINES };
enum { MOST_SETS_OF_A_SIZE = 12870 };

static inline uint32_t set_of_all(int width)
{
    return (uint32_t)((UINT64_C(1) << width) - 1);
}

static inline int set_size(uint32_t set)
{
    return __builtin_popcount(set);
}

/* Each line moves one further, and the last becomes the first. */
static inline uint32_t set_rotated(uint32_t set, int width)
{
    uint64_t moved = (uint64_t)set << 1;
    return (uint32_t)(moved | moved >> width) & set_of_all(width);
}

static inline uint32_t set_reversed(uint32_t set, int width)
{
    set = (set >> 1 & 0x55555555) | (set & 0x55555555) << 1;
    set = (set >> 2 & 0x33333333) | (set & 0x33333333) << 2;
    set = (set >> 4 & 0x0f0f0f0f) | (set & 0x0f0f0f0f) << 4;
    return (uint32_t)((uint64_t)__builtin_bswap32(set) << width >> 32);
}

uint32_t set_odd_half(uint32_t set);
uint32_t set_even_half(uint32_t set);
uint32_t set_of_halves(uint32_t odd, uint32_t even);

struct set_list {
    const uint16_t *at;
    size_t count;
};

/* All halves of the sets of one board. A half's key is the least of its rotations and reversals,
 * and on an even board of their complements. The even halves of an odd board have no key. */
struct set_catalogue {
    int n, odds, evens;
    uint16_t key[HALF_SETS];
    struct set_list odd[HALF_MAX_LINES + 1];  /* by size, in rising order of their keys */
    struct set_list even[HALF_MAX_LINES + 1]; /* by size, in rising order */
    uint16_t sorted[2][HALF_SETS];
};

/* The catalogue starts as all zero, and must not move. */
void set_catalogue_init(struct set_catalogue *catalogue, int n);

/* The end of a list of odd halves, from the first half whose key is at least `key`. */
struct set_list sets_from_key(const struct set_catalogue *catalogue, struct set_list sets,
                              uint32_t key);

#endif
