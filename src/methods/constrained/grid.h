/* A grid tracks the open squares of a free board while queens come and go. It writes each queen
 * into the board's `columns`, which thus hold a solution whenever no row is left. */
#ifndef METHODS_CONSTRAINED_GRID_H
#define METHODS_CONSTRAINED_GRID_H

#include "methods/constrained/board.h"

/* A free line with the fewest open squares. */
struct fork {
    enum axis axis;
    int line, size;      /* the size is 0 at a solution or a dead end */
    uint16_t *crossings; /* the lines that cross it at those squares, in the order to try them */
    int rows_left;
    uint32_t work; /* rough nanoseconds that the node took; task numbers depend on it */
};

struct grid_kind {
    /* NULL without memory. The board outlives the grid. */
    void *(*create)(struct pool *pool, const struct free_board *board);
    /* The square must be open. */
    void (*place)(void *grid, struct square square);
    /* Follows `create` and each `place`. It may first place queens that are forced. */
    void (*choose)(void *grid, struct fork *fork);
    /* Takes back the latest `place`, which was on this square, and all that it forced. */
    void (*lift)(void *grid, struct square square);
};

/* The narrow grid is much the faster, but takes only boards for which `packing_fits`. */
extern const struct grid_kind narrow_grid, wide_grid;

/* The wide grid, but its choice of a line also goes by how often each has been a dead end. */
extern const struct grid_kind learning_grid;

/* Where a line of the given axis meets one of the other. */
static inline struct square square_on(enum axis axis, int line, int crossing)
{
    return axis == ROWS ? (struct square){line, crossing} : (struct square){crossing, line};
}

#endif
