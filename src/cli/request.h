/* Turns the command line into problems: sizes, a board file, given queens and blocked squares. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "cli/options.h"
#include "problem/problem.h"

/* Without constraints. */
enum { LARGEST_SEARCH_N = 32 };

struct problems {
    struct problem *at;
    size_t count, capacity;
};

/* One for each size among the operands, or the board file's. `largest_n` is the limit for a board
 * without constraints. To be freed after a failure too. */
bool request_problems(const struct options *options, int largest_n, struct problems *problems,
                      struct error *error);
void request_free(struct problems *problems);

/* For a command that takes one size. After a failure there is nothing to free. */
bool request_problem(const struct options *options, int largest_n, struct problem *problem,
                     struct error *error);

/* The same for a size that is known, or -1 if it is to come from the board file. */
bool request_problem_of_size(const struct options *options, int n, struct problem *problem,
                             struct error *error);

#endif
