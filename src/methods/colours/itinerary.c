#include "methods/colours/itinerary.h"

#include <math.h>

/* A forked search takes this share of the time of two. */
#define FORK_SHARE 0.75

struct planner {
    const struct colours_board *board;
    double width_term;
};

/* The logarithm of the time in lanes over that of backtracking, as fitted to tables of N=23 to 30.
 * With many queens in rows that lie close, few members reach a tail and lanes run nearly empty.
 * Lanes share their walk among all labels, and leave out the sets that the table does not hold. */
static double lanes_penalty(const struct planner *planner, struct colour colour)
{
    if (!can_use_lanes(colour))
        return HUGE_VAL;
    colour.rows &= ~colour_tight_rows(planner->board, colour, 1);
    int listed = set_size(colour_rows_with(colour, ODD_COLUMNS));
    int walked = set_size(colour.rows) - listed;
    return 2.7 + 1.05 * walked + 0.1 * listed - 0.15 * planner->board->n -
           0.42 * colour_spread(colour) + planner->width_term;
}

static double width_term(const struct colour_table *table, const struct table_filler *filler)
{
    double all_sets = 1;
    for (int i = 0; table->set_count && i < set_size(table->sets[0]); i++)
        all_sets *= (double)(filler->evens - i) / (i + 1);
    double lanes = (double)(table->label_count * filler->kernel->lanes);
    return 0.3 * log((double)table->set_count / all_sets / lanes);
}

static bool fork_pays(const struct planner *planner, struct colour colour, struct colour next)
{
    return can_fork(colour, next) && colour_is_open(planner->board, colour) &&
           colour_is_open(planner->board, next) &&
           lanes_penalty(planner, colour) + lanes_penalty(planner, next) > 2 * log(FORK_SHARE);
}

/* The chain of an even board is a ring. The row set that it starts at needs both tables, so that
 * should be one for which the crowded colour, which is dearer, needs a search anyway. */
static size_t first_row_set(const struct planner *planner, const struct row_set *row_sets,
                            size_t count)
{
    int n = planner->board->n, crowded = 2 * set_size(row_sets->white.rows) < n ? BLACK : WHITE;
    for (size_t i = 1; i < count && n % 2 == 0; i++) {
        struct colour before = colour_of(n, row_sets[i - 1].white, crowded);
        struct colour colour = colour_of(n, row_sets[i].white, crowded);
        if (!colours_are_alike(planner->board, before, colour) &&
            !fork_pays(planner, before, colour))
            return i;
    }
    return 0;
}

static void plan_colour(const struct planner *planner, struct itinerary *itinerary, int which,
                        bool shares)
{
    struct table_step *unforked = NULL;
    for (size_t i = 0; i < itinerary->count; i++) {
        struct table_step *step = &itinerary->steps[i][which];
        struct colour colour = colour_of(planner->board->n, itinerary->row_sets[i].white, which);
        *step = (struct table_step){.colour = colour};
        if (shares && i &&
            colours_are_alike(planner->board, itinerary->steps[i - 1][which].colour, colour)) {
            step->filling = FILL_KEPT;
        } else if (shares && unforked && fork_pays(planner, unforked->colour, colour)) {
            step->filling = FILL_FROM_FORK;
            unforked->filling = FILL_FORK;
            unforked->next = colour;
            unforked = NULL;
        } else {
            step->filling = lanes_penalty(planner, colour) < 0 ? FILL_LANES : FILL_BACKTRACK;
            unforked = step;
        }
    }
}

void itinerary_plan(struct itinerary *itinerary, const struct row_set *row_sets, size_t count,
                    bool shares, const struct colour_table *table,
                    const struct table_filler *filler)
{
    struct planner planner = {filler->board, width_term(table, filler)};
    size_t first = first_row_set(&planner, row_sets, count);
    itinerary->count = count;
    for (size_t i = 0; i < count; i++)
        itinerary->row_sets[i] = row_sets[(first + i) % count];
    for (int which = WHITE; which <= BLACK; which++)
        plan_colour(&planner, itinerary, which, shares);
}
