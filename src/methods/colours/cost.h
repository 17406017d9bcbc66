/* The cost model that chooses between lanes and backtracking. No count depends on it. The part
 * `refit` of the benchmark prints the constants that suit a machine. */
#ifndef METHODS_COLOURS_COST_H
#define METHODS_COLOURS_COST_H

#include "methods/colours/filling.h"

/* A forked search takes this share of the time of two. */
#define FORK_SHARE 0.75

/* What all tables of a range have in common. */
struct table_shape {
    double log_lanes; /* its labels times the lanes of a vector */
    double log_sets;  /* the share of all sets that it holds */
};

struct table_shape table_shape_of(const struct colour_table *table,
                                  const struct table_filler *filler);

enum { TERM_ONE, TERM_WALKED, TERM_LISTED, TERM_N, TERM_SPREAD, TERM_LANES, TERM_SETS, COST_TERMS };

void cost_terms(const struct colours_board *board, struct table_shape shape, struct colour colour,
                double terms[COST_TERMS]);

/* The logarithm of the time in lanes over that of backtracking: each term times its constant. */
double cost_of_lanes(const struct colours_board *board, struct table_shape shape,
                     struct colour colour);

#endif
