/* A grid tracks the open squares of a free board while queens come and go. */
#ifndef SEARCH_CONSTRAINED_GRID_H
#define SEARCH_CONSTRAINED_GRID_H

#include "search/constrained_board.h"

/* The free line with the fewest open squares. A tie goes to the lower number, then to the row. */
struct fork {
    enum axis axis;
    int line, size;
    uint16_t *crossings; /* the lines that cross it at those squares, in the order to try them */
};

struct grid_kind {
    /* Rough nanoseconds that a move takes for each free row. Task numbers depend on it. */
    int row_cost;
    /* The board outlives the grid. */
    void *(*create)(const struct free_board *board);
    void (*destroy)(void *grid);
    /* The square must be open. */
    void (*place)(void *grid, struct square square);
    /* Takes back the latest queen, which is on this square. */
    void (*lift)(void *grid, struct square square);
    /* There must be a free line, and room in `crossings` for one entry for each. */
    void (*choose)(void *grid, struct fork *fork);
};

enum { NARROW_GRID_LINES = 64 };

/* The narrow grid is the faster, for boards with at most NARROW_GRID_LINES free rows. */
extern const struct grid_kind narrow_grid, wide_grid;

/* The lowest rank belongs to the line to branch on. */
static inline uint32_t fork_rank(int size, int line, enum axis axis)
{
    return (uint32_t)size << 16 | (uint32_t)line << 1 | axis;
}

static inline void fork_take_rank(struct fork *fork, uint32_t rank)
{
    fork->size = (int)(rank >> 16);
    fork->line = (int)(rank & 0xffff) >> 1;
    fork->axis = rank & 1 ? COLUMNS : ROWS;
}

/* Where a line of the given axis meets one of the other. */
static inline struct square square_on(enum axis axis, int line, int crossing)
{
    return axis == ROWS ? (struct square){line, crossing} : (struct square){crossing, line};
}

#endif
