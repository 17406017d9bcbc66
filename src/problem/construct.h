/* One solution for any N, from a formula instead of a search. */
#ifndef PROBLEM_CONSTRUCT_H
#define PROBLEM_CONSTRUCT_H

#include <stdbool.h>
#include <stdint.h>

/* The largest board that is constructed, written or checked. */
enum { BOARD_MAX_N = 10000000 };

/* False for N = 2 and 3, which have no solution. */
bool construct_solution(int n, uint32_t *columns);

#endif
