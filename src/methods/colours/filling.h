/* The ways to bring a table to a colour's entries. */
#ifndef METHODS_COLOURS_FILLING_H
#define METHODS_COLOURS_FILLING_H

#include "methods/colours/table.h"

struct table_filler {
    const struct colours_board *board;
    const struct colours_kernel *kernel;
    struct backtracker *search;
    struct lane_counter *lanes;
    struct pacer *pacer;
    struct sampling *sampling;
};

enum filling {
    FILL_KEPT,      /* the colour is like the last */
    FILL_FROM_FORK, /* it is like the last fork's `next` */
    FILL_BACKTRACK,
    FILL_LANES,
    FILL_FORK, /* backtracks for `next` as well */
};

struct table_step {
    enum filling filling;
    struct colour colour, next;
};

static inline bool filling_searches(enum filling filling)
{
    return filling >= FILL_BACKTRACK;
}

bool can_use_lanes(struct colour colour);
bool can_fork(struct colour colour, struct colour next);

/* If the pacer stops it, the entries mean nothing. */
void table_take_step(struct colour_table *table, struct table_step step,
                     const struct table_filler *filler);

#endif
