/* The published counts. They only ever check a computed one. */
#ifndef PROBLEM_PUBLISHED_H
#define PROBLEM_PUBLISHED_H

#include "base/count.h"
#include "base/error.h"
#include "problem/problem.h"
#include "problem/symmetry.h"

/* Each is false where no count is published. */
bool published_solutions(const struct problem *problem, count128 *count);
bool published_unique(const struct problem *problem, count128 *count);

/* The solutions that the turn leaves unchanged: all of them for TURN_NONE. */
bool published_fixed_by(const struct problem *problem, enum turn turn, count128 *count);

/* Where that count comes from, such as "OEIS A000170". */
const char *published_source(const struct problem *problem, enum turn turn);

/* Holds a computed total of such solutions against the published one and, where there is none,
 * against the symmetry classes. Fails with STATUS_CHECK_FAILED. A constrained total passes. */
bool published_check_total(const struct problem *problem, enum turn turn, count128 total,
                           struct error *error);

/* The second of those tests alone. It is a guard against gross errors: most wrong totals pass. */
bool published_check_classes(const struct problem *problem, enum turn turn, count128 total,
                             struct error *error);

#endif
