#include "methods/colours/itinerary.h"

#include "methods/colours/cost.h"

#include <math.h>

struct planner {
    const struct colours_board *board;
    struct table_shape shape;
};

static double lanes_penalty(const struct planner *planner, struct colour colour)
{
    return can_use_lanes(colour) ? cost_of_lanes(planner->board, planner->shape, colour) : HUGE_VAL;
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
    struct planner planner = {filler->board, table_shape_of(table, filler)};
    size_t first = first_row_set(&planner, row_sets, count);
    itinerary->count = count;
    for (size_t i = 0; i < count; i++)
        itinerary->row_sets[i] = row_sets[(first + i) % count];
    for (int which = WHITE; which <= BLACK; which++)
        plan_colour(&planner, itinerary, which, shares);
}
