/* Fills the rows of a table for a group of labels at once, with a label in each lane of a vector.
 */
#ifndef METHODS_COLOURS_LANES_H
#define METHODS_COLOURS_LANES_H

#include "methods/colours/backtrack.h"
#include "methods/colours/sampling.h"

enum { NO_PLACE = UINT16_MAX, MOST_HEAD_ROWS = 5 };

/* Labels that are searched alike. */
struct lane_group {
    const struct row_order *order; /* whose walked rows are a head and a tail */
    struct even_columns columns;
    bool from_edge;               /* it counts only the placements that have column 0 */
    const uint16_t *place_of_set; /* its entry in a row, or NO_PLACE */
    size_t row_length;
    const uint16_t *labels;
    uint16_t *const *rows;
    size_t count;
};

struct lane_counter;

/* Of no use if the pool has failed. It takes about `bytes` at most, for rows up to that length. */
struct lane_counter *lane_counter_new(struct pool *pool, const struct colours_kernel *kernel,
                                      size_t row_length, size_t bytes, struct pacer *pacer,
                                      struct sampling *sampling);

/* Fills the rows of the first few labels, and says how many: 0 if not even one fits in memory. */
size_t lanes_fill(struct lane_counter *counter, struct backtracker *search,
                  const struct lane_group *group);

#endif
