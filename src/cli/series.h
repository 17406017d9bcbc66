/* Takes `count` or `solve` through the problems of its command line: several sizes, or a series,
 * which is several board files or a range of diagonals. */
#ifndef CLI_SERIES_H
#define CLI_SERIES_H

#include "cli/invocation.h"
#include "report/series.h"

struct series_item {
    const struct problem *problem;
    const char *label;     /* starts its line of plain output; "" if it is the only problem */
    struct series_row row; /* the command fills in what it found */
};

/* Solves one problem and prints its result. In a series it leaves the summary and the report to
 * series_run. False ends the run. */
typedef bool series_step(struct invocation *invocation, struct series_item *item,
                         struct error *error);

bool series_run(struct invocation *invocation, enum purpose purpose, int largest_n,
                series_step *step, struct error *error);

#endif
