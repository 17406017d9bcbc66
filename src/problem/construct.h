/* One solution for any N, from a formula instead of a search. */
#ifndef PROBLEM_CONSTRUCT_H
#define PROBLEM_CONSTRUCT_H

#include "problem/problem.h"

/* False for N = 2 and 3, which have no solution. */
bool construct_solution(int n, uint32_t *columns);

#endif
