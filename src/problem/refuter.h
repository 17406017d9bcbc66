/* Proves by counting that a board has no solution. Each empty row needs a column and two diagonals
 * of its own, so the rows must have a matching to each of those three families of lines. A square
 * that no such matching uses is dropped, which may spoil the next family's. See docs/methods.md. */
#ifndef PROBLEM_REFUTER_H
#define PROBLEM_REFUTER_H

#include "base/pool.h"
#include "problem/problem.h"

struct refuter;

/* NULL without memory. The problem, of N up to PROBLEM_MAX_CONSTRAINED_N, outlives the refuter. */
struct refuter *refuter_new(struct pool *pool, const struct problem *problem);

/* Adds a queen for the next run only, which must be told of the given queens too. */
void refuter_add_queen(struct refuter *refuter, struct square queen);

/* True if those queens cannot be completed. False proves nothing; it gives up well within a second.
 * Its work is in rough nanoseconds that are the same on every machine. */
bool refuter_run(struct refuter *refuter, uint64_t *work);

struct refutation {
    char reason[128]; /* such as "21 rows share 20 columns"; empty if none was found */
};

/* Tries the whole problem, unless N is past that limit. False without memory. */
bool problem_refute(const struct problem *problem, struct refutation *refutation) MUST_CHECK;

/* The same for a board whose diagonals mean nothing, since it is pieced together from a larger. */
bool problem_refute_by_columns(const struct problem *problem,
                               struct refutation *refutation) MUST_CHECK;

#endif
