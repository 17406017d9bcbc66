/* Placements of some queens, and a plain walk through the ways to add more. The tasks of the
 * prefix method and of the two turns are made of these. */
#ifndef METHODS_PREFIX_WALK_H
#define METHODS_PREFIX_WALK_H

#include "methods/pacer.h"

enum { WALK_MAX_N = 32 };

/* Where queens may stand, whatever else is placed. */
struct rules {
    int n;
    int copies; /* 2 or 4: each queen comes with its images under a half or a quarter turn */
    uint32_t allowed[WALK_MAX_N];
};

/* Starts as {0}. The masks have a bit for each line that holds a queen. */
struct placement {
    uint32_t rows, columns;
    uint64_t sums, differences;
    uint8_t column[WALK_MAX_N];
};

static inline uint32_t first_lines(int count)
{
    return (uint32_t)((UINT64_C(1) << count) - 1);
}

static inline uint32_t empty_rows(int n, const struct placement *placement)
{
    return first_lines(n) & ~placement->rows;
}

static inline uint32_t unattacked_squares(const struct placement *placement, int row)
{
    return ~(placement->columns | (uint32_t)(placement->sums >> row) |
             (uint32_t)(placement->differences >> (WALK_MAX_N - 1 - row)));
}

static inline uint32_t open_squares(const struct rules *rules, const struct placement *placement,
                                    int row)
{
    return rules->allowed[row] & unattacked_squares(placement, row);
}

static inline bool is_safe(const struct placement *placement, struct square square)
{
    return ~placement->rows >> square.row &
           unattacked_squares(placement, square.row) >> square.column & 1;
}

static inline void place_queen(struct placement *placement, struct square square)
{
    placement->rows |= UINT32_C(1) << square.row;
    placement->columns |= UINT32_C(1) << square.column;
    placement->sums |= UINT64_C(1) << (square.column + square.row);
    placement->differences |= UINT64_C(1) << (square.column + WALK_MAX_N - 1 - square.row);
    placement->column[square.row] = (uint8_t)square.column;
}

/* The next of a queen's 2 or 4 copies. */
static inline struct square turned(const struct rules *rules, struct square square)
{
    int last = rules->n - 1;
    return rules->copies == 2 ? (struct square){last - square.row, last - square.column}
                              : (struct square){square.column, last - square.row};
}

/* The lowest `count` set bits, or all if there are fewer. */
uint32_t lowest_bits(uint32_t bits, int count);

/* Work is counted in the vector solver's tries. */
enum { WORK_PER_PLACEMENT = 8 };

/* Visits every way to fill the goal's rows, in lexicographic order. */
struct walk {
    const struct rules *rules;
    uint32_t goal;
    int height; /* of `path`; 0 at the end */
    bool begun;
    struct walk_step {
        struct placement placement;
        uint32_t untried; /* in the goal's first empty row */
    } path[WALK_MAX_N + 1];
};

void walk_start(struct walk *walk, const struct rules *rules, const struct placement *from,
                uint32_t goal);

/* False at the end, or when the pacer stops it. */
bool walk_next(struct walk *walk, struct pacer *pacer);

static inline const struct placement *walk_placement(const struct walk *walk)
{
    return &walk->path[walk->height - 1].placement;
}

/* Passes over the coming placements that differ only in the last queen, if there are at most
 * `most`, and returns how many it passed. Much faster than visiting them. */
uint64_t walk_skip(struct walk *walk, uint64_t most);

/* Fills the goal's rows at random. Returns 1 over the chance of this very placement, or 0 at a
 * dead end, so the mean is the number of placements (Knuth's estimate). */
double fill_at_random(const struct rules *rules, struct placement *placement, uint32_t goal,
                      uint64_t *random);

#endif
