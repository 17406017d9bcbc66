/* Chooses the cheapest way through the tables of some row sets. No count depends on it. */
#ifndef METHODS_COLOURS_ITINERARY_H
#define METHODS_COLOURS_ITINERARY_H

#include "methods/colours/filling.h"
#include "methods/colours/tasks.h"

struct itinerary {
    size_t count;
    struct row_set row_sets[MOST_ROW_SETS];
    struct table_step steps[MOST_ROW_SETS][2]; /* for WHITE and BLACK */
};

/* For tables with as many labels and sets as `table`. Unless it `shares`, each table has a search
 * of its own. */
void itinerary_plan(struct itinerary *itinerary, const struct row_set *row_sets, size_t count,
                    bool shares, const struct colour_table *table,
                    const struct table_filler *filler);

#endif
