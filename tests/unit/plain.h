/* The independent solver that every method is compared with. It shares no search code with them. */
#ifndef TESTS_PLAIN_H
#define TESTS_PLAIN_H

#include "problem/problem.h"

/* Counts the solutions row by row, calling `found` (if any) for each in lexicographic order. */
uint64_t plain_solve(const struct problem *problem, void (*found)(void *, const uint32_t *),
                     void *context);

bool problem_has_queen(const struct problem *problem, struct square square);

#endif
