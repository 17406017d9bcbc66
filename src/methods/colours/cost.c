#include "methods/colours/cost.h"

#include <math.h>

/* With many queens in rows that lie close, few members reach a tail and lanes run nearly empty.
 * Lanes share their walk among all labels, and leave out the sets that the table does not hold. */
static const double constants[COST_TERMS] = {
    [TERM_ONE] = 2.7,      [TERM_WALKED] = 1.05, [TERM_LISTED] = 0.1, [TERM_N] = -0.15,
    [TERM_SPREAD] = -0.42, [TERM_LANES] = -0.3,  [TERM_SETS] = 0.3,
};

struct table_shape table_shape_of(const struct colour_table *table,
                                  const struct table_filler *filler)
{
    double all_sets = 1;
    for (int i = 0; i < set_size(table->sets[0]); i++)
        all_sets *= (double)(table->evens - i) / (i + 1);
    return (struct table_shape){log((double)(table->label_count * filler->kernel->lanes)),
                                log((double)table->set_count / all_sets)};
}

void cost_terms(const struct colours_board *board, struct table_shape shape, struct colour colour,
                double terms[COST_TERMS])
{
    colour.rows &= ~colour_tight_rows(board, colour, 1);
    terms[TERM_ONE] = 1;
    terms[TERM_WALKED] = set_size(colour_rows_with(colour, EVEN_COLUMNS));
    terms[TERM_LISTED] = set_size(colour_rows_with(colour, ODD_COLUMNS));
    terms[TERM_N] = board->n;
    terms[TERM_SPREAD] = colour_spread(colour);
    terms[TERM_LANES] = shape.log_lanes;
    terms[TERM_SETS] = shape.log_sets;
}

double cost_of_lanes(const struct colours_board *board, struct table_shape shape,
                     struct colour colour)
{
    double terms[COST_TERMS], sum = 0;
    cost_terms(board, shape, colour, terms);
    for (int term = 0; term < COST_TERMS; term++)
        sum += constants[term] * terms[term];
    return sum;
}
