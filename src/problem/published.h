/* The published counts. They only ever check a computed one. */
#ifndef PROBLEM_PUBLISHED_H
#define PROBLEM_PUBLISHED_H

#include "base/count.h"
#include "problem/problem.h"

/* False where none is published. OEIS A000170 and A002562. */
bool published_solutions(const struct problem *problem, count128 *count);
bool published_unique(const struct problem *problem, count128 *count);

#endif
