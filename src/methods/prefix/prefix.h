/* When the prefix method is the better choice for a constrained board. */
#ifndef METHODS_PREFIX_PREFIX_H
#define METHODS_PREFIX_PREFIX_H

#include "problem/problem.h"

/* Depends on the problem alone. It also fixes the order in which `list` prints such a board. */
bool prefix_suits(const struct problem *problem);

#endif
