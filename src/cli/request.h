/* Turns the command line into problems: sizes, board files, given queens and blocked squares. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "cli/options.h"
#include "problem/problem.h"

/* Without constraints. */
enum { LARGEST_SEARCH_N = 32 };

/* What one problem is made from. A long series keeps these, as its problems might not fit. */
struct problem_source {
    int n;             /* -1 if it is to come from the board file */
    const char *board; /* or NULL */
    char *board_text;  /* shared by the sources of one file */
    int diagonals;     /* -1 for all */
};

struct problem_sources {
    struct problem_source *at;
    size_t count, capacity;
};

/* One for each size among the operands, or for each board file and number of diagonals. To be
 * freed after a failure too. */
bool request_sources(const struct options *options, struct problem_sources *sources,
                     struct error *error);
void request_free(struct problem_sources *sources);

/* After a failure of any of the following there is nothing to free. */
bool request_build(const struct options *options, const struct problem_source *source,
                   struct problem *problem, struct error *error);

/* The one problem of that size, which is -1 if it is to come from the board file. */
bool request_problem_of_size(const struct options *options, int n, struct problem *problem,
                             struct error *error);

/* Says on stderr what a board file held, and why if the board is seen at once to have no solution.
 * The function above does so itself. `name` may be NULL. */
void request_describe(const struct options *options, const struct problem *problem,
                      const char *name);

#endif
