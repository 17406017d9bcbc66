/* Works out the ways to fill the last four rows under a node of the walk. */
#ifndef METHODS_COLOURS_LEAVES_H
#define METHODS_COLOURS_LEAVES_H

#include "methods/colours/lanes.h"

enum {
    MOST_PROGRAM_PAIRS = 2 * MOST_PAIRS,
    MOST_PROGRAM_LEAVES = 16 * 15 * 14 * 13 + LEAVES_AHEAD
};

/* `columns` are those in use above the tail, and `open` is the tail's squares that are left.
 * The program's arrays must have room for so many. */
void leaves_write(const struct lane_group *group, const struct colour_row *tail_rows,
                  uint32_t columns, uint64_t open, struct leaf_program *program);

#endif
